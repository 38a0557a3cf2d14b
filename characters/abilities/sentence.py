"""What an ability will do, in plain words made from its record. They are its owner's, as the form's labels are."""

from collections.abc import Iterable, Iterator

from combat.rules.abilities.costs import ordinal
from combat.rules.abilities.record import ENDS, GRANTS, ONLY_WITH, Ability
from combat.rules.attack import Weapon
from combat.rules.fields import Choice, Flags
from combat.rules.wording import listed

from .figures import Figures, Wielder, as_written, dice_of, figure_name, signed
from .values import labelled, value_in_words

WHEN = {
    "after_my_hit": "after I hit",
    "after_my_roll": "after I miss or fail a roll",
    "after_failed_save": "after I fail a save",
    "when_hit": "when I am hit",
    "when_friend_hit": "when a friend is hit",
    "option": "as an option before I roll",
    "always": "always",
    "turn_start": "when my turn starts",
    "on_my_hit": "on each of my hits",
    "at_zero": "when I would drop",
}
PER = {"long": "per long rest", "short": "per rest", "round": "per round"}
ENDS_EARLY = {
    "saved": "a save is made",
    "used": "it is used",
    "hurt": "the bearer is hurt",
    "down": "the bearer drops",
}
LASTS = {"fight": "the fight ends", "short": "any rest", "long": "a long rest"}
ROLLS = ("attacks", "saves", "checks", "damage")
BY_HAND = "Nothing is automatic."


def sentence_of(stats: Weapon, wielder: Wielder | None = None, brief: bool = False) -> str:
    """With a wielder, the bonuses and dice are theirs. A brief one, for a list, leaves out what a higher slot adds."""
    figures = wielder.figures(stats) if wielder else as_written(stats)
    effect = _joined("; ", _left_behind(stats), _effect(stats))
    result = _joined("; ", _results(stats, figures), "" if stats.then_save else effect)
    further = _then(stats, figures, effect)
    opening = _joined(", ", _when(stats), _roll(stats, figures)) if result or further or _is_rolled(stats) else ""
    sentences = [
        _joined(": ", opening, result),
        further,
        *_limits(stats),
        *_costs(stats, figures, brief),
        *_extras(stats),
    ]
    said = " ".join(f"{each[0].upper()}{each[1:]}." for each in sentences if each)
    return (
        said if result or further else _joined(" ", said or BY_HAND, value_in_words(stats.fields["text"], stats.text))
    )


def _joined(between: str, *parts: str | Iterable[str]) -> str:
    return between.join(each for part in parts for each in ([part] if isinstance(part, str) else part) if each)


def _lower(label: str) -> str:
    return label[:1].lower() + label[1:]


def _counted(count: int, thing: str) -> str:
    return f"{count} {thing}{'' if count == 1 else 's'}"


def _chosen(stats: Weapon, name: str) -> str:
    return value_in_words(stats.fields[name], stats[name])


def _is_rolled(stats: Weapon) -> bool:
    return stats.allows_save or (stats.when == "action" and stats.rolls_to_hit)


def _when(stats: Weapon) -> str:
    only = f"with {_lower(ONLY_WITH[stats.only_with])}" if stats.only_with and stats.when != "action" else ""
    named = f"with {stats.only_for}" if stats.only_for else ""
    return _joined(" ", WHEN.get(stats.when, ""), only, named, "(even at 0 HP)" if stats.while_down else "")


def _roll(stats: Weapon, figures: Figures) -> Iterator[str]:
    """Whom it is aimed at, and what decides it."""
    chosen = stats.when == "action" and not stats.sequence
    if chosen and stats.rolls_to_hit:
        count = f"{figures.rolls} " if figures.rolls > 1 else ""
        yield f"{count}{_lower(_chosen(stats, 'kind'))} attack{'s' if count else ''}"
        yield figures.to_hit and f"{figures.to_hit} to hit"
        yield f"at {_whom(stats)}" if stats.covers_area and not count else ""
    elif chosen and figures.rolls > 1:
        yield f"{figures.rolls} times, at any of the targets"
    elif chosen:
        yield _whom(stats)
    if stats.allows_save and stats.save:
        outcome = "for half" if stats.resolution == "save_half" else "to avoid"
        yield f"{_save(stats, stats.save, figures.dc)} {outcome}"
    elif chosen and stats.always_lands and stats.is_hostile:
        yield "with no roll to hit"


def _whom(stats: Weapon) -> str:
    if stats.whom == "self":
        return "myself"
    one = "friend" if stats.helps else "foe"
    if stats.targets > 1:
        return f"up to {stats.targets} {one}s"
    return f"several {one}s" if stats.covers_area and not stats.targets else f"one {one}"


def _save(stats: Weapon, key: str, dc: int | None) -> str:
    rule = stats.fields["save"]
    assert isinstance(rule, Choice)
    name = _joined(" ", rule.choices[key], "" if rule.label.lower() in rule.choices[key] else rule.label.lower())
    return f"DC {dc} {name}" if dc else name


def _results(stats: Weapon, figures: Figures) -> Iterator[str]:
    amount = _joined(" + ", figures.amount.removesuffix(" healing"), "the amount spent" if stats.pool else "")
    if stats.sequence:
        yield "uses " + ", then ".join(name if count == 1 else f"{name} × {count}" for name, count in stats.sequence)
    elif stats.gives == "healing":
        yield f"heals {amount}"
    elif stats.gives == "temporary":
        yield f"{amount} temporary HP"
    elif stats.gives == "damage" and amount:
        yield f"{amount} damage"
    if stats.more_damage and stats.more_against:
        yield f"{dice_of(stats.more_damage)} more against {listed(stats.more_against)}"
    if stats.when == "at_zero":
        yield "I stay at 1 HP"


