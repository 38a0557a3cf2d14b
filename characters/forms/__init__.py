"""The one adapter from a ruleset's fields to Django's. The admin and the players' own pages both use it."""

from .fields import RuleField
from .records import CampaignForm, RecordForm, form_for
from .sheets import CharacterForm, sheet_fields
from .weapons import WeaponForm, WeaponFormSet, weapon_fields

__all__ = [
    "CampaignForm",
    "CharacterForm",
    "RecordForm",
    "RuleField",
    "WeaponForm",
    "WeaponFormSet",
    "form_for",
    "sheet_fields",
    "weapon_fields",
]
