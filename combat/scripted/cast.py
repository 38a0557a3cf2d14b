"""Puts a script's cast in its campaign."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from characters import importers
from characters.models import MAX_COPIES, Campaign, Character, Weapon
from characters.signals import edited

from ..play.foes import MAX_AT_TABLE
from ..rules.errors import RulesError
from ..rules.fields import MAX_NAME, UNSTORABLE, Choice, Flags, quoted, titled, whole_number
from ..rules.ruleset import Ruleset
from .script import Values


@dataclass
class CastMember:
    """One of the cast, and how they begin."""

    character: Character
    weapons: dict[str, Values] = field(default_factory=dict)
    tracks: object = None
    conditions: tuple[str, ...] = ()


def add_cast(campaign: Campaign, listed: list[Values]) -> list[CastMember]:
    cast: list[CastMember] = []
    for number, values in enumerate(listed, 1):
        try:
            cast += _read(campaign.rules, dict(values))
        except RulesError as error:
            raise RulesError(f"cast {number}: {error}") from None
        if len(cast) > MAX_AT_TABLE:
            raise RulesError(f"The limit is {MAX_AT_TABLE} characters at the table.")
    names = [each.character.name for each in cast]
    if twice := next((name for name in names if names.count(name) > 1), None):
        raise RulesError(f"Two of the cast are called {quoted(twice)}. Give one a “count”, or another name.")
    for each in cast:
        each.character.campaign = campaign
    Character.objects.bulk_create(each.character for each in cast)
    Weapon.objects.bulk_create(
        Weapon(character=each.character, name=name, stats=stats)
        for each in cast
        for name, stats in each.weapons.items()
    )
    edited(campaign.pk)
    return cast


def _read(rules: Ruleset, values: Values) -> Iterator[CastMember]:
    """Whatever is given beside an `import` is laid over it."""
    count = whole_number(values.pop("count", 1), 1, MAX_COPIES)
    for imported in _imported(rules, values.pop("import")) if "import" in values else [{}]:
        sheet = imported | values
        name = _name(sheet.pop("name", None))
        role = Choice("", "", titled("pc", "npc")).read(sheet.pop("role", "npc"))
        weapons = dict(_weapon(rules, each) for each in _list("weapons", sheet.pop("weapons", [])))
        conditions = Flags("", {each.key: each.label for each in rules.conditions}).read(sheet.pop("conditions", []))
        tracks = sheet.pop("tracks", None)
        read = rules.sheet.read(sheet)
        rules.check_sheet(read)
        stored = read.as_json()
        for number in range(1, count + 1):
            own, group = (f"{name[: MAX_NAME - 3]} {number}", name) if count > 1 else (name, "")
            yield CastMember(Character(name=own, role=role, group=group, sheet=stored), weapons, tracks, conditions)


def _imported(rules: Ruleset, source: object) -> Iterator[Values]:
    if not isinstance(source, str):
        raise RulesError(f"import: {quoted(source)} is not text.")
    reading = importers.read(source.encode(errors="replace"), rules)
    drafts = [each for each in reading.drafts if each.role != "weapon"]
    if reading.problems or not drafts:
        raise RulesError(f"import: {next(iter(reading.problems), 'It holds no creature.')}")
    for draft in drafts:
        weapons = [{"name": each.name, **each.stats} for each in draft.records]
        yield {"name": draft.name, "role": draft.role, **draft.sheet, "weapons": weapons}


def _weapon(rules: Ruleset, values: object) -> tuple[str, Values]:
    if not isinstance(values, dict):
        raise RulesError(f"weapons: {quoted(values)} is not a JSON object.")
    stats = dict(values)
    name = _name(stats.pop("name", None))
    try:
        return name, rules.weapon.read(stats).as_json()
    except RulesError as error:
        raise RulesError(f"{name}: {error}") from None


def _name(value: object) -> str:
    if not isinstance(value, str) or not 0 < len(value.strip()) <= MAX_NAME or UNSTORABLE.search(value):
        raise RulesError(f"Give each character and weapon a “name”, of up to {MAX_NAME} characters.")
    return value.strip()


def _list(what: str, value: object) -> list[object]:
    if not isinstance(value, list):
        raise RulesError(f"{what}: {quoted(value)} is not a list.")
    return value
