"""A spreadsheet whose rows are weapons that belong to nobody."""

from combat.rules.ruleset import Ruleset

from .. import daggerheart, values
from ..drafts import Draft, Reading, Unreadable
from . import attacks
from .cells import Spreadsheet
from .columns import squeezed

# A list of creatures whose AC and HP went unrecognised also has names and damage, so one of these must be there.
SIGNS = ("trait", "burden", "primaryorsecondary", "properties", "cost", "price", "weight", "mastery")
FEATURES = ("properties", "property", "traits", "feature", "features", "featurename", "feat", "featname")
TYPES = ("physicalormagical", "physicalormagic")


def recognises(headings: list[str], targets: list[str]) -> bool:
    if {"defense", "max_hp", "thresholds"} & set(targets) or "attack1.damage" not in targets:
        return False
    if "name" in targets:
        return "attack1.name" not in targets and any(squeezed(heading) in SIGNS for heading in headings)
    return "attack1.name" in targets and targets.index("attack1.name") == 0


def with_own_columns(headings: list[str], targets: list[str]) -> list[str]:
    """With no creature in a row, Properties and Type can only be the weapon's."""
    own = dict.fromkeys(FEATURES, "attack1.traits") | dict.fromkeys(TYPES, "attack1.damage_type")
    own |= dict.fromkeys(("type", "kind", "category"), "attack1.type")
    found = [target or own.get(squeezed(heading), "") for heading, target in zip(headings, targets, strict=True)]
    return [target if target.startswith(("name", "attack1.", "feature")) else "" for target in found]


def read(spreadsheet: Spreadsheet, targets: list[str], ruleset: Ruleset, reading: Reading) -> None:
    passed = []
    for number, row in spreadsheet.rows:
        cells = {key: text for key, text in zip(targets, row, strict=False) if key and not values.is_blank(text)}
        own = {key.partition(".")[2]: text for key, text in cells.items() if key.startswith("attack")}
        name = cells.get("name") or own.get("name", "")
        if "damage" not in own or row == spreadsheet.headings:
            passed.append(str(number))
            continue
        with reading.record(f"Row {number}" + (f" ({name[:60]})" if name else "")):
            if any(row[len(targets) :]):
                raise Unreadable(f"It has {len(row)} cells under {len(targets)} headings.")
            if ruleset.key == daggerheart.KEY:
                features = [text for key, text in cells.items() if key.startswith("feature") and key.endswith(".name")]
                reading.drafts.append(_daggerheart(name, own, features, ruleset))
            else:
                draft = Draft(name, "weapon")
                draft.attacks = attacks.from_cells(name, own | {"name": name}, draft, ruleset)
                reading.drafts.append(draft)
    if passed:
        reading.remarks.append(f"Passed over as titles, or weapons with no damage: row {', '.join(passed[:50])}.")


def _daggerheart(name: str, cells: dict[str, str], features: list[str], ruleset: Ruleset) -> Draft:
    hurt = cells["damage"]
    if hurt[-1].isdigit():
        hurt = f"{hurt} {cells.get('damage_type', '')}".strip()
    # A feature is often written with its rule: "Reliable: +1 to attack rolls".
    listed = cells.get("traits", "").partition(":")[0].split(",")
    features = [*features, *filter(None, map(str.strip, listed))]
    return daggerheart.weapon(name, hurt, cells.get("range", ""), cells.get("trait", ""), features, ruleset)
