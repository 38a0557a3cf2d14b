"""What follows from class and level. Figures are from the SRD 5.1 by Wizards of the Coast LLC, CC BY 4.0."""

FULL_CASTER_SLOTS = (
    (2,),
    (3,),
    (4, 2),
    (4, 3),
    (4, 3, 2),
    (4, 3, 3),
    (4, 3, 3, 1),
    (4, 3, 3, 2),
    (4, 3, 3, 3, 1),
    (4, 3, 3, 3, 2),
    (4, 3, 3, 3, 2, 1),
    (4, 3, 3, 3, 2, 1),
    (4, 3, 3, 3, 2, 1, 1),
    (4, 3, 3, 3, 2, 1, 1),
    (4, 3, 3, 3, 2, 1, 1, 1),
    (4, 3, 3, 3, 2, 1, 1, 1),
    (4, 3, 3, 3, 2, 1, 1, 1, 1),
    (4, 3, 3, 3, 3, 1, 1, 1, 1),
    (4, 3, 3, 3, 3, 2, 1, 1, 1),
    (4, 3, 3, 3, 3, 2, 2, 1, 1),
)
"""By level, from the first."""
CASTING_PACE = {
    **dict.fromkeys(("bard", "cleric", "druid", "sorcerer", "wizard"), 1),
    **dict.fromkeys(("paladin", "ranger"), 2),
    **dict.fromkeys(("arcane_trickster", "eldritch_knight"), 3),
}
"""How many of the class's levels go to one of a full caster's. It is also the level at which it begins to cast."""
HIT_DIE = {
    **dict.fromkeys(("sorcerer", "wizard"), 6),
    **dict.fromkeys(("arcane_trickster", "bard", "cleric", "druid", "monk", "rogue", "warlock"), 8),
    **dict.fromkeys(("eldritch_knight", "fighter", "paladin", "ranger"), 10),
    "barbarian": 12,
}


def reached(level: int, *steps: int) -> int:
    """How many of these levels have been reached."""
    return sum(level >= step for step in steps)


def slots_of(class_: str, level: int) -> tuple[int, ...]:
    level = min(level, 20)
    if class_ == "warlock":
        return (0,) * reached(level, 3, 5, 7, 9) + (reached(level, 1, 2, 11, 17),)
    pace = CASTING_PACE.get(class_)
    return FULL_CASTER_SLOTS[(level - 1) // pace] if pace and level >= pace else ()
