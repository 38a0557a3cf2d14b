"""A 5e creature's actions: what goes with a hit, saves, limits, Multiattack and legendary actions."""

import re
from typing import Any

from combat.rules.fields import MAX_NAME

from ..drafts import AttackDraft
from ..prose import ATTACK, after_damage, opening_damage
from . import effects
from .monster import NO_ROLL, Feature, Monster
from .multiattack import COUNTS, Routine, Usable, routines

LEGENDARY = "Legendary Actions"
MOVED = re.compile(
    rf"[ .]*if (?:the target is a {effects.SIZE} creature and )?the [a-z -]{{1,30}} moved (?:at least )?\d+\+? feet "
    rf"straight toward [a-z ]{{1,50}}, {effects.TARGET} (?:takes an extra (.*)|(has .*))",
    re.I,
)
MORE_IF = re.compile(r"plus (?:an extra )?(\d+ \([^()]{1,20}\) [a-z]+ damage) (?:if|when|while|against) ", re.I)
HEALS = re.compile(
    r"(?:^|\. )The ([\w -]{1,30}?) (?:magically )?regains \d+ \((\d+d\d+(?: ?\+ ?\d+)?)\) hit points", re.I
)


def extend_attack(monster: Monster, feature: Feature, attack: AttackDraft, price: dict[str, Any]) -> None:
    """`attack` is what the format made of the passage."""
    rolls_to_hit = attack.stats.get("resolution", "attack") == "attack"
    if rolls_to_hit:
        rest = after_damage(feature.text)
        effect = effects.Effect() if _options(monster, feature, rest) else effects.on_hit(rest)
        more = monster.after_hit(effect)
    else:
        effect = effects.on_failed_save(feature.text)
        more = monster.lasting(effect) | ({"resolution": "save_half"} if effect.half else {})
    if not rolls_to_hit and more.get("resolution") == attack.stats.get("resolution"):
        del more["resolution"]
    attack.stats |= monster.save_against(feature, attack.stats | more)
    is_plain = effect.whole and not more and not price
    if is_plain or not monster.extend(attack, more | price, feature.text):
        monster.partly += [] if is_plain else [feature.name]
        return
    monster.partly += [] if effect.whole else [feature.name]
    monster.forget(*([f"{feature.name}: its limit is not tracked"] if price else []))
    if thrown := monster.claim(f"{attack.name} (thrown)"):
        monster.extend(thrown, more | ({"spends": attack.name} if feature.limit else price), feature.text)
    if "then_damage" in more and (separate := monster.claim(f"{attack.name} (save)")):
        separate.folded = True
        monster.forget(f"{attack.name}: the damage that a save avoids")
    if "each_turn" in more or "then_damage" in more:
        monster.forget(f"{attack.name}: not rolled: the ")


def _options(monster: Monster, feature: Feature, rest: str) -> bool:
    """Damage that needs a charge or the like is ticked before the roll. True if that is all that `rest` says."""
    name = feature.name[: MAX_NAME - 9]
    more = MORE_IF.search(feature.text.removesuffix(rest))
    extra = opening_damage(more[1])[0] if more else ""
    if extra and monster.add(f"{name} (extra)", {"when": "option", "damage": extra, "only_for": name}, feature.text):
        monster.forget(f"{feature.name}: not rolled: {extra} more")
    if not (moved := MOVED.fullmatch(rest)):
        return False
    extra, left = opening_damage(moved[1] or moved[2])
    effect = effects.on_hit(re.sub(r"^(?:,? and )?(?=has )", "it ", left))
    stats = {
        "when": "option",
        "only_with": "melee_weapon",
        "only_for": name,
        "damage": extra,
        **monster.after_hit(effect),
    }
    if not effect.whole or not monster.add(f"{name} (charge)", stats, feature.text):
        return False
    monster.forget(f"{feature.name}: not rolled: the ")
    return True


