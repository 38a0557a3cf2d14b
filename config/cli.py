"""The `tohit` command. Dice and attacks are answered here without Django; all else is a Django command."""

import os
import sys

USAGE = """\
usage: tohit COMMAND [OPTIONS]

  serve      start the table: tohit serve --demo
  backup     copy the database, even while serving
  restore    put a backup back
  roll       roll dice: tohit roll 2d20kh1+5
  resolve    resolve attacks, given as JSON Lines
  odds       exact odds of attacks, given as JSON Lines
  play       play whole fights, given as JSON Lines

Add --help to a command for its options. `tohit help` lists the commands that work on your campaigns."""


def main(argv: list[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    if not argv or argv[0] in ("-h", "--help"):
        print(USAGE)
        return 0
    try:
        if argv[0] in ("roll", "resolve", "odds", "play"):
            from . import dice_commands

            return dice_commands.run(argv[0], argv[1:])
        return _django(argv)
    except BrokenPipeError:
        # The reader has gone, as with `| head`. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except KeyboardInterrupt:
        return 130


def _django(argv: list[str]) -> int:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
    from django.core.management import execute_from_command_line
    from django.db import Error

    from .hosting.environment import SetupError

    try:
        execute_from_command_line(["tohit", *argv])
    except SetupError as error:
        problem = str(error)
    except Error as error:
        if "--traceback" in argv:
            raise
        from .hosting.database import explain

        problem = explain(error, migrating=argv[0] in ("serve", "runserver", "migrate"))
    else:
        return 0
    print(f"tohit: {problem}", file=sys.stderr)
    return 1
