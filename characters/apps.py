from importlib import import_module

import django_stubs_ext
from django.apps import AppConfig
from django.contrib.admin import apps as admin_apps

# Lets Django's classes take the type arguments that mypy asks for.
django_stubs_ext.monkeypatch()


class CharactersConfig(AppConfig):
    default = True
    name = "characters"
    verbose_name = "Your games"

    def import_models(self) -> None:
        super().import_models()
        for module in ("gms", "library"):
            import_module(f"{self.name}.{module}.models")

    def ready(self) -> None:
        from . import signals  # noqa: F401 (importing it connects them)


class ToHitAdminConfig(admin_apps.AdminConfig):
    default = False
    default_site = "characters.site.ToHitSite"
