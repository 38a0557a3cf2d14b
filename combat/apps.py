from django.apps import AppConfig


class CombatConfig(AppConfig):
    name = "combat"

    def ready(self) -> None:
        from .log import presence, wake  # noqa: F401 (importing them connects them to the admin)
