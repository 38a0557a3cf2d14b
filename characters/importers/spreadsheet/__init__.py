"""Spreadsheets: a row for each creature, under headings that are matched or mapped."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from statistics import median

from combat.rules.fields import Choice, Flags, Number, OptionalNumber, Words, quoted
from combat.rules.ruleset import Ruleset
from combat.rules.shared.d20 import bonus_by_level, modifier

from .. import daggerheart, damage_types, fifth, values
from ..drafts import Draft, Reading, Unreadable, skipping
from ..saves import SHORT, read_saves
from . import attacks, columns, roles, weapons
from .cells import Spreadsheet, from_text, from_workbook
from .columns import Unmapped

__all__ = ["Spreadsheet", "Unmapped", "from_text", "from_workbook", "read"]

TOTALS = ("total", "totals", "sum", "average", "grand total", "subtotal")
ABILITIES = (*SHORT.values(), "knowledge", "perception")
SAVES = {f"{name}_save": name for name in SHORT.values()}


def read(spreadsheet: Spreadsheet, ruleset: Ruleset, chosen: Mapping[str, str]) -> Reading:
    targets = columns.match(spreadsheet.headings, ruleset, chosen, spreadsheet.rows)
    if lists_weapons := weapons.recognises(spreadsheet.headings, targets):
        targets = weapons.with_own_columns(spreadsheet.headings, targets)
    else:
        columns.check(spreadsheet.headings, targets, ruleset)
    reading = Reading("a spreadsheet", remarks=list(spreadsheet.remarks))
    if unused := [
        heading[:40] for heading, target in zip(spreadsheet.headings, targets, strict=True) if heading and not target
    ]:
        reading.remarks.append(f"Columns not used: {', '.join(unused)}.")
    if lists_weapons:
        weapons.read(spreadsheet, targets, ruleset, reading)
        return reading
    if ruleset.key == daggerheart.KEY and not {"thresholds", "major"} & set(targets):
        reading.remarks.append("No column gives thresholds, so every hit marks 1 HP.")
    if ruleset.key == "psr":
        reading.remarks.append(fifth.PSR_MAPPING)
    rows = Rows(spreadsheet, targets, ruleset)
    passed: list[str] = []
    last: Draft | None = None
    for number, row in spreadsheet.rows:
        cells = {key: text for key, text in zip(targets, row, strict=False) if key and not values.is_blank(text)}
        name = row[rows.name_at] if rows.name_at < len(row) else ""
        if _is_no_creature(row, name, spreadsheet.headings):
            passed.append(str(number))
            continue
        with reading.record(f"Row {number}" + (f" ({name[:60]})" if name else "")):
            previous, last = last, None
            rows.check_width(row)
            if previous and _continues(previous, name, cells):
                rows.add_attacks(previous, cells, number)
                last = previous
            else:
                last = rows.draft(name, cells, number, row)
                if previous and _same_creature(previous, last):
                    previous.attacks += last.attacks
                    previous.notes += last.notes
                    last = previous
                else:
                    reading.drafts.append(last)
    if passed:
        reading.remarks.append(f"Passed over as titles, totals or notes: row {', '.join(passed[:50])}.")
    return reading


def _is_no_creature(row: list[str], name: str, headings: list[str]) -> bool:
    filled = [cell for cell in row if cell]
    if len(filled) == 1:
        return True
    repeated = [cell.lower() for cell in filled] == [heading.lower() for heading in headings if heading]
    return repeated or (filled[0].lower().rstrip(":") in TOTALS and name in ("", filled[0])) or filled[0][:2] == "# "


def _continues(previous: Draft, name: str, cells: dict[str, str]) -> bool:
    """A further attack, on a row of its own."""
    return name in ("", previous.name) and all(key == "name" or key.startswith("attack") for key in cells)


def _same_creature(one: Draft, other: Draft) -> bool:
    different = other.attacks and other.attacks[0].name not in {attack.name for attack in one.attacks[-50:]}
    return bool((one.name, one.role, one.sheet) == (other.name, other.role, other.sheet) and different)


class Rows:
    """Reads rows in the light of the whole table."""

    def __init__(self, spreadsheet: Spreadsheet, targets: list[str], ruleset: Ruleset) -> None:
        self.spreadsheet, self.ruleset, self.fields = spreadsheet, ruleset, ruleset.sheet.fields
        self.headings = dict(zip(targets, spreadsheet.headings, strict=True))
        self.name_at = targets.index("name")
        widths = Counter(len(row) for _, row in spreadsheet.rows)
        self.width = max(widths, key=lambda width: (widths[width], width == len(targets)), default=0)
        self.targets, self.squeezed = targets, [columns.squeezed(heading) for heading in spreadsheet.headings]
        self.scale = self._scale(targets)

    def _scale(self, targets: list[str]) -> str:
        """Whether the abilities are "scores" or "modifiers", if that is not the kind that this ruleset uses."""
        places = [at for at, target in enumerate(targets) if target in ABILITIES]
        cells = (row[at] for _, row in self.spreadsheet.rows for at in places if at < len(row))
        found = [number[0] for cell in cells if (number := re.match(r"[-+]?\d{1,3}", cell))]
        if not found or self.ruleset.key == daggerheart.KEY:
            return ""
        signed = any(text[0] in "+-0" for text in found) or all(
            "mod" in self.spreadsheet.headings[at].lower() for at in places
        )
        middle = median(map(int, found))
        if self.fields["strength"].default:
            return "modifiers" if signed and middle <= 5 else ""
        return "scores" if middle >= 8 and not signed else ""

    def check_width(self, row: list[str]) -> None:
        wanted = len(self.spreadsheet.headings)
        if self.spreadsheet.ragged and len(row) > wanted and (any(row[wanted:]) or self._is_shifted(row)):
            raise Unreadable(
                f"It has {len(row)} cells under {wanted} headings. Put quotation marks round a cell with a comma in it."
            )

    def _is_shifted(self, row: list[str]) -> bool:
        """Empty cells past the last heading are harmless, unless a stray comma has put a word where a figure goes."""
        if len(row) == self.width and len(self.spreadsheet.rows) > 1:
            return False
        for target, cell in zip(self.targets, row, strict=False):
            numeric = isinstance(self.fields.get(target), Number | OptionalNumber)
            is_word = not values.is_blank(cell) and not re.search(r"\d", cell)
            if is_word and (numeric or target.endswith(("challenge", ".damage", ".attack_bonus"))):
                return True
        return False

    def draft(self, name: str, cells: dict[str, str], number: int, row: list[str]) -> Draft:
        if not name:
            raise Unreadable("It has no name.")
        notes: list[str] = []
        by_heading = dict.fromkeys(self.squeezed, "")
        by_heading |= {key: text for key, text in zip(self.squeezed, row, strict=False) if not values.is_blank(text)}
        role = roles.role(cells.get("role", ""), "challenge" in cells, by_heading, notes)
        draft, width, wanted = Draft(name, role, notes=notes), len(row), len(self.targets)
        if self.spreadsheet.ragged and width != self.width and (width < self.width <= wanted or width > wanted):
            notes.append(f"Row {number} has {width} cells where most have {self.width}: check that none is shifted.")
        for key in ("defense", "max_hp"):
            if key not in cells:
                raise Unreadable(f"{self.headings[key] or key} is empty.")
            draft.workings[key] = f"From the column {quoted(self.headings[key])}"
        draft.sheet = {
            "defense": values.whole(cells["defense"], self.headings["defense"]),
            "max_hp": values.hit_points(cells["max_hp"], notes),
        }
        if "thresholds" in self.headings:
            draft.sheet |= daggerheart.thresholds(cells.get("thresholds", ""), notes)
        self._challenge(draft, cells.get("challenge", ""))
        apart = ("saves", *SAVES) if "save_bonus" in self.fields else ()
        for key, text in cells.items():
            if key in self.fields and key not in ("defense", "max_hp", *apart):
                self._field(draft, key, text)
        if any(key in self.headings for key in apart):
            self._saves(draft, cells)
        self.add_attacks(draft, cells, number)
        features = sorted(key for key in cells if key.startswith("feature") and key.endswith(".name"))
        daggerheart.apply_features(draft, [(cells[key], cells.get(key[:-4] + "text", "")) for key in features])
        return draft

    def _challenge(self, draft: Draft, text: str) -> None:
        if self.ruleset.key == daggerheart.KEY:
            draft.challenge = f"Tier {text}" if re.fullmatch("[1-4]", text) else ""
        elif (rating := values.challenge(text, draft.notes)) is not None:
            draft.challenge = f"CR {rating}"
            if "level" in self.fields:
                draft.sheet |= fifth.kept(self.ruleset.sheet, fifth.levelled(self.ruleset, fifth.level_of(rating)))

    def _saves(self, draft: Draft, cells: dict[str, str]) -> None:
        """From one column that lists them, or a column for each."""
        saves, sheet = read_saves(cells.get("saves", ""), draft.notes), draft.sheet
        for key, ability in SAVES.items():
            text = cells.get(key, "no")
            if re.search(r"\d", text) or text.lower() not in attacks.TOGGLES:
                saves.printed[ability] = values.whole(text, self.headings[key])
            elif attacks.TOGGLES[text.lower()]:
                saves.proficient.append(ability)
        saves.bonus = sheet.get("save_bonus") or None
        sheet |= saves.sheet_fields(sheet, sheet.get("proficiency_bonus", bonus_by_level(sheet.get("level", 1))))

    def _field(self, draft: Draft, key: str, text: str) -> None:
        """A number that cannot be read breaks the row. A word that the ruleset lacks is only noted."""
        rule, notes = self.fields[key], draft.notes
        if isinstance(rule, Number | OptionalNumber):
            number = values.whole(text, self.headings[key])
            if key in ABILITIES and self.scale:
                number = modifier(number) if self.scale == "scores" else 10 + 2 * number
                notes.append(f"The abilities look like {self.scale}, and were converted.")
            draft.sheet[key] = number
        elif isinstance(rule, Flags):
            draft.sheet[key] = attacks.known_flags(rule, text, notes)
        elif isinstance(rule, Words) and self.ruleset.key == daggerheart.KEY:
            draft.sheet[key] = daggerheart.damage_types(f"{key} to", text, notes)
        elif isinstance(rule, Words):
            kinds = damage_types.always_applying(f"{key} to", text, notes, keep_unknown=True)
            draft.sheet[key] = [fifth.translated(kind, self.ruleset) for kind in kinds]
        else:
            with skipping(f"the column {quoted(self.headings[key])}", notes):
                words = fifth.translated(text.lower(), self.ruleset) if isinstance(rule, Choice) else text
                draft.sheet[key] = rule.write(rule.read(attacks.cell_value(rule, words)))

    def add_attacks(self, draft: Draft, cells: dict[str, str], number: int) -> None:
        grouped: dict[int, dict[str, str]] = defaultdict(dict)
        for key, text in cells.items():
            if found := re.fullmatch(r"attack(\d+)\.(\w+)", key):
                grouped[int(found[1])][found[2]] = text
        for place, group in sorted(grouped.items()):
            with skipping(f"attack {place} in row {number}", draft.notes):
                draft.attacks += attacks.from_cells(f"Attack {place}", group, draft, self.ruleset)
        if "actions" in cells:
            with skipping(f"the actions in row {number}", draft.notes):
                draft.attacks += attacks.from_prose(cells["actions"], draft, self.ruleset)
