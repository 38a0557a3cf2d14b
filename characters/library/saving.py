"""Saves drafts, all or nothing. One with a name that is already there updates it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Model, QuerySet

from combat.rules.errors import RulesError
from combat.rules.fields import MAX_NAME
from combat.rules.ruleset import Ruleset

from ..copies import Batch, Pattern, make_copies
from ..importers import Draft, Unreadable
from ..importers.drafts import AttackDraft
from ..models import Campaign, Character, Weapon
from ..presence import presence_of
from ..signals import edited, replaced
from .matching import Existing, Match
from .merging import last_weapon, merged_sheet, merged_weapon
from .models import LibraryAttack, LibraryCreature, LibraryWeapon

BATCH = 500
REVISED = ("sheet", "stats", "source", "challenge", "imported", "role", "starts", "alias", "notes")
IMPORT_NOTE = re.compile(
    r"^(?:Left to the GM|Partly left to the GM|Skipped )"
    r"|: (?:its limit is not tracked|not rolled: |the damage that a save)"
)
MOST_AT_THE_TABLE = 12
"""With more foes than this, a file is a bestiary and not one fight."""


class Saved(NamedTuple):
    added: int = 0
    updated: int = 0
    kept: int = 0

    def __str__(self) -> str:
        return f"{self.added:,} added, {self.updated:,} updated" + (f", {self.kept:,} left alone" if self.kept else "")


@dataclass(frozen=True)
class Destination:
    """A campaign; or, without one, its owner's library. Weapons that belong to nobody always go to the library."""

    ruleset: Ruleset
    owner_id: int | None
    campaign: Campaign | None = None

    @classmethod
    def of(cls, campaign: Campaign) -> "Destination":
        return cls(campaign.rules, campaign.owner_id, campaign)

    def __str__(self) -> str:
        return self.campaign.name if self.campaign else f"your library for {self.ruleset.name}"

    def creatures(self) -> QuerySet[Any]:
        return self.campaign.characters.all() if self.campaign else LibraryCreature.objects.filter(**self.shelf)

    def weapons(self) -> QuerySet[LibraryWeapon]:
        return LibraryWeapon.objects.filter(**self.shelf)

    @property
    def shelf(self) -> dict[str, Any]:
        return {"owner_id": self.owner_id, "ruleset": self.ruleset.key}

    def existing(self) -> Existing:
        return Existing(self.creatures(), self.weapons(), self.campaign)

    def lock(self) -> None:
        """So that a form sent twice finds the first one's rows, and does not add them again."""
        if self.campaign:
            self.campaign.lock()
        else:
            User.objects.select_for_update().filter(pk=self.owner_id or 0).first()


def usual_start(foes: int) -> str:
    return Character.Starts.RESERVE if foes > MOST_AT_THE_TABLE else Character.Starts.TABLE


def save(
    drafts: Sequence[Draft], to: Destination, source: str = "", update: bool = True, starts: str = "", role: str = ""
) -> Saved:
    """An update keeps whatever the draft does not speak of.

    `starts` is where new foes begin in a campaign. Given as the table, it also brings a fresh one of each foe that has
    fallen. `role` makes every creature a player character or a foe, whatever the file says.
    """
    if to.owner_id is None and any(draft.role == "weapon" for draft in drafts):
        raise Unreadable("Weapons go to a GM's library, and this campaign has no GM yet.")
    # Rows are built before the transaction, which holds up every roll on SQLite.
    place = starts or usual_start(sum(each.role != "weapon" and (role or each.role) == "npc" for each in drafts))
    fresh = [_new(draft, to, source, place, role) for draft in drafts]
    with transaction.atomic():
        to.lock()
        existing = to.existing()
        matches = [existing.match(draft, source, role) for draft in drafts]
        added = [(row, draft) for row, draft, match in zip(fresh, drafts, matches, strict=True) if not match.rows]
        known = [(match, draft) for match, draft in zip(matches, drafts, strict=True) if match.rows]
        to_table = starts in (Character.Starts.TABLE, Character.Starts.HIDDEN)
        fallen = [match.rows[0] for match, _ in known if to_table and existing.has_fallen(match)]
        _insert(row for row, _ in added)
        _insert(_attack(row, each.name, each.stats, to) for row, draft in added for each in _attacks_of(draft))
        before = _revise_all(known, to, source) if update and known else {}
        if to.campaign:
            edited(to.campaign.pk)
            if before:
                replaced(to.campaign.pk, before)
            if fallen:
                batches = [Batch(Pattern.of(foe), 1, hidden=starts == Character.Starts.HIDDEN) for foe in fallen]
                make_copies(to.campaign.pk, batches, presence_of(to.campaign.pk))
    return Saved(len(added) + len(fallen), len(known) if update else 0, 0 if update else len(known))


def _given(draft: Draft, source: str) -> dict[str, Any]:
    """For a row's `imported`."""
    attacks = {each.name.casefold(): each.stats for each in draft.records}
    return {"source": source, "role": draft.role, "sheet": draft.sheet, "attacks": attacks}


def _new(draft: Draft, to: Destination, source: str, starts: str, role: str) -> Model:
    named = {"name": draft.name, "imported": _given(draft, source)}
    shelved = {**to.shelf, **named, "source": source, "notes": "\n".join(draft.notes)}
    if draft.role == "weapon":
        return LibraryWeapon(**shelved, stats=draft.attacks[0].stats)
    sheet, role = to.ruleset.sheet.read(draft.sheet).as_json(), role or draft.role
    if to.campaign:
        place = starts if role == "npc" else Character.Starts.TABLE
        return Character(**named, campaign=to.campaign, role=role, sheet=sheet, starts=place)
    return LibraryCreature(**shelved, role=role, sheet=sheet, challenge=draft.challenge)


