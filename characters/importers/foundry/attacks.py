"""An item's attacks: its `damage.parts` before system 4.0, and its activities since."""

import re
from dataclasses import dataclass, field

from combat.rules.expression import has_dice
from combat.rules.fields import quoted
from combat.rules.registry import find_ruleset

from .. import base_weapons, fifth, values
from ..damage_types import DAMAGE_TYPES, usual_name
from ..drafts import Unreadable
from ..fifth import PrintedAttack
from ..saves import SHORT
from ..syntax.tree import Node
from . import effects, formulas
from .actor import Actor, category
from .effects import Changed

KINDS = {"mwak": "melee", "rwak": "ranged", "msak": "melee_spell", "rsak": "ranged_spell"}
TRAITS = {"fin": "finesse", "lgt": "light", "thr": "thrown", "two": "two_handed", "hvy": "heavy", "rch": "reach"}
NEXT_DIE = {4: 6, 6: 8, 8: 10, 10: 12, 12: 20}
FEET = {"m": 10 / 3, "mi": 5280}


@dataclass
class Use:
    """One way to use an item, in terms common to every version."""

    action: str
    """One of KINDS, "save" or "damage"."""
    parts: list[tuple[str, str]]
    name: str = ""
    versatile: str = ""
    ability: str = ""
    bonus: str = ""
    flat: bool = False
    save: str = ""
    save_dc: int | None = None
    resolution: str = "attack"
    range: Node = field(default_factory=Node)


