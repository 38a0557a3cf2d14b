"""One result of a roll, as one viewer is shown it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

from ..log.entries import Body, DeclaredAdjustment
from ..log.sight import Sight
from ..play.running.blows import CONCENTRATION
from ..rules.creature import Note
from ..rules.damage import DAMAGE, Damage
from ..rules.dice.throwing import Face
from ..rules.dice.wording import in_words
from ..rules.further import UNAFFECTED
from ..rules.resolve import Result
from ..rules.terms import Outcome, Rolled
from ..rules.wording import words
from .avatars import Avatar, avatar_on

Fortune: TypeAlias = Literal["", "good", "great", "bad"]
"""What a result is for the party, which gives it its colour."""


@dataclass(frozen=True, slots=True)
class Line:
    """A term, in words."""

    text: str
    faces: tuple[Face, ...] = ()
    note: str = ""
    counted: bool = True
    tint: str = ""


@dataclass(frozen=True, slots=True)
class Row:
    target: str = ""
    verdict: str = ""
    word: str = ""
    saving: str = ""
    natural: tuple[Line, ...] = ()
    total: int | None = None
    against: str = ""
    terms: tuple[Line, ...] = ()
    damage: int | None = None
    damage_type: str = ""
    damage_faces: tuple[Face, ...] = ()
    damage_terms: tuple[Line, ...] = ()
    resisted: tuple[Line, ...] = ()
    notes: tuple[str, ...] = ()
    target_key: str = ""
    halved: bool = False
    tint: str = ""
    """For an outcome with a tone and no verdict."""
    name: str = ""
    """Of one attack in a Multiattack, or of what called for a further save."""
    further: bool = False
    """The row above set it off."""
    waiting: bool = False
    helps: bool = False
    avatar: Avatar | None = None
    """The target's."""
    fortune: Fortune = ""

    @property
    def has_dice(self) -> bool:
        return bool(self.damage_faces) or any(line.faces for line in (*self.natural, *self.terms))

    @property
    def printed(self) -> Iterator[str]:
        yield from (self.name, self.saving, self.against, "halved" if self.halved else "", *self.notes)
        for line in (*self.natural, *self.terms, *self.damage_terms, *self.resisted):
            yield from (line.text, line.note)

    @property
    def look(self) -> str:
        """A failed save is coloured as the hit that it is."""
        if self.waiting or self.helps:
            return "waiting" if self.waiting else "helps"
        return ("hit" if self.verdict == "failure" else "miss") if self.saving else self.verdict or self.tint


def signed(number: int) -> str:
    return f"{number:+}".replace("-", "−")


def noted(sight: Sight, body: Body, notes: Iterable[Note]) -> tuple[str, ...]:
    """Those that this viewer may read, in words."""
    said = []
    for note in sight.notes(body, notes):
        text = words(note.phrase, note.values, note.text, sight.secret_tracks(note.about))
        gap = "" if text.startswith(":") else " "
        said.append(f"{sight.name_on(body, note.about)}{gap}{text}" if note.about else text)
    return tuple(said)


def row_for(sight: Sight, body: Body, result: Result) -> Row:
    outcome, target, actor = result.outcome, result.target, body.report.actor
    word, tints = outcome.word, sight.scene.rules.tints
    if result.saving:
        word = "Waiting" if result.waiting else "Saved" if outcome.lands else "Failed"
    helps = bool(result.healing) or (outcome == Outcome("hit") and not result.roll and not result.damage)
    if helps or outcome == UNAFFECTED:
        word, outcome = "" if helps else "Unaffected", replace(outcome, reason="")
    row = Row(
        target=sight.name_on(body, target) if target else "",
        verdict=outcome.verdict,
        tint=tints.get(outcome.tone, ""),
        word=word,
        saving=result.saving,
        name=_name(sight, body, result),
        waiting=result.waiting,
        helps=helps,
        notes=noted(sight, body, result.notes),
        target_key="" if sight.hides(body, target) else target,
        avatar=avatar_on(sight, body, target),
        fortune=_fortune(body, result, helps),
    )
    sees_dice = sight.sees_dice_of(target if result.saving else actor)
    if result.roll and sees_dice:
        natural = tuple(
            Line(term.label, term.faces, _note(term), tint=tints.get(term.key or term.label, ""))
            for term in result.roll.natural
        )
        terms = tuple(_line(term) for term in result.roll.terms if sight.viewer.is_gm or not term.secret)
        terms += tuple(Line(_note(term)) for term in result.roll.natural if term.note)
        row = replace(row, natural=natural, total=result.roll.total, terms=terms + _defenses(sight, result))
        row = replace(row, against=_against(sight, body, result))
    if outcome.reason and sees_dice:
        row = replace(row, terms=(*row.terms, Line(outcome.reason)))
    if isinstance(body.declared, DeclaredAdjustment) and body.declared.how != "damage" and not result.saving:
        return _as_help(row, body, result)
    if result.healing:
        return _with_damage(sight, row, result.healing, target, sight.sees_dice_of(actor))
    if not result.damage:
        return row
    row = _with_damage(sight, row, result.damage, target, sight.sees_dice_of(actor))
    return replace(row, halved=bool(result.saving) and outcome.lands)


