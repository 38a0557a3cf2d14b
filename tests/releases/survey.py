"""Run as a module: opens every campaign in the database as its people would, and prints its facts as JSON.

With the argument `details`, it prints those instead.
"""

import json
import os
import sys

import django


def look_around(campaign):
    """Opens its pages, and plays on."""
    from tests.web.people import gm, screen

    master = gm(campaign)
    sheets = [f"/admin/characters/character/{each.pk}/change/" for each in campaign.characters.all()[:1]]
    for page in ("", "log/", "recap/?session=1", "export.csv", "export.json", "stream/?once", *sheets):
        assert master.get(page).status_code == 200, page
    assert screen(campaign).get().status_code == 200
    master.do("dice/", dice="1d20")


def survey():
    from django.contrib.auth.models import User
    from django.test import Client

    from characters.models import Campaign, Seat

    from .facts import PASSWORD, facts_of

    assert Client().post("/admin/login/", {"username": "gm", "password": PASSWORD}).status_code == 302
    facts = {
        "library": User.objects.get(username="gm").librarycreature_set.count(),
        "campaigns": {each.ruleset: facts_of(each) for each in Campaign.objects.all()},
    }
    for campaign in Campaign.objects.all():
        seat = Seat.objects.filter(character__campaign=campaign).first()
        assert Client().post(seat.path, follow=True).redirect_chain == [(f"/play/{campaign.key}/", 302)]
        look_around(campaign)
    return facts


def open_as_other_gms(campaign):
    """Its co-GM comes to the table, and somebody new takes its open invitation."""
    from django.contrib.auth.models import User
    from django.test import Client

    from characters.gms.models import new_expiry
    from tests.web.people import gm

    assert gm(campaign, User.objects.get(username="sam")).get().status_code == 200
    # It was good for a week from the day of the release.
    invitation = campaign.invitations.get(taken_by=None)
    campaign.invitations.update(expires_at=new_expiry())
    newcomer = Client()
    newcomer.force_login(User.objects.get_or_create(username="newcomer", is_staff=True)[0])
    newcomer.post(invitation.path, {"name": "Noor"})
    assert newcomer.get(campaign.get_absolute_url()).status_code == 200


def details():
    from characters.models import Campaign
    from combat.archive.export import pack

    from .facts import details_of, kept_on_the_server

    found = {}
    for campaign in Campaign.objects.all():
        found[campaign.ruleset] = {
            "exported": details_of(campaign),
            "on the server": kept_on_the_server(campaign),
            "export": json.loads(b"".join(pack(campaign.pk))),
        }
        open_as_other_gms(campaign)
    return found


if __name__ == "__main__":
    os.environ.update(DJANGO_SETTINGS_MODULE="config.settings", TOHIT_ALLOWED_HOSTS="testserver")
    django.setup()
    print(json.dumps(details() if sys.argv[1:] == ["details"] else survey()))