def _left_behind(stats: Weapon) -> Iterator[str]:
    """Like a lasting effect, these come only if a further save fails."""
    if stats.changes and stats.change:
        yield f"{stats.change:+} {stats.changes}".replace("-", "−", stats.change < 0)
    if stats.inflicts:
        yield f"{_chosen(stats, 'inflicts')} until removed"


def _effect(stats: Weapon) -> str:
    """What it does to attacks may be only for some of them, and likewise for checks and saves."""
    weapons = _lower(ONLY_WITH[stats.only_with]) if stats.only_with and stats.when == "action" else ""
    rolls = listed([each.replace("_", " ") for each in stats.only_rolls])
    limits = {"attacks": weapons and f"with {weapons}", "saves": rolls}
    limits |= {"damage": limits["attacks"], "checks": rolls}
    gains = [(f"{signed(dice_of(stats[f'to_{kind}']))} to", kind) for kind in ROLLS if stats[f"to_{kind}"]]
    edges = [each for each in stats.grants if each.partition("_")[2] in ROLLS]
    gains += [(f"{each.partition('_')[0]} on", each.partition("_")[2]) for each in edges]
    alike: dict[tuple[str, str], list[str]] = {}
    for gain, kind in gains:
        alike.setdefault((gain, limits[kind]), []).append(kind)
    parts = [_chosen(stats, "conditions")]
    parts += [_only(f"{gain} {listed(kinds)}", limit) for (gain, limit), kinds in alike.items()]
    parts += [f"{stats.to_defense:+} to defense".replace("-", "−")] if stats.to_defense else []
    parts += [
        _only(_lower(GRANTS[each]), rolls if each == "evasion" else "") for each in stats.grants if each not in edges
    ]
    parts += [f"resistance to {listed(stats.resists)}"] if stats.resists else []
    parts += [f"{dice_of(stats.each_turn)} as each turn starts"] if stats.each_turn else []
    return _joined(", ", "on myself" if stats.on_myself else "", parts, _duration(stats)) if any(parts) else ""


def _only(words: str, limit: str) -> str:
    return f"{words} (only {limit})" if limit else words


def _duration(stats: Weapon) -> str:
    ends = [LASTS.get(stats.ends) or ENDS[stats.ends].removeprefix("When ")] if stats.ends else []
    ends += [ENDS_EARLY[each] for each in stats.ends_early]
    rounds = f"for {_counted(stats.rounds, 'round')}" if stats.rounds else ""
    return _joined(" or ", rounds, f"until {' or '.join(ends)}" if ends else "")


def _then(stats: Weapon, figures: Figures, effect: str) -> str:
    if not stats.then_save:
        return ""
    save = _save(stats, stats.then_save, stats.then_dc or figures.dc)
    if stats.when == "at_zero":
        return f"that needs a {save}, harder by the damage taken"
    half = " (half on a success)" if stats.then_half else ""
    damage = f"{dice_of(stats.then_damage)} damage{half}" if stats.then_damage else ""
    return _joined(", or ", f"then a {save}", _joined(" and ", damage, effect))


def _limits(stats: Weapon) -> Iterator[str]:
    if stats.only_types:
        yield f"only affects {listed(stats.only_types)}"
    if stats.not_types:
        yield f"spares {listed(stats.not_types)}"
    if stats.up_to_size:
        yield f"spares those over {_chosen(stats, 'up_to_size')}"
    if stats.stopped_by:
        yield f"not after {' or '.join(stats.stopped_by)} damage"
    if stats.concentration:
        yield "concentration"
    if stats.sustained:
        yield "free to use again while it lasts"


def _costs(stats: Weapon, figures: Figures, brief: bool) -> Iterator[str]:
    slot = f"{'an' if stats.level == 8 else 'a'} {ordinal(stats.level)}-level slot" if stats.level else ""
    spent = f"{stats.cost} {stats.spends}" if stats.spends else ""
    if price := _joined(" and ", slot, spent, "my reaction" if stats.reaction else ""):
        yield f"costs {price}"
    if stats.grows_with_slot and not brief:
        more = _counted(stats.higher_targets, "roll" if stats.rolls > 1 else "target") if stats.higher_targets else ""
        step = "each slot level" if stats.higher_every == 1 else f"every {stats.higher_every} slot levels"
        yield f"{_joined(' and ', dice_of(stats.higher_damage), more)} more for {step} higher"
    if stats.per == "recharge":
        yield f"recharges on {stats.recharge}{'' if stats.recharge == 6 else '–6'}"
    elif stats.per == "turn":
        yield "once a turn"
    elif figures.uses:
        yield f"{f'a pool of {figures.uses}' if stats.pool else _counted(figures.uses, 'use')} {PER[stats.per]}"
    elif stats.uses_plus:
        count = _joined(" + ", str(stats.uses or ""), figure_name(stats, stats.uses_plus))
        yield f"uses {PER[stats.per]}: {count}"


def _extras(stats: Weapon) -> Iterator[str]:
    """What only this ruleset has, under its own labels. The figures already have its plain numbers."""
    for name, rule in stats.fields.items():
        is_said = rule.group or isinstance(rule, Flags)
        if is_said and name not in Ability.fields and stats[name] != rule.default:
            yield value_in_words(rule, stats[name]) if isinstance(rule, Flags) else labelled(rule, stats[name])
