"""The SRD's monsters, read from their sentences and then played, against the data beside those sentences."""

import json
import re
from collections import Counter
from functools import cache

import pytest
from django.db import transaction

from combat.scripted.fight import ScriptedFight
from combat.scripted.script import read_script

from .reading import shared

pytestmark = pytest.mark.django_db

ABILITIES = ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma")
DUMMY = {"name": "Dummy", "type": "humanoid", "defense": 1, "max_hp": 999}
BLOW = 10
SAVE = re.compile(r"Hit:.*?must (?:succeed on|make)(?: on)? a DC (\d+) (\w+) saving throw([^.]*)", re.S)
CONDITION = re.compile(r"\b(?:be|become|and) (?:knocked )?(poisoned|paralyzed|prone|frightened|stunned|blinded)")
SENTENCE_IS_RIGHT = {
    # The data makes a shortsword that may not be drawn a sure thing, and mixes what the sentence gives as either-or.
    "Veteran": [{"longsword": 2}, {"longsword": 2, "shortsword": 1}],
    "Half-Red Dragon Veteran": [{"longsword": 2}, {"longsword": 2, "shortsword": 1}],
    "Oni": [{"claw": 2}, {"glaive": 2}],
    "Werebear, Hybrid Form": [{"claw": 2}, {"greataxe": 2}],
    # The data replaces only one attack, and the sentence any.
    "Horned Devil": [
        *({"fork": 2, "tail": 1}, {"fork": 1, "tail": 1, "hurl flame": 1}, {"fork": 2, "hurl flame": 1}),
        *({"tail": 1, "hurl flame": 2}, {"fork": 1, "hurl flame": 2}, {"hurl flame": 3}),
    ],
}


@cache
def monsters():
    return json.loads(shared("srd/5e/5e-SRD-Monsters.json").read_text("utf-8"))


def fight(monster, *others):
    cast = [{"import": json.dumps(monster), "name": "It", "max_hp": 999}, *others]
    return ScriptedFight(read_script({"ruleset": "5e", "cast": cast, "steps": []}))


def use(table, what, **more):
    return table.take({"do": "use", "by": "It", "what": what, "at": ["Dummy"], "others": 1, **more})


def measure(what, trials):
    """Each trial is a name, and a function that plays it."""
    trials, wrong = list(trials), []
    for name, holds in trials:
        with transaction.atomic():
            wrong += [] if holds() else [name]
            transaction.set_rollback(True)
    print(f"{what}: {len(trials) - len(wrong)} of {len(trials)}. Not: {', '.join(wrong)}")
    assert len(trials) > 50
    assert len(wrong) <= len(trials) // 20, wrong


def actions(wanted):
    return [(monster, action) for monster in monsters() for action in monster.get("actions", ()) if wanted(action)]


def listed_choices(monster, action):
    """Of each choice in the data, the attack rolls. What forces a save has a button of its own."""
    options = action.get("action_options", {}).get("from", {}).get("options")
    choices = [each.get("items", [each]) for each in options] if options else [action["actions"]]
    rolled = {stem(each["name"]) for each in monster["actions"] if "Attack:" in each["desc"]}
    counted = []
    for choice in choices:
        counts = Counter()
        for part in choice:
            if stem(part["action_name"]) in rolled:
                counts[stem(part["action_name"])] += int(part["count"]) if str(part["count"]).isdigit() else 99
        counted += [counts] if counts else []
    return counted


def stem(name):
    return name.partition(" (")[0].lower().removesuffix("s")


def attacks_made(table, what):
    """Each misses, and its card names it."""
    use(table, what)
    return Counter(
        stem(each.name) for card in table.taken[-1].entries for each in card.body.report.results if each.roll
    )


def test_multiattacks():
    def holds(monster, action):
        table = fight(monster, DUMMY)
        rows = table.campaign.characters.get(name="It").weapons.filter(name__startswith="Multiattack")
        made = [attacks_made(table, row.name) for row in rows]
        if wanted := SENTENCE_IS_RIGHT.get(monster["name"]):
            return made == wanted
        listed = listed_choices(monster, action)
        return bool(made) and all(choice in made for choice in listed) and all(choice in listed for choice in made)

    found = actions(lambda action: action["name"] == "Multiattack")
    measure("Multiattacks", ((each[0]["name"], lambda each=each: holds(*each)) for each in found))


