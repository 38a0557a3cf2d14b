"""Short digests that tell an open page when to ask for something again.

Each is made only of what its viewer may know, so that its changing tells them nothing.
"""

import re
from collections.abc import Iterable
from hashlib import blake2s

from ..log.sight import Sight
from ..play.cards.reacting import answerers
from .avatars import portraits_seen
from .forecast import telling_range
from .prices import means_for_offers, price_of
from .turns import acting

KNOWN_DEFENSE = re.compile(r"/\d*-\d*")


def attack_stamp(sight: Sight, keys: Iterable[str]) -> str:
    """For an attack form with these attackers and targets. attack.js compares each part with the header or a row."""
    seen = (key for key in dict.fromkeys(keys) if sight.scene.is_present(key) and sight.sees(key))
    return " ".join((form_stamp(sight), *(f"{key}:{sight.shared_about(key, row_stamp)}" for key in seen)))


def form_stamp(sight: Sight) -> str:
    """Changes with what every attack form lists, and with what a player has to attack with."""
    scene, key = sight.scene, sight.viewer.character
    if not key:
        return sight.shared(_choices_stamp)

    def own() -> str:
        return _stamp([sight.shared(_choices_stamp), scene.in_turn(key), _means(sight, key)])

    return scene.about(key, form_stamp, own)


def row_stamp(sight: Sight, key: str) -> str:
    """Changes with the odds for or against this character, and with what the GM has to attack with as it."""
    creature = sight.scene.creature(key)
    facts: list[object] = [sight.knows_defense(key), [each.key for each in sight.conditions(key)]]
    facts.append([each for each in creature.statuses if not each.condition])
    if sight.knows_sheet(key):
        facts.append(sight.scene.members[key].fingerprint)
    low, high = telling_range(sight, key) or ("", "")
    return f"{_stamp([*facts, _means(sight, key) if sight.viewer.is_gm else None])}/{low}-{high}"


def renewed(sight: Sight, stamp: str) -> str:
    """An attack form's stamp as it now is, if nothing has changed but what is known of a defense. Otherwise empty."""
    now = attack_stamp(sight, keys_in(stamp))
    return now if KNOWN_DEFENSE.sub("", now) == KNOWN_DEFENSE.sub("", stamp) else ""


def keys_in(stamp: str) -> list[str]:
    return [each.partition(":")[0] for each in stamp.split()[1:]]


def _means(sight: Sight, key: str) -> list[object]:
    scene, unseen = sight.scene, ("hp", *sight.secret_tracks(key))
    member, creature = scene.members[key], scene.creature(key)
    tracks = [creature[name] for name in creature.tracks if name not in unseen]
    prices = [price_of(scene, key, each) for each in member.weapons if each.stats.when == "action"]
    # Some hit for less once half of their hit points are gone.
    halved = not creature.is_pc and 2 * creature["hp"] <= creature.tracks["hp"].most
    return [member.fingerprint, tracks, prices, halved]


def _choices_stamp(sight: Sight) -> str:
    scene, campaign = sight.scene, sight.scene.campaign
    facts: list[object] = [campaign.real_dice, campaign.show_hp, scene.house.given]
    for member in sight.members:
        key, creature = member.key, scene.creature(member.key)
        facts += [key, sight.name(key), member.role, creature.is_down, sight.knows_sheet(key)]
        facts.append(scene.able_to_join(creature))
        if sight.viewer.is_gm:
            facts += [creature.is_out, bool(creature.helpless), scene.is_hidden(key), member.portrait]
    return _stamp([*facts, acting(sight)[0] if sight.viewer.is_gm else None])


def log_stamp(sight: Sight) -> str:
    """Changes when old cards would now read differently, or have a button that can no longer be paid for."""
    played = (key for key in answerers(sight.scene) if sight.viewer.plays(key))
    means: list[object] = [found for key in played if (found := sight.shared_about(key, _offers))]
    for member in (each for each in sight.scene.players if sight.viewer.plays(each.key)):
        # The GM has Help only for those with no phone.
        means += [(able, bool(member.seat)) for able in sight.scene.able_to_join(sight.scene.creature(member.key))]
    return sight.shared(_cards_stamp) + (_stamp(means) if means else "")


def _offers(sight: Sight, key: str) -> list[object]:
    return means_for_offers(sight.scene, key)


def _cards_stamp(sight: Sight) -> str:
    scene, campaign = sight.scene, sight.scene.campaign
    facts: list[object] = [scene.session, campaign.show_defense, campaign.show_hp, campaign.show_totals]
    facts += [campaign.players_correct, scene.fight.fights_ended, portraits_seen(sight)]
    if not sight.viewer.is_gm:
        foes = (member.key for member in sight.members if member.role == "npc")
        facts += [(key, sight.name(key), scene.standing(key).known) for key in foes]
        facts += [sight.secret_tracks(each.key) for each in scene.players]
    return _stamp(facts)


def _stamp(facts: list[object]) -> str:
    return blake2s(repr(facts).encode(errors="replace"), digest_size=6).hexdigest()
