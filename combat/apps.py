from django.apps import AppConfig


class CombatConfig(AppConfig):
    name = "combat"

    def ready(self) -> None:
        from .archive import set_aside  # noqa: F401 (importing it connects it to the admin's deletes)
        from .log import presence, wake  # noqa: F401 (importing them connects them to the admin)
