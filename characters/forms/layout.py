"""Where a record's fields go on a page: in view, in a row of scores, or in a fold."""

from collections.abc import Iterable
from itertools import groupby
from typing import Any, NamedTuple

from django.forms import BoundField
from django.utils.text import slugify

from combat.rules.fields import Field, Fold, Number, Record

from ..abilities.values import labelled

FEWEST_SCORES = 4


class Folded(NamedTuple):
    id: str
    title: str
    fields: list[BoundField]
    holds: str
    """Its values that are not the usual ones."""
    role: str
    """If all its fields are for one role."""

    @property
    def is_open(self) -> bool:
        return any(field.errors for field in self.fields)


def fold_of(rule: Field[Any]) -> str:
    return rule.fold or (Fold.RARE if rule.rare else "")


def folds_of(fields: Iterable[BoundField], record: Record) -> list[Folded]:
    """The usual ones in their order, and a ruleset's own before them. In each, the rare fields come last."""
    by_title: dict[str, list[BoundField]] = {}
    for field in sorted(fields, key=lambda each: record.fields[each.name].rare):
        if title := fold_of(record.fields[field.name]):
            by_title.setdefault(title, []).append(field)
    titles = [*(each for each in by_title if each not in list(Fold)), *(each for each in Fold if each in by_title)]
    return [_folded(title, by_title[title], record) for title in titles]


def _folded(title: str, fields: list[BoundField], record: Record) -> Folded:
    rules = [record.fields[field.name] for field in fields]
    holds = " · ".join(labelled(rule, record[rule.name]) for rule in rules if record[rule.name] != rule.default)
    roles = {rule.role for rule in rules}
    name = fields[0].form.add_prefix(f"fold-{slugify(title, allow_unicode=True)}")
    return Folded(f"id_{name}", title, fields, holds, roles.pop() if len(roles) == 1 else "")


def scores_of(record: type[Record]) -> list[str]:
    """Numbers of one range that are declared together, as Strength to Charisma are. They share a row."""

    def shape(rule: Field[Any]) -> object:
        return (rule.default, rule.low, rule.high) if isinstance(rule, Number) and not fold_of(rule) else rule

    runs = ([rule.name for rule in run] for _, run in groupby(record.fields.values(), shape))
    return [name for run in runs if len(run) >= FEWEST_SCORES for name in run]