def _attacks_of(draft: Draft) -> list[AttackDraft]:
    return [] if draft.role == "weapon" else draft.records


def _attack(owner: Model, name: str, stats: dict[str, Any], to: Destination) -> Model:
    if to.campaign:
        return Weapon(character_id=owner.pk, name=name, stats=stats)
    return LibraryAttack(creature_id=owner.pk, name=name, stats=stats)


def _revise_all(known: list[tuple[Match, Draft]], to: Destination, source: str) -> dict[str, object]:
    """Returns the old sheet of each character whose sheet has changed, by its key."""
    rows = list({id(row): (row, draft, match.role) for match, draft in known for row in match.rows}.values())
    sheets = [(row, row.sheet) for row, _, _ in rows if isinstance(row, Character)]
    # Attacks go first, while each row still holds what its last import gave.
    _save_attacks([(row, draft) for row, draft, _ in rows], to, source)
    _update([row for row, draft, role in rows if _revise(row, draft, role, to, source)])
    return {row.key: old for row, old in sheets if row.sheet != old}


def _revise(row: Any, draft: Draft, role: str, to: Destination, source: str) -> bool:
    """Whether anything changed."""
    last, given = row.imported, _given(draft, source)
    remembered = {part: last.get(part, {}) | given[part] for part in ("sheet", "attacks")}
    for name in _replaced(draft, last):
        remembered["attacks"].pop(name, None)
    changes: dict[str, Any] = {"imported": given | remembered}
    if not isinstance(row, Character):
        changes["source"] = source
        own = [line for line in row.notes.splitlines() if not IMPORT_NOTE.search(line) or not draft.passages]
        changes["notes"] = "\n".join(dict.fromkeys((*own, *draft.notes))) if draft.passages else row.notes
    if draft.role == "weapon":
        [attack] = draft.attacks
        changes["stats"] = merged_weapon(to.ruleset, row.stats, attack, draft, last_weapon(last, attack.name, source))
    else:
        try:
            changes |= {"sheet": merged_sheet(to.ruleset, row.sheet, draft, last.get("sheet")), "role": role}
        except RulesError as error:
            raise Unreadable(f"{draft.name} cannot be updated, so nothing was saved: {error}") from None
    if isinstance(row, LibraryCreature) and draft.challenge:
        changes["challenge"] = draft.challenge
    differs = any(getattr(row, name) != value for name, value in changes.items())
    if isinstance(row, Character) and row.role != role == "pc":
        row.join_party()
    vars(row).update(changes)
    return differs


def _save_attacks(owners: list[tuple[Any, Draft]], to: Destination, source: str) -> None:
    """An attack keeps its key through an update, as the log and open forms refer to it."""
    model: Any = Weapon if to.campaign else LibraryAttack
    link = "character_id" if to.campaign else "creature_id"
    stored = model.objects.filter(**{f"{link}__in": to.creatures().values("pk")})
    known = {(getattr(each, link), each.name.casefold()): each for each in stored}
    added, changed, stale = [], [], []
    for owner, draft in owners:
        stale += [row.pk for name in _replaced(draft, owner.imported) if (row := known.get((owner.pk, name)))]
        for attack in _attacks_of(draft):
            if (row := known.get((owner.pk, attack.name.casefold()))) is None:
                added.append(_attack(owner, attack.name, attack.stats, to))
                continue
            last = last_weapon(owner.imported, attack.name, source)
            if last is None and _is_another_kind(row.stats, attack.stats):
                model.objects.filter(pk=row.pk).update(name=f"{row.name[: MAX_NAME - 8]} (yours)")
                added.append(_attack(owner, attack.name, attack.stats, to))
                continue
            if (stats := merged_weapon(to.ruleset, row.stats, attack, draft, last)) != row.stats:
                row.stats = stats
                changed.append(row)
    _insert(added)
    _update(changed)
    for start in range(0, len(stale), BATCH):
        model.objects.filter(pk__in=stale[start : start + BATCH]).delete()


def _is_another_kind(stored: object, given: dict[str, Any]) -> bool:
    """A weapon that the GM made to stand in for a trait or a Multiattack must not be mixed into the real one."""
    is_ability = "sequence" in given or "when" in given
    return is_ability and isinstance(stored, dict) and not {"sequence", "when"} & set(stored)


def _replaced(draft: Draft, last: dict[str, Any]) -> list[str]:
    """Entries such as "bite (save)" that an earlier import made, and that a save on a hit now does the work of."""
    folded = (each.name.casefold() for each in draft.attacks if each.folded)
    return [name for name in folded if "attacks" not in last or name in last["attacks"]]


def _by_model(rows: Iterable[Model]) -> dict[type[Model], list[Model]]:
    found = defaultdict(list)
    for row in rows:
        found[type(row)].append(row)
    return found


def _insert(rows: Iterable[Model]) -> None:
    for model, batch in _by_model(rows).items():
        model._default_manager.bulk_create(batch, BATCH)


def _update(rows: Iterable[Model]) -> None:
    """As an upsert: `bulk_update` builds a CASE for every row and field, and is many times slower."""
    for model, batch in _by_model(rows).items():
        names = [field.name for field in model._meta.fields if field.name in REVISED]
        model._default_manager.bulk_create(
            batch, BATCH, update_conflicts=True, update_fields=names, unique_fields=["id"]
        )
