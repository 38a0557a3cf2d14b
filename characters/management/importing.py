"""What `tohit import` and `tohit fetch_srd` share: where an import goes, its preview, and saving it."""

import json
import sys
from argparse import ArgumentParser
from dataclasses import replace
from io import TextIOWrapper
from typing import Any

from django.contrib.auth.models import User
from django.core.management.base import BaseCommand, CommandError
from django.db import DatabaseError

from combat.rules.errors import RulesError
from combat.rules.registry import find_ruleset
from combat.rules.ruleset import Ruleset

from ..importers import Draft, Reading, Unmapped
from ..importers.preview.summary import automatic, summary
from ..library.matching import in_role
from ..library.saving import Destination, save
from ..models import Campaign, Character

MOST_PROBLEMS = 50


class ImportCommand(BaseCommand):
    # A dry run must work before there is any database.
    requires_system_checks = ()
    usual_ruleset: str | None = None

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--ruleset", help="the rules to import into; a campaign has its own")
        where = parser.add_mutually_exclusive_group()
        where.add_argument("--campaign", help="a campaign's name, key or number")
        where.add_argument("--library", metavar="GM", help="the user name of the GM whose library it goes to")
        parser.add_argument("--dry-run", action="store_true", help="print what would be imported, and save nothing")
        parser.add_argument("--json", action="store_true", help="print JSON")
        parser.add_argument("--starts", choices=Character.Starts.values, help="where new foes begin in a campaign")
        parser.add_argument("--role", choices=Character.ROLES, help="make them all player characters, or all foes")
        parser.add_argument("--keep-existing", action="store_true", help="do not update those already there")
        parser.add_argument("--skip-broken", action="store_true", help="import the rest if some cannot be read")

    def read(self, to: Destination, options: dict[str, Any]) -> Reading:
        raise NotImplementedError

    def handle(self, **options: Any) -> None:
        # A console that cannot show a name should not stop the preview.
        if isinstance(sys.stdout, TextIOWrapper):
            sys.stdout.reconfigure(errors="replace")
        try:
            to = self.destination(options)
            reading = self.read(to, options)
            role, starts = options["role"] or "", options["starts"] or ""
            shown = [in_role(draft, role or draft.role, to.ruleset) for draft in reading.drafts]
            self.report(replace(reading, drafts=shown), to.ruleset, options)
            if reading.problems and not (options["skip_broken"] and reading.drafts):
                advice = " Mend them, or add --skip-broken." if reading.drafts else ""
                raise CommandError(f"{len(reading.problems):,} could not be read, so nothing was saved.{advice}")
            if not options["dry_run"]:
                saved = save(reading.drafts, to, reading.format, not options["keep_existing"], starts, role)
                (self.stderr if options["json"] else self.stdout).write(f"Imported into {to}: {saved}.", str)
        except Unmapped as error:
            raise CommandError(f"{error} Map a column with --map 'HEADING=max_hp'.") from None
        except RulesError as error:
            raise CommandError(str(error)) from None
        except DatabaseError as error:
            raise CommandError(f"Nothing was saved: {error}. If the database is new, run `tohit migrate`.") from None

    def destination(self, options: dict[str, Any]) -> Destination:
        if options["campaign"]:
            campaign = _campaign(options["campaign"])
            if options["ruleset"] and find_ruleset(options["ruleset"]) is not campaign.rules:
                raise CommandError(f"{campaign} uses the ruleset {campaign.ruleset}, not {options['ruleset']}.")
            return Destination.of(campaign)
        if not (key := options["ruleset"] or self.usual_ruleset):
            raise CommandError("Name the rules with --ruleset, or a campaign with --campaign.")
        ruleset = find_ruleset(key)
        if options["library"]:
            if not (gm := User.objects.filter(username=options["library"], is_staff=True).first()):
                raise CommandError(f"No GM has the user name “{options['library']}”.")
            return Destination(ruleset, gm.pk)
        if not options["dry_run"]:
            raise CommandError("Say where it goes, with --campaign or --library, or add --dry-run.")
        return Destination(ruleset, None)

    def report(self, reading: Reading, ruleset: Ruleset, options: dict[str, Any]) -> None:
        if options["json"] and reading.drafts:
            self.stdout.write("[\n" + ",\n".join(json.dumps(summary(draft)) for draft in reading.drafts) + "\n]")
        elif options["dry_run"] and reading.drafts:
            self.stdout.write("\n".join(_described(draft, ruleset) for draft in reading.drafts))
        for line in (*reading.remarks, *reading.problems[:MOST_PROBLEMS]):
            self.stderr.write(line, str)


def _campaign(wanted: str) -> Campaign:
    every = list(Campaign.objects.all())
    found = [each for each in every if each.key == wanted or each.name.casefold() == wanted.casefold()]
    found = found or [each for each in every if str(each.pk) == wanted]
    if len(found) != 1:
        listed = ", ".join(f"{each.name} ({each.key})" for each in found or every) or "there are none"
        raise CommandError(f"{len(found) or 'No'} campaigns are called “{wanted}”. Give a name or a key: {listed}.")
    return found[0]


def _described(draft: Draft, ruleset: Ruleset) -> str:
    lines = [f"{draft.name} ({draft.role})"]
    labels = {"defense": "Defense", "max_hp": "HP"}
    lines += [f"  {labels[key]} {draft.sheet[key]}: {working}" for key, working in draft.workings.items()]
    lines += [
        f"  {each.name}: {each.aim}; {each.damage}. {each.working}".rstrip()
        for each in draft.attacks
        if not each.folded
    ]
    lines += [f"  Will run {name}: {words}" for name, words in automatic(draft, ruleset)]
    return "\n".join([*lines, *(f"  Note: {note}" for note in draft.notes)])
