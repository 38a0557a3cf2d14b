"""Changes what was declared on a card. Its rule runs again on the stored faces."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TypeVar

from msgspec.structs import replace

from ...log.entries import (
    Body,
    Change,
    Declared,
    DeclaredAdjustment,
    DeclaredAttack,
    DeclaredCheck,
    DeclaredRoll,
    DeclaredTracks,
    DeclaredUpkeep,
    LogEntry,
)
from ...log.sight import Sight
from ...rules.attack import Options, Weapon
from ...rules.damage_types import as_notation
from ...rules.dice.notation import parse
from ...rules.errors import Refused
from ...rules.terms import Verdict
from ...rules.wording import Phrase
from ..attacks import check_own_blast, differing, possible_targets, worth_listing
from ..command import Context, check_seen
from ..options import check_options
from ..rolling import USUAL, RollSettings, most_secret
from ..running import cast_of
from ..tracks import check_amount
from .command import CardCommand, check_correctable, standing_roll
from .revising import Revision, as_corrected, change, noting, revise

RETARGETED = Phrase("retargeted", "retargeted this from")
ADDED_TARGETS = Phrase("added_targets", "added targets")
ADDED = Phrase("added_option", "added {option}")
CHANGED = Phrase("changed_option", "changed {option}")
TOOK_OFF = Phrase("took_off_option", "took off {option}")
CHANGED_DICE = Phrase("changed_dice", "changed the dice")
CHANGED_DIFFICULTY = Phrase("changed_difficulty", "changed the difficulty")
OVERRULED_VERDICT = Phrase("overruled_verdict", "overruled the verdict")
RESTORED_VERDICT = Phrase("restored_verdict", "let the dice decide")
OVERRULED_DAMAGE = Phrase("overruled_damage", "overruled the damage")
RESTORED_DAMAGE = Phrase("restored_damage", "restored the damage")
TOOK_BACK = Phrase("took_back_reactions", "took back the reactions")
TOOK_BACK_SPREAD = Phrase("took_back_spread", "kept this to its own targets")

T = TypeVar("T")


@dataclass(frozen=True)
class Rulings:
    """The GM's word, whole. Its numbers are places among the card's results as they stood before this fix."""

    verdicts: Mapping[int, Verdict] = field(default_factory=dict)
    damages: Mapping[int, int] = field(default_factory=dict)
    difficulty: int | None = None
    take_back_reactions: bool = False


@dataclass(frozen=True)
class Fix(CardCommand):
    """Whatever is None stays as it is."""

    for_players = True

    targets: tuple[str, ...] | None = None
    """Of those that this viewer sees. Any others stay on the card."""
    options: Options | None = None
    """Only those that it gives are changed."""
    target_options: Mapping[str, Options] = field(default_factory=dict)
    notation: str | None = None
    rulings: Rulings | None = None
    settings: RollSettings = USUAL

    def check_card(self, sight: Sight, head: LogEntry) -> None:
        check_correctable(sight, head)
        if isinstance(standing_roll(head), DeclaredTracks | DeclaredUpkeep):
            raise Refused("This card has no dice to keep. Undo it instead.")
        if isinstance(head.body.declared, DeclaredAdjustment) and not sight.viewer.is_gm:
            raise Refused("Undo it, and type the right amount on your sheet.")
        if self.rulings and not overrules(sight):
            raise Refused("Only the GM can overrule a roll.")
        for options in filter(None, (self.options, *self.target_options.values())):
            check_options(sight, options, as_changes=True)

    def change_card(self, context: Context, head: LogEntry) -> None:
        draft = Draft(context, head.body, standing_roll(head))
        places = draft.retarget(self.targets)
        if self.options:
            draft.set_options(self.options)
        draft.set_target_options(self.target_options)
        if self.notation is not None:
            draft.set_notation(self.notation)
        if self.rulings:
            draft.set_rulings(self.rulings, places)
        if not draft.changes:
            raise Refused("Nothing has been changed.")
        check_seen(context.sight, (key for key in cast_of(context.scene, draft.declared) if key not in head.body.cast))
        body = as_corrected(context, head, draft.body, draft.declared, self.settings)
        revise(context, Revision(head, noting(body, *draft.changes)))


def overrules(sight: Sight) -> bool:
    return sight.viewer.is_gm


def weapon_on(sight: Sight, declared: Declared) -> Weapon | None:
    return sight.scene.rules.weapon.salvage(declared.stats)[0] if isinstance(declared, DeclaredAttack) else None


def target_choices(sight: Sight, body: Body, declared: DeclaredAttack | DeclaredAdjustment) -> list[str]:
    """Those at the table, and the card's own targets that have left it."""
    keys = worth_listing(possible_targets(sight, body.report.actor, weapon_on(sight, declared)), declared.targets)
    left = (key for key in declared.targets if key in sight.scene.members and not sight.scene.is_present(key))
    return keys + [key for key in left if not sight.hides(body, key)]