class Item:
    def __init__(self, document: Node, actor: Actor) -> None:
        self.actor, self.notes = actor, actor.notes
        self.name, self.type = document["name"].text, document["type"].text.lower()
        self.changed = Changed(document, effects.on_item(document), actor.notes)
        self.data = self.changed.data
        self.category = category(self.data, "weaponType") if self.type == "weapon" else ""
        self.properties = self.changed.words("properties")
        magic = self.changed.number("magicalBonus", actor.total(self.data["magicalBonus"].text), actor.total)
        self.magic = magic if effects.is_attuned(document) else 0
        self.cantrip_steps = (actor.caster_level + 1) // 6 if self.type == "spell" and not self._level else 0
        for change in self.changed.of("name"):
            self.name = change.value.replace("{}", self.name) if change.mode == "override" else self.name + change.value
        if any(key.startswith(("damage", "attack", "activities", "ability")) for key in self.changed.changes):
            self.notes.append(f"{self.name}: of its enchantment, only a magical bonus is applied.")

    @property
    def _level(self) -> int:
        return self.data["level"].number()

    def attacks(self) -> list[PrintedAttack]:
        uses = self._activities() if "activities" in self.data else self._older()
        if self.name.lower() != "magic missile":
            uses = [use for use in uses if use.action != "damage"]
        found: dict[tuple[str, int | None], PrintedAttack] = {}
        for use in uses:
            if not use.parts and (use.action not in KINDS or self.type == "spell"):
                continue
            attack = self._attack(use)
            first = found.setdefault((use.action, use.save_dc), attack)
            if first.damage != attack.damage:
                self.notes.append(f"{self.name}: not imported: {use.name or 'another use'}, for {attack.damage}.")
            elif first is attack and len(found) > 1:
                attack.name += " (save)" if use.action == "save" else f" ({attack.kind.partition('_')[0]})"
        return list(found.values())

    def _older(self) -> list[Use]:
        data, action = self.data, self.data["actionType"].text
        listed = ([each.text for each in part] for part in data["damage.parts"])
        parts = [(part[0], "".join(part[1:2])) for part in listed if part and part[0] and "heal" not in part[-1]]
        parts = [part for part in parts if part[1] != "temphp"]
        if parts and self.type == "weapon" and not parts[0][1] and "[" not in parts[0][0]:
            parts[0] = (parts[0][0], self._missing_type())
        if parts and self.cantrip_steps and data["scaling.mode"].text == "cantrip" and self._rolls == 1:
            more = [data["scaling.formula"].text or parts[0][0]] * self.cantrip_steps
            parts[0] = (" + ".join([parts[0][0], *more]), parts[0][1])
        use = Use(action if action in (*KINDS, "save") else "damage", parts, range=data["range"])
        use.ability, use.flat = data["ability"].text, data["attack.flat"].flag
        use.bonus = data["attack.bonus"].text or data["attackBonus"].text
        use.versatile = data["damage.versatile"].text if self.type == "weapon" else ""
        if use.versatile and "ver" not in self.properties and not self.actor.is_npc:
            use.versatile = ""
        if data["formula"].given and action in KINDS:
            self.notes.append(f"{self.name}: not rolled: its other formula, {data['formula'].text}.")
        if action == "save" and parts:
            scaling = data["save.scaling"].text
            ability = scaling if scaling in SHORT else use.ability or self.actor.spell_ability
            use.save = data["save.ability"].text
            use.save_dc = data["save.dc"].number(None) if scaling == "flat" else self.actor.spell_dc(ability)
            level = self._level if self.type == "spell" else 1
            use.resolution = fifth.save_result(level, data["description.value"].text, self.name, self.notes)
        elif action in KINDS and data["save.ability"].given and len(parts) > 1:
            self.notes.append(f"{self.name}: it also calls for a save. Check that all its damage comes with the hit.")
        return [use]

    def _activities(self) -> list[Use]:
        uses = []
        for activity in sorted(self.data["activities"], key=lambda each: each["sort"].number()):
            kind = activity["type"].text
            if kind not in ("attack", "save", "damage"):
                continue
            use = Use(kind, [self._part(each) for each in activity["damage.parts"]], activity["name"].text)
            use.range = (
                activity["range"] if activity["range.override"].flag else self.data["range"] or activity["range"]
            )
            if kind == "attack":
                self._attack_activity(use, activity)
            use.parts = [part for part in use.parts if part[0]]
            if kind == "save" and use.parts:
                how = activity["save.dc.calculation"].text
                use.save = next(iter(activity["save.ability"].words), "")
                use.save_dc = (
                    self.actor.spell_dc(how if how in SHORT else self._spell_ability)
                    if how
                    else self.actor.total(activity["save.dc.formula"].text)
                )
                use.resolution = self._on_save(activity["damage.onSave"].text.lower())
            uses.append(use)
        return uses

    def _on_save(self, dealt: str) -> str:
        if dealt == "full":
            self.notes.append(f"{self.name}: a save does not lessen its damage, so none is rolled.")
            return "automatic"
        if dealt not in ("", "half", "none"):
            self.notes.append(f"{self.name}: the damage on a save, {quoted(dealt)}, is not understood. Guessed: half.")
        return "save_none" if dealt == "none" else "save_half"

    @property
    def _base_item(self) -> str:
        return (self.data["type.baseItem"] if "type" in self.data else self.data["baseItem"]).text.lower()

    def _missing_type(self) -> str:
        """For a weapon whose own dice have no damage type."""
        rules = find_ruleset(fifth.RULESETS[0])
        base = base_weapons.find(self._base_item, rules) or base_weapons.find(self.name, rules)
        kind = next((each for each in DAMAGE_TYPES if each in base.get("damage", "")), "")
        outcome = f"Its base weapon's is used: {kind}" if kind else "Nothing resists it"
        self.notes.append(f"{self.name}: the file gives its damage no type. {outcome}.")
        return kind

    def _attack_activity(self, use: Use, activity: Node) -> None:
        attack = activity["attack"]
        far = self.category.endswith("r") or (self.type == "spell" and self.data["range.units"].text != "touch")
        ranged = attack["type.value"].text == "ranged" or (far and not attack["type.value"].given)
        spell = (attack["type.classification"].text or self.type) == "spell"
        use.action = ("r" if ranged else "m") + ("sak" if spell else "wak")
        use.ability, use.bonus, use.flat = attack["ability"].text, attack["bonus"].text, attack["flat"].flag
        if not use.ability and self.actor.is_npc and not spell and not self.category.startswith(("simple", "martial")):
            use.ability = max(("str", "dex"), key=self.actor.mod)
        included = activity["damage.includeBase"]
        base, kind = self._part(self.data["damage.base"]) if self.type == "weapon" else ("", "")
        if not base or (included.given and not included.flag):
            return
        rolled = re.search(r"d\d|@scale", base, re.I) and not (spell and self.category == "natural")
        added = " + @mod" if rolled and "@mod" not in base else ""
        use.parts.insert(0, (base + added, kind or ("" if "[" in base else self._missing_type())))
        if "ver" in self.properties:
            two, one = self.data["damage.versatile"], self.data["damage.base"]
            sides = two["denomination"].number() or NEXT_DIE.get(one["denomination"].number())
            dice = f"{two['number'].number() or one['number'].number(1)}d{sides} + {two['bonus'].text or 0}"
            use.versatile = (two["custom.formula"].text if two["custom.enabled"].flag else "") or (
                dice if sides else ""
            )
            use.versatile += " + @mod" if use.versatile and "@mod" not in use.versatile else ""

    def _part(self, part: Node) -> tuple[str, str]:
        kinds = part["types"].words
        if len(kinds) > 1:
            self.notes.append(f"{self.name}: of the damage types on offer, {kinds[0]} is used.")
        steps = self.cantrip_steps if part["scaling.mode"].text == "whole" and self._rolls == 1 else 0
        more = steps * part["scaling.number"].number(1)
        if part["custom.enabled"].flag:
            formula = part["custom.formula"].text
            pieces = [re.sub(r"^\d{1,3}(?=d)", lambda count: str(int(count[0]) + more), formula)]
        else:
            sides = part["denomination"].number()
            pieces = [f"{part['number'].number(1) + more}d{sides}" if sides else "", part["bonus"].text]
        pieces += [part["scaling.formula"].text] * steps
        return " + ".join(filter(None, pieces)), "".join(kinds[:1])

    @property
    def _rolls(self) -> int:
        return fifth.beams(self.name, self.actor.caster_level) if self.type == "spell" else 1

    @property
    def _spell_ability(self) -> str:
        own = self.data["ability"].text
        owner = self.data["sourceClass"].text or self.data["sourceItem"].text.rpartition(":")[2]
        classes = (effects.system(each) for each in self.actor.classes if owner and Actor.key(each) == owner)
        return own or next((each["spellcasting.ability"].text for each in classes), "") or self.actor.spell_ability

    def _ability(self, use: Use) -> str:
        if use.ability in (*SHORT, "none"):
            return use.ability
        if use.ability == "spellcasting" or self.type == "spell" or use.action.endswith("sak"):
            return self._spell_ability
        if "fin" in self.properties:
            return max(("str", "dex"), key=self.actor.mod)
        if self.category.startswith(("simple", "martial")):
            return "dex" if self.category.endswith("r") else "str"
        return "dex" if use.action == "rwak" else "str"

    @property
    def _proficient(self) -> bool:
        if self.type != "weapon":
            return True
        if self.data["proficient"].given:
            return self.data["proficient"].flag
        known = set(self.actor.sheet.words("traits.weaponProf.value"))
        return self.actor.is_npc or self.category == "natural" or bool({self.category[:3], self._base_item} & known)

    def _attack(self, use: Use) -> PrintedAttack:
        actor, ability = self.actor, self._ability(use)

        def worked(formula: str) -> str:
            own = {"mod": actor.mod(ability), "item.level": self.data["level"].text or 0, "scaling": 1}
            return formulas.notation(formula, lambda name: own[name] if name in own else actor.lookup(name))

        parts = [(worked(formula), usual_name(kind)) for formula, kind in use.parts]
        for odd in sorted({kind for _, kind in parts} - {"", *DAMAGE_TYPES}):
            self.notes.append(f"{self.name}: check its damage type, {quoted(odd)}, which is not one of the usual ones.")
        if not parts:
            self.notes.append(f"{self.name}: a hit deals no damage by itself, so it rolls 0.")
        kind = parts[0][1] if parts else ""
        extras = [str(self.magic), worked(actor.sheet.formula(f"bonuses.{use.action}.damage"))] if parts else []
        added = [(extra, kind) for extra in extras if extra]
        attack = PrintedAttack(self.name, _merged([*parts, *added]) or "0", kind=KINDS.get(use.action, "melee_spell"))
        if use.versatile and parts:
            attack.two_handed = _merged([(worked(use.versatile), kind), *parts[1:], *added])
        attack.rolls, attack.magic, attack.proficient = self._rolls, self.magic, self._proficient
        attack.traits = tuple(TRAITS[each] for each in self.properties if each in TRAITS)
        self._set_range(attack, use)
        if use.action == "damage":
            attack.resolution = "automatic"
        elif use.action == "save":
            if use.save not in SHORT:
                raise Unreadable("it does not say which save is made.")
            attack.resolution, attack.save, attack.save_dc = use.resolution, SHORT[use.save], use.save_dc
        else:
            terms = [
                (SHORT.get(ability, "").capitalize(), str(actor.mod(ability))),
                ("Proficiency", str(actor.proficiency if attack.proficient else 0)),
                ("Magic", str(self.magic)),
                ("Effects", worked(actor.sheet.formula(f"bonuses.{use.action}.attack"))),
            ]
            terms = [*([] if use.flat else terms), ("Its own bonus", worked(use.bonus))]
            attack.to_hit = values.damage((amount, "") for _, amount in terms) or "0"
            attack.working = values.explained(terms)
        return attack

    def _set_range(self, attack: PrintedAttack, use: Use) -> None:
        scale = FEET.get(use.range["units"].text, 1)
        near, far, reach = (
            round(float(text) * scale) if re.fullmatch(r"\d{1,5}(\.\d+)?", text) else 0
            for text in (use.range[name].text for name in ("value", "long", "reach"))
        )
        if attack.kind.startswith("ranged") or "thrown" in attack.traits or far:
            attack.range, attack.long_range, near = near, far, 0
        if attack.range and attack.kind == "melee" and "thrown" not in attack.traits:
            attack.traits += ("thrown",)
        attack.reach = reach or max(near, 10 if "reach" in attack.traits else 5)


def _merged(parts: list[tuple[str, str]]) -> str:
    """A cantrip's "1d10 + 1d10" is shown as "2d10"."""

    def merge(found: re.Match[str]) -> str:
        counts = re.findall(r"(\d+)d", found[0])
        return f"{sum(map(int, counts))}d{found[1]}"

    for formula, _ in parts:
        if not has_dice(values.read_dice(formula)) and re.search("[a-z]", re.sub(r"\[.*?\]", "", formula), re.I):
            raise Unreadable(f"the formula “{formula[:40]}” cannot be worked out.")
    return re.sub(r"^\d+d(\d+)(?:\+\d+d\1(?=[-+\[]|$))+", merge, values.damage(parts))