def add_action(monster: Monster, feature: Feature, price: dict[str, Any]) -> bool:
    """One that the format made no attack of. False if it stays text."""
    effect = effects.Effect(whole=False) if ATTACK.search(feature.text) else effects.on_failed_save(feature.text)
    stats: dict[str, Any]
    if effect.save:
        resolution = "save_half" if effect.half else "save_none"
        stats = {"kind": "melee_spell", "resolution": resolution, "save": f"{effect.save}_save", "save_dc": effect.dc}
        stats |= monster.lasting(effect) | ({"damage": effect.damage} if effect.damage else {"does": "nothing"})
    elif heals := HEALS.search(feature.text):
        stats = {"whom": "self" if monster.is_named(heals[1]) else "ally", "does": "healing", "damage": heals[2]}
        effect.whole = feature.text[heals.end() :] in ("", ".")
    elif price:
        stats = dict(NO_ROLL)
    else:
        return False
    if not monster.add(feature.name, stats | monster.save_against(feature, stats) | price, feature.text):
        return False
    monster.forget(f"{feature.name.removesuffix(' (Legendary)')}: its limit is not tracked")
    monster.partly += [] if effect.whole else [feature.name]
    return True


def add_sequences(monster: Monster, feature: Feature, price: dict[str, Any]) -> bool:
    """A row for each choice. The first has the printed name."""
    choices, whole = routines(feature.text, _attacks(monster))
    added = 0
    for choice in choices:
        name = f"{feature.name} ({_listed(choice)})" if added else feature.name
        if len(name) > MAX_NAME:
            name = f"{feature.name[: MAX_NAME - 2]} {added + 1}"
        paid = {"spends": feature.name} if added and feature.limit else price
        added += monster.add(name, {"sequence": [f"{part}: {count}" for part, count in choice], **paid}, feature.text)
    if added:
        monster.forget(f"{feature.name.removesuffix(' (Legendary)')}: its limit is not tracked")
        monster.partly += [] if whole else [feature.name]
    return bool(added)


def _listed(choice: Routine) -> str:
    return ", ".join(
        f"{count} {part.partition(' (')[0]}" if count > 1 else part.partition(" (")[0] for part, count in choice
    )


def _attacks(monster: Monster) -> list[Usable]:
    """A sequence does not pay for its parts, so what has a price is left out."""
    attacks = []
    for attack in monster.draft.attacks:
        stats = attack.stats
        if stats.get("resolution", "attack") == "attack" and not stats.get("uses") and not stats.get("spends"):
            ranged = str(stats.get("kind")).startswith("ranged")
            attacks.append(Usable(attack.name, not ranged, ranged or "thrown" in stats.get("traits", ())))
    return attacks


def add_legendary(monster: Monster, feature: Feature) -> bool:
    price = {**feature.limit, "spends": LEGENDARY, "cost": feature.cost}
    if attack := monster.claim(feature.name):
        extend_attack(monster, feature, attack, price)
        return True
    if monster.has_row(feature.name):
        feature = feature._replace(name=f"{feature.name[: MAX_NAME - 12]} (Legendary)")
    if used := re.fullmatch(r"The (?!.* or )[\w -]{1,40}? uses (?:its )?([\w' -]{1,60})\.?", feature.text):
        rows = (each for each in monster.draft.records if each.name.casefold() == used[1].casefold())
        if (row := next(rows, None)) and not {"uses", "spends"} & set(row.stats):
            stats = {"sequence": [f"{row.name}: 1"]} if row.stats.get("attack_bonus") else row.stats
            monster.forget(f"{row.name}: its limit is not tracked")
            return monster.add(feature.name, stats | price, feature.text)
    # In "moves up to its Speed, and it makes one Rend attack", the move is the GM's.
    strike = re.sub(r" (?:can )?(?:mov|fl|teleport)[^.]{1,80}?,? and (?:it |then )?(?=makes )", " ", feature.text)
    if " saving throw" not in strike.lower() and add_sequences(monster, feature._replace(text=strike), price):
        for row in monster.draft.abilities:
            if row.stats.get("text") == strike:
                row.stats["text"] = feature.text
        return True
    return add_action(monster, feature, price)


def add_legendary_pool(monster: Monster, opening: str) -> None:
    found = re.search(r"\b([1-9]|one|two|three|four|five) legendary action|action uses: ?([1-9])", opening.lower())
    uses = COUNTS[found[1] or found[2]] if found else 3
    monster.add(LEGENDARY, {"when": "always", "whom": "self", "uses": uses, "per": "round"}, opening)
