"""Saves drafts, all or nothing. One with a name that is already there updates it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Model, QuerySet

from combat.rules.ruleset import Ruleset

from ..importers import Draft, Unreadable
from ..models import Campaign, Character, Weapon
from ..signals import edited, replaced
from .models import LibraryAttack, LibraryCreature, LibraryWeapon

BATCH = 500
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

    def existing(self) -> dict[tuple[str, str], list[Any]]:
        """By role and name. Numbered copies go by the name of their group."""
        found = defaultdict(list)
        for each in self.creatures():
            for name in {each.name.casefold(), getattr(each, "group", "").casefold()} - {""}:
                found[each.role, name].append(each)
        for weapon in self.weapons():
            found["weapon", weapon.name.casefold()].append(weapon)
        return dict(found)

    def lock(self) -> None:
        """So that a form sent twice finds the first one's rows, and does not add them again."""
        if self.campaign:
            Campaign.objects.select_for_update().filter(pk=self.campaign.pk).first()
        else:
            User.objects.select_for_update().filter(pk=self.owner_id or 0).first()


def identity(draft: Draft) -> tuple[str, str]:
    return draft.role, draft.name.casefold()


def usual_start(drafts: Sequence[Draft]) -> str:
    many = sum(draft.role == "npc" for draft in drafts) > MOST_AT_THE_TABLE
    return Character.Starts.RESERVE if many else Character.Starts.TABLE


def save(drafts: Sequence[Draft], to: Destination, source: str = "", update: bool = True, starts: str = "") -> Saved:
    """`starts` is where new foes begin in a campaign. An update keeps whatever the draft does not speak of."""
    if to.owner_id is None and any(draft.role == "weapon" for draft in drafts):
        raise Unreadable("Weapons go to a GM's library, and this campaign has no GM yet.")
    # Rows are built before the transaction, which holds up every roll on SQLite.
    starts = starts or usual_start(drafts)
    fresh = [_new(draft, to, source, starts) for draft in drafts]
    with transaction.atomic():
        to.lock()
        existing = to.existing()
        added = [(row, draft) for row, draft in zip(fresh, drafts, strict=True) if identity(draft) not in existing]
        known = [draft for draft in drafts if identity(draft) in existing]
        changed = {id(row): (row, draft) for draft in known if update for row in existing[identity(draft)]}
        sheets = {row.key: row.sheet for row, _ in changed.values() if isinstance(row, Character)}
        _insert(row for row, _ in added)
        _update([row for row, draft in changed.values() if _revise(row, draft, to, source)])
        _save_attacks([each for each in (*added, *changed.values()) if each[1].role != "weapon"], to, bool(changed))
        if to.campaign:
            edited(to.campaign.pk)
            characters = [row for row, _ in changed.values() if isinstance(row, Character)]
            if before := {row.key: sheets[row.key] for row in characters if row.sheet != sheets[row.key]}:
                replaced(to.campaign.pk, before)
    return Saved(len(added), len(known) if update else 0, 0 if update else len(known))


def _new(draft: Draft, to: Destination, source: str, starts: str) -> Model:
    shelved = {**to.shelf, "name": draft.name, "source": source, "notes": "\n".join(draft.notes)}
    if draft.role == "weapon":
        return LibraryWeapon(**shelved, stats=draft.attacks[0].stats)
    sheet = to.ruleset.sheet.read(draft.sheet).as_json()
    if to.campaign:
        place = starts if draft.role == "npc" else Character.Starts.TABLE
        return Character(campaign=to.campaign, name=draft.name, role=draft.role, sheet=sheet, starts=place)
    return LibraryCreature(**shelved, role=draft.role, sheet=sheet, challenge=draft.challenge)


def _revise(row: Any, draft: Draft, to: Destination, source: str) -> bool:
    """Whether anything changed."""
    changes: dict[str, Any] = {} if isinstance(row, Character) else {"source": source}
    if draft.role == "weapon":
        changes["stats"] = draft.attacks[0].stats
    else:
        stored, problems = to.ruleset.sheet.salvage(row.sheet)
        sheet, contradictions = to.ruleset.sheet.salvage(stored.as_json() | draft.sheet)
        if new := [each for each in contradictions if each not in problems]:
            raise Unreadable(f"{draft.name} cannot be updated, so nothing was saved: {new[0]}")
        changes["sheet"] = sheet.as_json()
    if isinstance(row, LibraryCreature) and draft.challenge:
        changes["challenge"] = draft.challenge
    differs = any(getattr(row, name) != value for name, value in changes.items())
    vars(row).update(changes)
    return differs


def _save_attacks(owners: list[tuple[Any, Draft]], to: Destination, some_exist: bool) -> None:
    """An attack keeps its key through an update, as the log and open forms refer to it."""
    model: Any = Weapon if to.campaign else LibraryAttack
    link = "character_id" if to.campaign else "creature_id"
    stored = model.objects.filter(**{f"{link}__in": to.creatures().values("pk")}) if some_exist else ()
    known = {(getattr(each, link), each.name.casefold()): each for each in stored}
    added, changed = [], []
    for owner, draft in owners:
        for attack in draft.attacks:
            if (row := known.get((owner.pk, attack.name.casefold()))) is None:
                added.append(model(name=attack.name, stats=attack.stats, **{link: owner.pk}))
            elif row.stats != attack.stats:
                row.stats = attack.stats
                changed.append(row)
    _insert(added)
    _update(changed)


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
        names = [field.name for field in model._meta.fields if field.name in ("sheet", "stats", "source", "challenge")]
        model._default_manager.bulk_create(
            batch, BATCH, update_conflicts=True, update_fields=names, unique_fields=["id"]
        )
