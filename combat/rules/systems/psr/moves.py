"""What anyone can do, with nothing on their sheet."""

from ...abilities.owned import Catalogue

INSTEAD_OF_DAMAGE = {"kind": "unarmed", "does": "nothing", "size_limit": True}

MOVES: Catalogue = {
    "Shove": INSTEAD_OF_DAMAGE | {"inflicts": ["prone"], "text": "A hit leaves the target Prone."},
    "Push": INSTEAD_OF_DAMAGE | {"text": "A hit moves the target 5 ft away."},
    "Grapple": INSTEAD_OF_DAMAGE | {"inflicts": ["grappled"], "text": "It needs a free hand."},
    "Hide": {
        "whom": "self",
        "conditions": ["invisible"],
        "ends": "fight",
        "ends_early": ["used", "down"],
        "text": "You are Invisible until you make an attack roll, or the narrator says that you are found.",
    },
    "Help": {
        "whom": "ally",
        "grants": ["advantage_attacks"],
        "ends": "my_turn_start",
        "ends_early": ["used"],
        "text": "For a friend's next attack, on an enemy within 5 ft of you.",
    },
    "Sunder": {
        "when": "after_my_hit",
        "only_with": "melee_weapon",
        "sunders": True,
        "text": "Give up the damage, and roll again at something that the target holds or wears.",
    },
}
