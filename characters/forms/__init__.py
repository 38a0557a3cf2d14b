"""The one adapter from a ruleset's fields to Django's. The admin and the players' own pages both use it."""

from .fields import RuleField
from .records import PREVIEW, CampaignForm, RecordForm, form_for, preview_of
from .sheets import CharacterForm, sheet_fields
from .weapons import WeaponForm, WeaponFormSet, weapon_fields

__all__ = [
    "PREVIEW",
    "CampaignForm",
    "CharacterForm",
    "RecordForm",
    "RuleField",
    "WeaponForm",
    "WeaponFormSet",
    "form_for",
    "preview_of",
    "sheet_fields",
    "weapon_fields",
]
