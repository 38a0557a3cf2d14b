"""Run as a module: rewords every label, note and phrase, then corrects and verifies older campaigns."""

import json
import os

import django

from combat.rules import creature, fields, ruleset, terms, tracks, wording

WORDS = {
    terms.Term: ("label", "note"),
    terms.Outcome: ("reason",),
    tracks.Track: ("label",),
    creature.Condition: ("label",),
    ruleset.Check: ("label",),
    ruleset.Rest: ("label",),
    ruleset.Reaction: ("label",),
    fields.Field: ("label",),
    wording.Phrase: ("text", "vague"),
    creature.Status: ("name",),
}


def reword(kind, names):
    original = kind.__init__

    def init(self, *args, **kwargs):
        original(self, *args, **kwargs)
        # The GM's own names for effects are not ours to reword.
        if kind is not creature.Status or self.key or self.condition:
            for name in names:
                text = getattr(self, name)
                object.__setattr__(self, name, text if not text or text.startswith("Ye ") else f"Ye {text}")

    kind.__init__ = init


def survey():
    from characters.models import Campaign
    from combat.archive.verify import verify

    from .correcting import correct_everything

    found = {}
    for campaign in Campaign.objects.all():
        faults, outdated = verify(campaign.pk)
        found[campaign.ruleset] = {"faults": faults, "outdated": outdated, "corrected": correct_everything(campaign)}
    return found


if __name__ == "__main__":
    if os.environ["REWORD"]:
        for each in WORDS.items():
            reword(*each)
    os.environ.update(DJANGO_SETTINGS_MODULE="config.settings", TOHIT_ALLOWED_HOSTS="testserver")
    django.setup()
    print(json.dumps(survey()))