def test_recharges():
    def holds(monster, action):
        table, name, lowest = fight(monster, DUMMY), action["name"], action["usage"]["min_value"]
        what = action["options"]["from"]["options"][0]["name"] if "options" in action else name
        table.take({"do": "start", "order": ["Dummy", "It"]})
        if "refused" in (spent := use(table, what)):
            spent = use(table, what, at=["It"])
        left = [spent["cast"]["It"]["left"].get(name)]
        for face in (lowest - 1, lowest):
            left.append(table.take({"do": "next", "others": face})["cast"]["It"]["left"].get(name))
            table.take({"do": "next", "others": 1})
        return left == [0, 0, 1]

    found = actions(lambda action: action.get("usage", {}).get("type") == "recharge on roll")
    measure("Recharges", ((each[0]["name"], lambda each=each: holds(*each)) for each in found))


def test_saves_on_a_hit():
    """The data leaves out most of these, so the figures are the sentence's. One short of the DC fails."""

    def holds(monster, action):
        dc, ability, outcome = SAVE.search(action["desc"]).groups()
        dice = re.search(r"tak\w+ \d+ \((\d+)d\d+\)", outcome)
        saves = {f"{name}_save": int(dc) - 2 if name == ability.lower() else -20 for name in ABILITIES}
        passing = {name: bonus + 1 for name, bonus in saves.items()}
        table = fight(monster, DUMMY | saves, DUMMY | passing | {"name": "Lucky"})
        failed = use(table, action["name"], faces={"d20": [15]})
        passed = use(table, action["name"], faces={"d20": [15]}, at=["Lucky"])
        dummy, lucky = passed["cast"]["Dummy"], passed["cast"]["Lucky"]
        harm = int(dice[1]) if dice else 0
        return (
            len(failed.get("results", ())) == len(passed.get("results", ())) == 2
            and lucky["hp"] - dummy["hp"] == harm - (harm // 2 if "half" in outcome else 0)
            and set(CONDITION.findall(outcome)) <= set(dummy["conditions"])
            and not lucky["conditions"]
        )

    found = actions(lambda action: SAVE.search(action["desc"]))
    measure("Saves on a hit", ((f"{m['name']}'s {a['name']}", lambda m=m, a=a: holds(m, a)) for m, a in found))


def test_immunities():
    """To conditions, and to damage from a plain weapon. Exhaustion is a track, which nothing inflicts."""

    def holds(monster):
        conditions = {each["index"] for each in monster["condition_immunities"]} - {"exhaustion"}
        types = re.findall(r"\w+", " ".join(each.partition(" from ")[0] for each in monster["damage_immunities"]))
        damage = "+".join(f"{BLOW}[{kind}]" for kind in types if kind != "and") or "0"
        blow = {"name": "Blow", "damage": damage, "attack_bonus": "50", "inflicts": sorted(conditions)}
        table = fight(monster, DUMMY | {"weapons": [blow]})
        after = use(table, "Blow", by="Dummy", at=["It"], others=10)
        return "refused" not in after and (after["cast"]["It"]["hp"], after["cast"]["It"]["conditions"]) == (999, [])

    found = (each for each in monsters() if each["condition_immunities"] or each["damage_immunities"])
    measure("Immunities", ((each["name"], lambda each=each: holds(each)) for each in found))


def test_skills():
    def skills(monster):
        listed = {each["proficiency"]["index"]: each["value"] for each in monster["proficiencies"]}
        return {key[6:].replace("-", "_"): bonus for key, bonus in listed.items() if key.startswith("skill-")}

    def holds(monster):
        table = fight(monster)
        return all(
            table.take({"do": "check", "by": "It", "what": skill, "others": 10})["results"][0]["total"] == 10 + bonus
            for skill, bonus in skills(monster).items()
        )

    measure("Skills", ((each["name"], lambda each=each: holds(each)) for each in monsters() if skills(each)))
