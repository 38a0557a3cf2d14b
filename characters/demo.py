"""A ready fight in each ruleset that has samples."""

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet

from combat.rules.registry import rulesets
from combat.rules.ruleset import Ruleset
from combat.rules.samples import Sample, samples

from .models import Campaign, Character, Weapon


@transaction.atomic
def add_demo() -> list[Campaign]:
    """Returns those that were not there yet. Nothing has been played in them."""
    owner = User.objects.filter(is_superuser=True).order_by("pk").first()
    present = set(Campaign.objects.filter(is_demo=True).values_list("ruleset", flat=True))
    missing = [ruleset for key, ruleset in rulesets().items() if key not in present and samples(ruleset).party]
    return [demo_campaign(ruleset, owner) for ruleset in missing]


def unowned_demos() -> QuerySet[Campaign]:
    """Those that wait for the first GM. Until then they hold nothing of anyone's."""
    return Campaign.objects.filter(is_demo=True, owner=None).order_by("pk")


def demo_campaign(ruleset: Ruleset, owner: User | None) -> Campaign:
    """The party and its foes are at the table. The other sample foes wait in reserve."""
    found = samples(ruleset)
    campaign = Campaign.objects.create(owner=owner, name=found.campaign, ruleset=ruleset.key, is_demo=True)
    foes = {foe.name: foe for foe in found.foes}
    for hero in found.party:
        _add(campaign, hero, name=hero.name)
    for name, count in found.fight.items():
        for number in range(1, count + 1):
            _add(campaign, foes[name], name=f"{name} {number}" if count > 1 else name, group=name)
    for foe in found.foes:
        _add(campaign, foe, name=foe.name, starts="reserve")
    return campaign


def _add(campaign: Campaign, sample: Sample, **fields: str) -> None:
    character = Character.objects.create(campaign=campaign, role=sample.role, sheet=sample.sheet, **fields)
    for name, stats in sample.weapons.items():
        Weapon.objects.create(character=character, name=name, stats=stats)
