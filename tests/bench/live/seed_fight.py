"""Starts a fight at a seeded table, and lists the rolls to be made in it. Django must have been set up."""

from characters import access
from characters.models import Campaign
from combat.log.scene import scene_of
from combat.play import run
from combat.play.checks import RollCheck
from combat.play.fights import INITIATIVE, StartFight

from .plan import SPELL_TARGETS


def start_fight(campaign: Campaign) -> None:
    gm = access.gm_of(campaign)
    run(gm, StartFight())
    scene = scene_of(campaign.pk)
    for player in scene.players:
        run(gm, RollCheck(player.key, INITIATIVE, scene.rules.options(), asked=True))


def rolls_at(campaign: Campaign) -> dict[str, object]:
    """For each: the seat that makes it, and the choices on its form."""
    scene = scene_of(campaign.pk)
    named = {each.name: each.key for each in scene.present}
    players = list(campaign.characters.filter(role="pc").order_by("pk").values_list("name", flat=True))
    foes = [name for name in named if name not in players]

    def roll(actor: str, weapon: str, targets: list[str]) -> dict[str, object]:
        key = next(each.key for each in scene.weapons(named[actor]) if each.name == weapon)
        choices = {"weapon": [key], "target": [named[name] for name in targets]}
        if actor in players:
            return {"seat": players.index(actor) + 1, "choices": choices}
        return {"seat": 0, "choices": choices | {"actor": [named[actor]]}}

    plain = {"Dagny": "Greatsword", "Tam": "Shortsword", "Orla": "Fire Bolt", "Jory": "Longbow"}
    return {
        "plain": [roll("Snatcher 1", "Pick", ["Dagny"]), *(roll(*each, ["Snatcher 1"]) for each in plain.items())],
        "gm_attack": roll("Slag Hulk 1", "Fist", ["Dagny"]),
        "multiattack": roll("Slag Hulk 1", "Multiattack", ["Dagny"]),
        "player_attack": roll("Orla", "Fire Bolt", ["Snatcher 1"]),
        "spell": roll("Orla", "Fireball", foes[:SPELL_TARGETS]),
    }
