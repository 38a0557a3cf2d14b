"""Objects and places, as targets."""

from ...abilities.owned import Stats, key_of

DEFENSES = {
    "Item": 15,
    "Place": 10,
    "Paper": 5,
    "Cloth": 8,
    "Rope": 10,
    "Leather": 12,
    "Ice": 12,
    "Bone": 14,
    "Wood": 16,
    "Stone": 18,
    "Steel": 20,
    "Adamantine": 22,
}
"""PSR leaves the defense of a place to the narrator, so that figure is ours."""
IMMUNE = ("poison", "psychic")
HARD = ("Stone", "Steel")

ITEMS = {key_of(name): "Usual" if name == "Item" else f"Of {name.lower()}" for name in DEFENSES if name != "Place"}
SCENERY: dict[str, Stats] = {
    name: {"defense": defense, "immune": IMMUNE, "resistant": ["pierce", "slash"] if name in HARD else []}
    for name, defense in DEFENSES.items()
}