def takes_several(sight: Sight, body: Body, declared: Declared) -> bool:
    weapon = weapon_on(sight, declared)
    return weapon is None or weapon.covers_area or not body.report.shared


class Draft:
    """A card's declaration as it is being changed, and a line of history for each change."""

    def __init__(self, context: Context, body: Body, declared: Declared) -> None:
        self.context, self.body, self.declared = context, body, declared
        self.changes: list[Change] = []

    def retarget(self, chosen: tuple[str, ...] | None) -> dict[int, int]:
        """Returns where each of the card's results now stands. That of a target taken off an area is gone."""
        declared, report, sight = self.declared, self.body.report, self.context.sight
        unmoved = {place: place for place in range(len(report.results))}
        if chosen is None or not isinstance(declared, DeclaredAttack | DeclaredAdjustment):
            return unmoved
        choices = target_choices(sight, self.body, declared)
        if set(chosen) == set(declared.targets) & set(choices):
            return unmoved
        several = takes_several(sight, self.body, declared)
        kept = [key for key in declared.targets if key in chosen or (several and key not in choices)]
        targets = tuple(dict.fromkeys((*kept, *chosen)))
        if not targets:
            raise Refused("Choose at least one target.")
        same_target = _same_target(self.body, targets)
        # Among several, the GM's rulings stay with their own targets. A lone target's pass to its successor.
        places = same_target if several and max(len(targets), len(report.results)) > 1 else unmoved
        self.declared = replace(declared, targets=targets)
        if isinstance(self.declared, DeclaredAttack):
            self.declared = self._moved(self.declared, places, same_target)
        dropped = tuple(key for key in declared.targets if key not in targets)
        unseen = all(map(self._is_hidden, set(targets) ^ set(declared.targets)))
        self.changes.append(change(self.context, RETARGETED if dropped else ADDED_TARGETS, dropped, unseen))
        return places

    def _moved(self, declared: DeclaredAttack, places: dict[int, int], same_target: dict[int, int]) -> DeclaredAttack:
        """The GM's rulings go with their result. One target's reaction never passes to another."""
        rules = self.context.scene.rules
        check_own_blast(declared.actor, rules.weapon.salvage(declared.stats)[0], declared.targets)
        own = {each.key for each in rules.reactions if each.to == "own_roll"}
        reactions = [(key, 0 if key in own else same_target.get(place)) for key, place in declared.reactions]
        answers = [
            (each, (places if each.who == declared.actor else same_target).get(each.place)) for each in declared.answers
        ]
        return replace(
            declared,
            answers=tuple(replace(each, place=place) for each, place in answers if place is not None),
            reactions=tuple((key, place) for key, place in reactions if place is not None),
            verdicts=_at(places, declared.verdicts),
            damages=_at(places, declared.damages),
        )

    def set_options(self, chosen: Options) -> None:
        if isinstance(self.declared, DeclaredRoll):
            before = type(chosen).read(self.declared.options)
            self._note_options(before, chosen)
            self.declared = replace(self.declared, options=before.but(**chosen.given).as_json())

    def set_target_options(self, chosen: Mapping[str, Options]) -> None:
        for key, options in chosen.items():
            if isinstance(self.declared, DeclaredAttack) and key in self.declared.targets:
                stored = self.declared.target_options
                self._note_options(type(options).read(self.declared.options | stored.get(key, {})), options, key)
                own = differing(options, type(options).read(self.declared.options))
                self.declared = replace(self.declared, target_options=stored | {key: own})

    def _note_options(self, before: Options, chosen: Options, target: str = "") -> None:
        for name, value in chosen.given.items():
            rule = before.fields[name]
            if value != before[name]:
                phrase = TOOK_OFF if not value else CHANGED if before[name] else ADDED
                detail = "" if isinstance(value, bool | tuple) or not value else str(value)
                secret = rule.gm_only or bool(target and self._is_hidden(target))
                self.changes.append(change(self.context, phrase, (), secret, detail, option=rule.label))

    def set_notation(self, notation: str) -> None:
        """A pasted /gmroll makes the card secret."""
        if (
            isinstance(self.declared, DeclaredRoll | DeclaredTracks | DeclaredUpkeep)
            or notation == self.declared.notation
        ):
            return
        if isinstance(self.declared, DeclaredAdjustment):
            check_amount(notation)
        body, secrecy = self.body, most_secret(self.body.secrecy, parse(as_notation(notation or "0")).secrecy)
        self.body = replace(body, secrecy=secrecy, was_public=body.was_public or body.secrecy == "public" != secrecy)
        self.changes.append(change(self.context, CHANGED_DICE, detail=f"from {self.declared.notation or 'none'}"))
        self.declared = replace(self.declared, notation=notation)

    def set_rulings(self, rulings: Rulings, places: dict[int, int]) -> None:
        declared = self.declared
        if not isinstance(declared, DeclaredRoll):
            return
        verdicts = self._overrule(declared.verdicts, rulings.verdicts, places, OVERRULED_VERDICT, RESTORED_VERDICT)
        declared = replace(declared, verdicts=verdicts)
        if isinstance(declared, DeclaredAttack):
            damages = self._overrule(declared.damages, rulings.damages, places, OVERRULED_DAMAGE, RESTORED_DAMAGE)
            declared = replace(declared, damages=damages)
        if isinstance(declared, DeclaredCheck) and rulings.difficulty != declared.difficulty:
            self.changes.append(change(self.context, CHANGED_DIFFICULTY))
            declared = replace(declared, difficulty=rulings.difficulty)
        if rulings.take_back_reactions and (declared.reactions or declared.answers):
            self.changes.append(change(self.context, TOOK_BACK))
            declared = replace(declared, reactions=(), answers=())
        if rulings.take_back_reactions and isinstance(declared, DeclaredAttack) and declared.spread:
            self.changes.append(change(self.context, TOOK_BACK_SPREAD))
            declared = replace(declared, spread=())
        self.declared = declared

    def _overrule(
        self, before: Mapping[int, T], ruled: Mapping[int, T], places: dict[int, int], made: Phrase, lifted: Phrase
    ) -> dict[int, T]:
        fresh = [old for old, new in places.items() if ruled.get(old) != before.get(new)]
        if fresh:
            unseen = len(places) > 1 and all(self._is_hidden(self.body.report.results[old].target) for old in fresh)
            self.changes.append(change(self.context, made if set(fresh) & set(ruled) else lifted, secret=unseen))
        return _at(places, ruled)

    def _is_hidden(self, key: str) -> bool:
        scene = self.context.scene
        return scene.is_hidden(key) if key in scene.members else key in self.body.cast and self.body.cast[key].hidden


def _same_target(body: Body, targets: tuple[str, ...]) -> dict[int, int]:
    """Where each result that keeps its target will stand."""
    aimed = dict(enumerate(result.target for result in body.report.results))
    if body.report.shared:
        return {place: targets.index(key) for place, key in aimed.items() if key in targets}
    return {place: place for place, key in aimed.items() if targets[place % len(targets)] == key}


def _at(places: dict[int, int], by_place: Mapping[int, T]) -> dict[int, T]:
    return {places[place]: each for place, each in by_place.items() if place in places}
