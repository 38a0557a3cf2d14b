"""Fights as `tohit play` takes them, held against what their steps expect."""

import json
from pathlib import Path

from combat.archive.verify import verify
from combat.scripted.fight import ScriptedFight
from combat.scripted.script import read_script

CASES = Path(__file__).with_name("cases")


def cases(name):
    return [json.loads(line) for line in (CASES / f"{name}.jsonl").read_text("utf-8").splitlines()]


def hold(wanted, got, where):
    """`wanted` names only what must hold. `has` and `lacks` look in a creature's conditions and effects."""
    if isinstance(wanted, dict) and isinstance(got, dict):
        present = {*got.get("conditions", ()), *got.get("effects", ())}
        assert present >= set(wanted.get("has", ())), where
        assert not present & set(wanted.get("lacks", ())), where
        for key in wanted.keys() - {"has", "lacks"}:
            hold(wanted[key], got[key], f"{where} {key}")
    elif isinstance(wanted, list) and isinstance(got, list) and len(wanted) == len(got):
        for place, pair in enumerate(zip(wanted, got, strict=True)):
            hold(*pair, f"{where}[{place}]")
    else:
        assert got == wanted, where


def play(document):
    """Returns the answers. A step must not be refused unless it expects to be, and the log must verify."""
    fight, answers = ScriptedFight(read_script(document)), []
    for number, step in enumerate(document["steps"], 1):
        answers.append(answer := fight.take(step))
        wanted = dict(step.get("expect", {}))
        assert wanted.pop("refused", False) in ("either", "refused" in answer), (number, answer.get("refused"))
        hold(wanted, answer, f"step {number}:")
    assert verify(fight.campaign.pk) == ([], [])
    return answers


def fight(ruleset, cast, *steps, **more):
    return play({"ruleset": ruleset, "cast": cast, "steps": list(steps), **more})


def step(do, expect=None, refused=False, **values):
    """`expect` is by the cast's names, with "table" for the table. Faces are given as d20=[14]."""
    faces = {name: values.pop(name) for name in list(values) if name[0] == "d" and name[1:].isdigit()}
    cast = dict(expect or {})
    wanted = {"table": cast.pop("table", {}), "cast": cast, "refused": refused}
    return {"do": do, **values, **({"faces": faces} if faces else {}), "expect": wanted}
