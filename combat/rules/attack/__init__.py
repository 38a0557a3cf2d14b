"""What every ruleset builds its attacks from. Import these names from here."""

from .modifiers import bonuses, edge_term, edges, printed, typed_bonus, used_up
from .options import Options
from .snapshots import AnyAttack, AnyAttempt, AnyBlow, Attack, Attempt, Blow, H_co, O_co, Rider, W_co, names_a_save
from .weapon import HEALING, MAX_VOLLEY, Weapon

__all__ = [
    "HEALING",
    "MAX_VOLLEY",
    "AnyAttack",
    "AnyAttempt",
    "AnyBlow",
    "Attack",
    "Attempt",
    "Blow",
    "H_co",
    "O_co",
    "Options",
    "Rider",
    "W_co",
    "Weapon",
    "bonuses",
    "edge_term",
    "edges",
    "names_a_save",
    "printed",
    "typed_bonus",
    "used_up",
]
