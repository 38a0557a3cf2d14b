"""An item's description as a stat block prints it: no HTML, and Foundry's [[commands]] written out."""

import html
import re
from collections.abc import Sequence
from contextlib import suppress

from combat.rules.errors import RulesError

from .. import values
from ..fifth import PrintedAttack
from ..saves import SHORT
from ..syntax.decoding import one_line
from ..syntax.tree import Node
from . import formulas
from .actor import Actor
from .effects import system

MAX_DESCRIPTION = 30_000
BREAK = re.compile(r"</(?:p|li|div|section|tr|h\d)>|<br ?/?>", re.I)
TAG = re.compile(r"</?[a-z!][^<>]*+>", re.I)
LINK = re.compile(r"[@&](\w{1,20})\[([^\[\]]*+)\](?:\{([^{}]*+)\})?")
COMMAND = re.compile(r"\[\[/?(\w*+)((?:[^\[\]]++|\[[^\[\]]*+\])*+)\]\](?:\{([^{}]*+)\})?")
SETTINGS = ("average", "extended", "lowercase", "capitalize", "uppercase", "long", "short")
UNKNOWN = "(see Foundry)"


class Description:
    def __init__(self, item: Node, actor: Actor, attacks: Sequence[PrintedAttack]) -> None:
        self.item, self.actor, self.attacks = item, actor, attacks
        self.data = system(item)

    def text(self) -> str:
        raw = self.data["description.value"].text[:MAX_DESCRIPTION]
        if raw.startswith('<section class="secret"'):
            # The compendium keeps the rules here. What follows is a shorter line for the players' chat.
            raw = raw.partition("</section>")[0]
        lines = (html.unescape(TAG.sub("", part)) for part in BREAK.split(raw))
        lines = (one_line(COMMAND.sub(self._command, LINK.sub(_link, line))) for line in lines)
        text = "\n".join(filter(None, lines)).replace("Attack:+", "Attack: +").replace(",,", ",")
        return re.sub(r"to hit, (?=\d{1,3} ft)", "to hit, reach ", text)

    def _command(self, found: re.Match[str]) -> str:
        command, label = found[1].lower(), found[3] or ""
        named = dict(word.split("=", 1) for word in found[2].split() if "=" in word)
        words = [word for word in found[2].split() if "=" not in word and word not in SETTINGS]
        with suppress(RulesError):
            if command == "lookup":
                return self._lookup("".join(words[:1]).lower(), named, "lowercase" in found[2]) or label or UNKNOWN
            if label:
                return label
            if command == "attack":
                return self._attack()
            if command in ("damage", "heal", "healing"):
                return self._damage(words, named, "extended" in found[2])
            if command in ("save", "check", "skill"):
                return self._save(words, named, command)
            if command == "item":
                wanted = " ".join(words)
                return self.actor.item_names.get(wanted.rpartition(".")[2], wanted)
            return self._worked(" ".join(words if command in ("r", "roll") else [command, *words]).partition("#")[0])
        return label or UNKNOWN

    def _worked(self, formula: str) -> str:
        return formulas.notation(formula, self.actor.lookup)

    def _activity(self, named: dict[str, str]) -> Node:
        activities = list(self.data["activities"])
        chosen = (each for each in activities if each["_id"].text == named.get("activity"))
        return next(chosen, activities[0] if activities else Node())

    def _dc(self, activity: Node) -> str:
        how = activity["save.dc.calculation"].text
        if how:
            return str(self.actor.spell_dc(how if how in SHORT else self.actor.spell_ability))
        formula = activity["save.dc.formula"].text
        return str(self.actor.total(formula)) if formula else ""

    def _lookup(self, path: str, named: dict[str, str], lowercase: bool) -> str:
        path = path.lstrip("@")
        if path == "name":
            name = self.actor.document["name"].text
            return name.lower() if lowercase else name
        if path == "item.name":
            return self.item["name"].text
        if "activity" not in named:
            return self.actor.data[path].text or str(self.actor.lookup(path))
        activity = self._activity(named)
        if path.startswith("save.dc"):
            return self._dc(activity)
        return activity[path].text or self.data[path].text

    def _attack(self) -> str:
        if not (attack := next((each for each in self.attacks if each.to_hit), None)):
            return UNKNOWN
        reach = f"reach {attack.reach} ft"
        distance = f"range {attack.range}" + (f"/{attack.long_range} ft" if attack.long_range else " ft")
        way, span = ("Ranged", distance) if attack.kind.startswith("ranged") else ("Melee", reach)
        if attack.range and way == "Melee":
            way, span = "Melee or Ranged", f"{reach}. or {distance}"
        return f"{way} Attack Roll: {'' if attack.to_hit.startswith('-') else '+'}{attack.to_hit}, {span}"

    def _damage(self, words: list[str], named: dict[str, str], extended: bool) -> str:
        formula = named.get("formula") or " ".join(word for word in words if not word.isalpha())
        if formula:
            kind = named.get("type") or next((word for word in words if word.isalpha()), "")
            parts = [(self._worked(formula), kind)]
        else:
            wanted = self._activity(named)["type"].text if "activity" in named else ""
            found = (each for each in self.attacks if wanted in ("", "save" if each.save else "attack"))
            fitting = next((each.damage for each in found), "")
            parts = re.findall(r"\+?([^\[\]]++)(?:\[([^\[\]]*+)\])?", fitting)
        printed = " damage plus ".join(f"{_with_average(dice)} {kind.capitalize()}".strip() for dice, kind in parts)
        return f"Hit: {printed} damage" if extended and printed else printed or UNKNOWN

    def _save(self, words: list[str], named: dict[str, str], command: str) -> str:
        activity = self._activity(named)
        dc = named.get("dc") or next((word for word in words if word.isdigit()), "")
        what = named.get("skill") or named.get("ability") or next((word for word in words if word.isalpha()), "")
        if command == "save" and not what:
            what, dc = next(iter(activity["save.ability"].words), ""), self._dc(activity)
        named_save = SHORT.get(what.lower(), what).capitalize()
        ending = f" {'saving throw' if command == 'save' else 'check'}" if named.get("format") == "long" else ""
        return (f"DC {self._worked(dc)} " if dc else "") + named_save + ending


def _with_average(dice: str) -> str:
    spaced = re.sub(r" ?([-+]) ?", r" \1 ", dice.strip())
    return f"{values.average(dice)} ({spaced})" if "d" in dice else spaced


def _link(found: re.Match[str]) -> str:
    if found[3] or found[1].lower() != "reference":
        return found[3] or ""
    return "".join(found[2].split()[:1]).rpartition("=")[2]
