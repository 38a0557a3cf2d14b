"""`tohit roll`, `resolve`, `odds` and `play`: the commands that need none of the user's data."""

import argparse
import io
import json
import re
import sys
from collections.abc import Callable, Iterator
from typing import Any, TextIO

from combat import rules
from combat.rules.errors import RulesError

MAX_LINE = 100_000


def run(command: str, argv: list[str]) -> int:
    # Labels and errors quote the input, which may hold characters that this terminal's encoding lacks.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        return _roll(argv) if command == "roll" else _lines_of_json(command, argv)
    except RulesError as error:
        print(f"tohit {command}: {error}", file=sys.stderr)
        return 1


def _roll(argv: list[str]) -> int:
    parser = argparse.ArgumentParser("tohit roll", description="Roll dice notation.", allow_abbrev=False)
    parser.add_argument("notation", nargs="+", help="such as 2d20kh1+5")
    parser.add_argument("--faces", help="use these faces, in the order rolled: 3,6")
    parser.add_argument("--json", action="store_true", help="print JSON")
    # A space keeps "-1d4" from being read as an option.
    args = parser.parse_intermixed_args([f" {each}" if re.match(r"-[^-h]|--[^a-z]", each) else each for each in argv])
    faces = None if args.faces is None else re.findall(r"[^\s,;]+", args.faces)
    if bad := [face for face in faces or () if not re.fullmatch("-?[0-9]{1,9}", face)]:
        raise RulesError(f"--faces takes whole numbers with commas between, not “{bad[0][:20]}”.")
    roll = rules.roll_dice(" ".join(args.notation), None if faces is None else [int(face) for face in faces])
    if args.json:
        print(json.dumps(roll))
    else:
        shown = " ".join(str(face["value"]) if face["kept"] else f"({face['value']})" for face in roll["faces"])
        print(f"{roll['total']}  {roll['notation']}: {shown or 'no dice'}  {roll['label']}".rstrip())
    return 0


def _lines_of_json(command: str, argv: list[str]) -> int:
    things = "fights" if command == "play" else "attacks"
    parser = argparse.ArgumentParser(
        f"tohit {command}", description=f"Reads {things} as JSON Lines; prints a line each."
    )
    parser.add_argument("file", nargs="?", default="-", help="default: standard input")
    path = parser.parse_args(argv).file
    answer = (
        _fight_player() if command == "play" else rules.resolve_attack if command == "resolve" else rules.attack_odds
    )
    status = 0
    for number, line in enumerate(_lines(_open(path)), 1):
        if len(line) <= MAX_LINE and not line.strip():
            continue
        try:
            print(json.dumps(_answer(answer, line)), flush=True)
        except RulesError as error:
            print(json.dumps({"error": str(error)}), flush=True)
            print(f"tohit {command}: line {number}: {error}", file=sys.stderr)
            status = 1
    return status


def _fight_player() -> Callable[[object], dict[str, Any]]:
    """Starts Django on a database in memory, with none of the user's settings."""
    import django
    from django.conf import settings
    from django.core.management import call_command

    settings.configure(
        INSTALLED_APPS=["characters", "combat", "django.contrib.auth", "django.contrib.contenttypes"],
        DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}},
        DEFAULT_AUTO_FIELD="django.db.models.BigAutoField",
    )
    django.setup()
    call_command("migrate", verbosity=0, skip_checks=True)
    from combat.scripted import play_fight

    return play_fight


def _open(path: str) -> TextIO:
    if path == "-" and sys.stdin is None:
        raise RulesError("Standard input is closed: name a file.")
    try:
        raw = io.BufferedReader(io.FileIO(sys.stdin.fileno(), closefd=False) if path == "-" else io.FileIO(path))
    except OSError as error:
        raise RulesError(f"Cannot read {path}: {error.strerror}.") from None
    # PowerShell writes UTF-16.
    utf16 = raw.peek(2)[:2] in (b"\xff\xfe", b"\xfe\xff")
    return io.TextIOWrapper(raw, "utf-16" if utf16 else "utf-8-sig", errors="replace")


def _lines(file: TextIO) -> Iterator[str]:
    """Each line, cut just past the limit, so that an endless one takes no memory."""
    with file:
        while line := file.readline(MAX_LINE + 1):
            rest = line
            while len(rest) > MAX_LINE and not rest.endswith("\n"):
                rest = file.readline(MAX_LINE + 1)
            # Files joined end to end bring their byte order marks along.
            yield line.removesuffix("\n") if len(line) > MAX_LINE else line.lstrip("\ufeff")


def _answer(answer: Callable[[object], dict[str, Any]], line: str) -> dict[str, Any]:
    if len(line) > MAX_LINE:
        raise RulesError(f"The limit for a line is {MAX_LINE:,} characters.")
    try:
        document = json.loads(line, object_pairs_hook=_object)
    except json.JSONDecodeError as error:
        raise RulesError(f"Not JSON: {error.msg}, at character {error.pos + 1}. Put each on one line.") from None
    except RulesError:
        raise
    except (RecursionError, ValueError):
        raise RulesError("Not readable: this JSON is nested too deeply, or holds too long a number.") from None
    return answer(document)


def _object(pairs: list[tuple[str, object]]) -> dict[str, object]:
    """Left to itself, json keeps the last of two values and says nothing."""
    found = {}
    for name, value in pairs:
        if name in found:
            raise RulesError(f"“{name[:40]}” is given twice.")
        found[name] = value
    return found
