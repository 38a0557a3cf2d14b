from django.apps import AppConfig, apps
from django.db.models.signals import pre_migrate

from .hosting.backups import before_migrating


class ServerConfig(AppConfig):
    name = "config"

    def ready(self) -> None:
        # The signal is sent once for each app that has models. Any one of them will do.
        pre_migrate.connect(before_migrating, sender=apps.get_app_config("combat"))
