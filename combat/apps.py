from django.apps import AppConfig


class CombatConfig(AppConfig):
    name = "combat"

    def ready(self) -> None:
        # Importing them connects them to the admin, and makes Discord's models known.
        from .archive import set_aside  # noqa: F401
        from .discord import models  # noqa: F401
        from .log import presence, wake  # noqa: F401
        from .play import admin_edits  # noqa: F401
