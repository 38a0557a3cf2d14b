"""5e's damage types, under whatever words a file has for them."""

import re

from combat.rules.fields import quoted
from combat.rules.shared.d20 import ELEMENTS

PHYSICAL = ("bludgeoning", "piercing", "slashing")
DAMAGE_TYPES = (*PHYSICAL, *ELEMENTS)
OTHER_WORDS = {
    "bludgeoning": "bludgeon bludgeons bludg bash bashing blunt crushing",
    "piercing": "pierce pierc stabbing",
    "slashing": "slash cutting",
    "acid": "acidic corrosive",
    "cold": "frost ice freezing",
    "fire": "flame flames heat burning",
    "lightning": "electricity electric electrical shock lightening",
    "necrotic": "necro necrosis",
    "poison": "poisonous toxic venom",
    "psychic": "psionic mental",
    "radiant": "radiance holy",
    "thunder": "sonic sound",
}
TYPE_OF = {word: name for name in DAMAGE_TYPES for word in (name, *OTHER_WORDS.get(name, "").split())}
# The 2024 layout lists conditions among the immunities.
CONDITIONS = (
    *("blinded", "charmed", "deafened", "exhaustion", "exhausted", "frightened", "grappled", "incapacitated"),
    *("invisible", "paralyzed", "paralysed", "petrified", "poisoned", "prone", "restrained", "stunned", "unconscious"),
)
FILLERS = ("and", "or", "to", "damage", "none", "n/a", "condition", "conditions", "the")
QUALIFIED = re.compile(
    r"\b(?:from|while|that|except|non-? ?magic(?:al)?|magical|mundane|against|when|if|unless|until|only|during|in)\b"
)
NONMAGICAL_WORDS = (
    *("and", "or", "damage", "from", "nonmagic", "nonmagical", "mundane", "attack", "attacks", "weapon", "weapons"),
    *("that", "aren't", "isn't", "are", "not", "made", "with", "silver", "silvered", "nonsilvered", "adamantine"),
)
PHYSICAL_LETTERS = re.compile(r"\bb ?[/,]? ?p ?[/,]? ?s\b|\bphysical\b")


def usual_name(word: str) -> str:
    """Electricity is lightning. A word that is no damage type stays, in lower case."""
    return TYPE_OF.get(word.lower(), word.lower())


def always_applying(label: str, text: str, notes: list[str], keep_unknown: bool = False) -> list[str]:
    """The types in such as "cold; bludgeoning from nonmagical attacks" that hold for every attack."""
    found = []
    for clause in PHYSICAL_LETTERS.sub(", ".join(PHYSICAL), text.lower()).split(";"):
        if qualifier := QUALIFIED.search(clause):
            cut = _qualified_from(clause, qualifier.start())
            notes.append(f"Not applied, as it depends on the attack: {label} {clause[cut:].strip(' ,.')[:120]}.")
            clause = clause[:cut]
        for item in re.split(r"[,|&.()]|\band\b|(?<!\bn)/", clause):
            words = [word for word in re.findall(r"[^\W\d_][\w/'-]*", item) if word not in (*FILLERS, *CONDITIONS)]
            if all(word in TYPE_OF for word in words):
                found += [TYPE_OF[word] for word in words]
            elif keep_unknown:
                found.append(" ".join(words))
                notes.append(f"Check {label} {quoted(found[-1])}: it is not one of the usual damage types.")
            else:
                found += [word for word in words if word in DAMAGE_TYPES]
                rest = " ".join(word for word in words if word not in DAMAGE_TYPES)
                notes.append(f"Skipped {label} {quoted(rest)}: it is not a damage type.")
    return list(dict.fromkeys(found))


def _qualified_from(clause: str, qualifier: int) -> int:
    """Where the types begin that a qualifier speaks of. In "cold, slashing from …", cold has no condition."""
    start = re.search("|".join((*PHYSICAL, r"non-? ?magic", "mundane", r"(?:^|(?<=,)) ?damage from")), clause)
    return start.start() if start and start.start() <= qualifier else 0


def nonmagical(text: str) -> tuple[list[str], list[str]]:
    """The types that are resisted only from nonmagical attacks, and the metals that get past as magic does."""
    for clause in PHYSICAL_LETTERS.sub(", ".join(PHYSICAL), text.lower().replace("’", "'")).split(";"):
        qualifier = QUALIFIED.search(clause)
        if not qualifier:
            continue
        words = re.findall(r"[a-z']+", re.sub(r"non-? ?", "non", clause[_qualified_from(clause, qualifier.start()) :]))
        types = [word for word in PHYSICAL if word in words]
        if (
            types
            and {"nonmagic", "nonmagical", "mundane"} & set(words)
            and set(words) <= {*PHYSICAL, *NONMAGICAL_WORDS}
        ):
            return types, [metal for metal in ("silvered", "adamantine") if metal[:6] in clause]
    return [], []
