"""What every ruleset builds its attacks from. Import these names from here."""

# In release 0.1.0 this was one module, so a ruleset could also take from it what it imported.
from ..creature import Creature, Edge, S_co, Sheet  # noqa: F401
from ..dice.notation import parse  # noqa: F401
from ..errors import RulesError  # noqa: F401
from ..fields import Choice, DiceField, Number, OptionalNumber, Record, Toggle, titled  # noqa: F401
from ..terms import Term, terms_of  # noqa: F401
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
