"""The manual stays true to the code."""

import re
from pathlib import Path

import pytest
from django.core.management import get_commands

from combat.scripted.script import STEPS

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def read(path):
    return (ROOT / path).read_text("utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_link_within_the_manual_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#\s]+)(?:#([\w-]+))?\)", read(page)):
        target = page.parent / path
        assert target.exists()
        if anchor:
            assert anchor in [each.lower().replace(" ", "-") for each in re.findall("^#+ (.*)", read(target), re.M)]


def test_the_readme_has_one_command_to_run_without_the_test_tools_and_ci_runs_its_other():
    run, test = re.findall(r"```sh\n(.*?)\n```", read("README.md"), re.DOTALL)
    assert run.startswith("uv run --no-dev tohit serve")
    assert test in read(".ci/run").splitlines()
    # Plain words mean the same in bash and in Windows PowerShell, which has no &&.
    assert re.fullmatch(r"[a-z -]+", run + test)


def test_the_example_ruleset_is_the_one_that_the_tests_run():
    assert read("tests/web/toy_ruleset.py") in read("docs/architecture.md")


def test_the_reference_lists_every_command_and_every_setting():
    reference = read("docs/reference.md")
    ours = {name for name, app in get_commands().items() if app in ("config", "combat", "characters")}
    assert set(re.findall(r"`tohit (\w+)", reference)) == ours | {"roll", "resolve", "odds", "play"}
    source = "".join(read(each) for app in ("config", "combat", "characters") for each in (ROOT / app).rglob("*.py"))
    assert set(re.findall(r"TOHIT_[A-Z_]+", reference)) == set(re.findall(r"TOHIT_[A-Z_]+", source))


def test_the_example_command_is_the_one_in_the_code():
    command, form = re.findall(r"```python\n(.*?)```", read("docs/architecture.md"), re.S)[:2]
    assert command in read("combat/play/tracks.py")
    assert form in read("combat/forms/states.py")


def test_the_page_on_fights_lists_every_step():
    assert set(re.findall(r"`(\w+)`", read("docs/fights.md"))) >= set(STEPS)
