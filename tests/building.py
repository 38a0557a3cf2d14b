"""Campaigns with known numbers."""

from characters.models import Campaign, Character, Weapon
from combat.log.scene import scene_of


def make_campaign(owner, ruleset, name="The Sunken Road", **settings):
    return Campaign.objects.create(owner=owner, name=name, ruleset=ruleset, **{"players_save": False} | settings)


def make_character(campaign, name, role="pc", weapons=None, starts="table", alias="", group="", **sheet):
    character = Character.objects.create(
        campaign=campaign, name=name, role=role, starts=starts, alias=alias, group=group, sheet=sheet
    )
    for weapon, stats in (weapons or {}).items():
        Weapon.objects.create(character=character, name=weapon, stats=stats)
    return character


def track(character, key="hp"):
    return scene_of(character.campaign_id).creature(character.key)[key]


def statuses(character):
    return [each.name for each in scene_of(character.campaign_id).creature(character.key).statuses]


def conditions(character):
    return [each.label for each in scene_of(character.campaign_id).creature(character.key).conditions]


def edit(thing, **values):
    """Saves a campaign or a character with these columns changed."""
    for name, value in values.items():
        setattr(thing, name, value)
    thing.save()