def _as_help(row: Row, body: Body, result: Result) -> Row:
    """Healing or temporary HP that was entered as an amount reads as a spell's does."""
    if row.total is None:
        return row
    is_healing = isinstance(body.declared, DeclaredAdjustment) and body.declared.how == "heal"
    return replace(
        row,
        helps=True,
        fortune="good" if body.cast[result.target].role == "pc" else "",
        total=None,
        natural=(),
        damage=max(0, row.total),
        damage_type="healing" if is_healing else "temporary HP",
        damage_faces=tuple(face for line in row.natural for face in line.faces),
    )


def _fortune(body: Body, result: Result, helps: bool) -> Fortune:
    outcome = result.outcome
    if result.waiting or outcome == UNAFFECTED or not outcome.verdict:
        return ""
    party = {key for key, each in body.cast.items() if each.role == "pc"}
    by_us, at_us = body.report.actor in party, result.target in party
    if helps:
        return "good" if at_us else ""
    if at_us and result.saving:
        return "good" if outcome.lands else "bad"
    if at_us:
        return "bad" if outcome.lands else ""
    if not by_us:
        return ""
    if result.saving:
        return "" if outcome.lands else "good"
    if outcome.lands:
        return "great" if outcome.critical else "good"
    return "" if outcome.verdict == "miss" else "bad"


def _name(sight: Sight, body: Body, result: Result) -> str:
    """The name of an attack could tell what a disguised foe is."""
    actor = body.report.actor
    disguised = sight.hides(body, actor) or sight.alias_on(body, actor)
    return "" if disguised and result.name != CONCENTRATION else result.name


def _note(term: Rolled) -> str:
    """That of dice thrown by themselves is their notation."""
    return in_words(term.note) if term.note and term.note == term.dice else term.note


def _line(term: Rolled) -> Line:
    value = "" if term.value is None else signed(term.value)
    dice = term.dice and in_words(term.dice.lstrip("-"), "aside")
    text = " ".join(filter(None, (term.label, dice, value)))
    return Line(text, term.faces, term.note, term.counted)


def _against(sight: Sight, body: Body, result: Result) -> str:
    if result.defense is None:
        return ""
    if not result.target:
        return f"against {result.defense}" if sight.viewer.is_gm else ""
    if result.saving:
        # A save against an effect, or against a reaction, is against somebody else's difficulty.
        others = bool(result.name) and result.target == body.report.actor and not sight.viewer.is_gm
        known = result.name == CONCENTRATION and sight.knows_numbers(result.target)
        known = known or (result.name != CONCENTRATION and not others and sight.knows_sheet(body.report.actor))
        return f"against {result.defense}" if known else ""
    word = sight.scene.rules.defense_words[body.cast[result.target].role]
    known = sight.knows_defense(result.target) and not sight.hides(body, result.target)
    return f"against {word} {result.defense}" if known else ""


def _defenses(sight: Sight, result: Result) -> tuple[Line, ...]:
    known = sight.knows_defense(result.target)
    return tuple(Line(f"target: {_line(term).text if known else term.label}") for term in result.defense_terms)


def _with_damage(sight: Sight, row: Row, damage: Damage, target: str, sees_dice: bool) -> Row:
    """Those who may not know a foe's resistances see the damage as it was rolled."""
    exact = sight.knows_numbers(target)
    lines: list[Line] = []
    dice = ""
    for term in damage.terms if sees_dice else ():
        value = "" if term.value is None else signed(term.value)
        label = "" if term.label == DAMAGE else term.label
        kind = term.type if len(damage.portions) > 1 else ""
        said = in_words(f"{term.dice}[{kind}]" if kind else term.dice) if term.dice else f"{value} {kind}".strip()
        line = Line(f"{label} {said}".strip(), note=term.note, counted=term.counted)
        if lines and not (label or term.dice or kind) and replace(lines[-1], text=line.text) == line:
            # 2d8+4, as the weapon has it.
            before = lines.pop().text
            text = before.removesuffix(in_words(dice)) + in_words(dice + value) if dice else before + value
            line, dice = replace(line, text=text), dice and dice + value
        else:
            dice = "" if kind else term.dice
        lines.append(line)
    changed = [each for each in damage.portions if each.note and exact]
    return replace(
        row,
        damage=damage.dealt if exact else damage.rolled,
        damage_type=" + ".join(each.type for each in damage.portions if each.type) or "damage",
        damage_faces=tuple(face for term in damage.terms for face in term.faces) if sees_dice else (),
        # One plain number has nothing to explain.
        damage_terms=() if lines == [Line(signed(damage.rolled))] else tuple(lines),
        resisted=tuple(Line(f"{each.rolled} {each.type} becomes {each.dealt}", note=each.note) for each in changed),
    )
