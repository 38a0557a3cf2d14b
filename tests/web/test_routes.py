"""Every route, walked by everyone who should be kept from it. A new route fails here until it is listed."""

import gzip
from itertools import product
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.contrib import admin
from django.contrib.admin.models import ADDITION, LogEntry
from django.contrib.auth.models import User
from django.contrib.contenttypes.models import ContentType
from django.test import Client
from django.urls import get_resolver, reverse

from characters.gms import changes
from characters.library import srd
from characters.library.models import LibraryAttack, LibraryCreature, LibraryWeapon
from characters.models import Fight, FightFoe
from characters.portraits.keeping import set_portrait
from combat.forms.base import new_token
from combat.log import reading
from combat.log.scene import scene_of
from tests.building import make_campaign, make_character

from .people import co_gm, gm, player, screen

# At a table, by the least of those who may use them.
SCREEN = {"table", "stream", "cards", "qr", "picture"}
PLAYER = {
    *("attack", "here", "odds", "sheet", "log", "recap", "export-markdown", "export-csv", "check", "dice", "note"),
    *("hp", "use"),
    *("step", "undo", "redo", "fix", "react", "damage-dice", "edit", "add-weapon", "edit-weapon"),
    *("end-turn", "end-status", "stop-concentrating", "roll-save", "help", "join-in", "other-roll"),
    *("spread", "portrait"),
}
GM = {
    *("discord", "discord-connect", "discord-disconnect", "discord-test", "discord-recap"),
    "export-gzip",
    *("invite", "export-json", "adjust", "rest", "ask", "start-fight", "end-fight", "add-foes", "initiative"),
    *("next-turn", "step-back", "spotlight", "move-up", "show", "new-session", "tracks", "condition", "effect"),
    *("roll-the-rest", "add-countdown", "countdown"),
    *("bring-back", "cancel-request", "rejudge", "reveal", "address", "claim"),
}
AT_THE_TABLE = SCREEN | PLAYER | GM
BY_SECRET_LINK = {"join", "join_as_new", "await_seat", "join_picture", "seat", "setup", "invitation"}
OPEN = {"home", "favicon.ico", "admin/login/", "admin:login"}

MODELS = ("campaign", "character", "weapon", "fight", "seat", "librarycreature", "libraryweapon", "libraryattack")
ADMIN_LISTS = {f"admin:characters_{model}_{page}" for model in MODELS for page in ("changelist", "add")}
ADMIN_OBJECTS = {
    *(f"admin:characters_{model}_{page}" for model in MODELS for page in ("change", "history", "delete")),
    *(f"admin/characters/{model}/<path:object_id>/" for model in MODELS),
}
ADMIN_ACCOUNTS = {
    *(f"admin:auth_user_{page}" for page in ("changelist", "add", "change", "history", "delete", "password_change")),
    "admin/auth/user/<path:object_id>/",
}
ADMIN_OTHERS = {
    *(f"admin:{page}" for page in ("index", "app_list", "logout", "password_change", "password_change_done")),
    *("admin:autocomplete", "admin:jsi18n", "admin:view_on_site", "^admin/r/", "admin/(?P<url>.*)$"),
    *("import_campaign", "admin:characters_import", "admin:characters_import_template", "admin:characters_fetch_srd"),
    *(
        "admin:characters_librarycreature_pick",
        "admin:characters_libraryweapon_pick",
        "admin:characters_fight_difficulty",
    ),
}
FOR_THE_OWNER = {f"admin:characters_gm_{page}" for page in ("invite", "withdraw", "remove", "hand_over")}
ADMIN_GMS = FOR_THE_OWNER | {"admin:characters_gm_rename", "admin:characters_gm_leave"}
ADMIN = ADMIN_GMS | ADMIN_LISTS | ADMIN_OBJECTS | ADMIN_ACCOUNTS | ADMIN_OTHERS

OTHER_GMS = ("rival GM", "GM who runs the server", "co-GM of another campaign", "removed co-GM", "former owner")
STRANGERS = ("outsider", "player of another campaign", *OTHER_GMS)
PIN = {"damage": "1[piercing]"}


def routes(patterns, prefix="", namespace=""):
    """Their names; or for those that have none, their patterns."""
    for each in patterns:
        if hasattr(each, "url_patterns"):
            inner = f"{each.namespace}:" if each.namespace else namespace
            yield from routes(each.url_patterns, prefix + str(each.pattern), inner)
        else:
            yield namespace + each.name if each.name else prefix + str(each.pattern)


def test_every_route_is_known_to_these_tests():
    assert sorted(routes(get_resolver().url_patterns)) == sorted(AT_THE_TABLE | BY_SECRET_LINK | OPEN | ADMIN)


def build_game(owner, word):
    """Every name in it has this word, so that a leak shows."""
    campaign = make_campaign(owner, "bg3", f"{word} Road", players_edit=True)
    hero = make_character(campaign, f"{word} hero", weapons={f"{word} pin": PIN})
    friend = make_character(campaign, f"{word} friend", weapons={f"{word} nail": PIN})
    set_portrait([hero], b"a picture")
    foe = make_character(campaign, f"{word} ogre", "npc", max_hp=500)
    lurker = make_character(campaign, f"{word} lurker", "npc", starts="hidden")
    fight = Fight.objects.create(campaign=campaign, name=f"{word} ambush")
    creature = LibraryCreature.objects.create(owner=owner, ruleset="bg3", name=f"{word} pattern")
    game = SimpleNamespace(campaign=campaign, character=hero, foe=foe, fight=fight, librarycreature=creature)
    game.weapon, game.user, game.hero, game.friend = hero.weapons.get(), owner, player(hero), player(friend)
    game.seat = hero.seat
    game.fightfoe = FightFoe.objects.create(fight=fight, character=lurker)
    game.libraryattack = LibraryAttack.objects.create(creature=creature, name=f"{word} bite", stats=PIN)
    game.libraryweapon = LibraryWeapon.objects.create(owner=owner, ruleset="bg3", name=f"{word} blade", stats=PIN)
    co_gm(campaign, User.objects.create_user(f"deputy-of-{campaign.pk}", is_staff=True), f"{word} deputy")
    game.deputy, game.invitation = campaign.gms.last(), changes.invite(campaign, owner.pk, "Olga")
    assert game.hero.attack(foe) == ""
    for model in MODELS:
        LogEntry.objects.log_actions(owner.pk, [getattr(game, model)], ADDITION, f"{word} history")
    game.secrets = [word, campaign.join_code, campaign.tv_code, hero.seat.secret, hero.key, foe.key]
    game.secrets.append(game.invitation.code)
    return game


@pytest.fixture
def game(owner, monkeypatch, settings):
    # These walks try more wrong codes than the limit allows, and must be refused for being wrong.
    settings.RATE_LIMITS = False
    monkeypatch.setattr(srd, "download", lambda _: pytest.fail("No walk may start a download."))
    return build_game(owner, "Hush")


@pytest.fixture
def rivals(game, django_user_model):
    return build_game(django_user_model.objects.create_user("rival", is_staff=True), "Rival")


def hand_over(campaign, user):
    changes.hand_over(campaign, campaign.owner_id, campaign.gms.get(user=user).pk)


@pytest.fixture
def browser(who, game, rivals):
    if who == "GM who runs the server":
        rivals.user.is_superuser = True
        rivals.user.save()
    if who == "co-GM of another campaign":
        # That campaign's owner is also a co-GM of this one, which must give them nothing here.
        hand_over(rivals.campaign, rivals.deputy.user)
        co_gm(game.campaign, rivals.deputy.user)
    if who in ("removed co-GM", "former owner"):
        client = co_gm(game.campaign, rivals.user).client
        if who == "former owner":
            hand_over(game.campaign, rivals.user)
            hand_over(game.campaign, game.user)
            game.invitation = changes.invite(game.campaign, game.user.pk, "Olga")
            game.secrets.append(game.invitation.code)
        assert client.get(game.campaign.get_absolute_url()).status_code == 200
        changes.remove(game.campaign, game.user.pk, game.campaign.gms.get(user=rivals.user).pk)
        return client
    if who == "player of another campaign":
        # With their own seat's secret also under this campaign's cookie.
        rivals.hero.client.cookies[f"seat_{game.campaign.key}"] = rivals.seat.secret
    others = {"player of another campaign": rivals.hero.client, "another player": game.friend.client}
    return gm(rivals.campaign, rivals.user).client if "GM" in who else others.get(who, Client())


def stored():
    """All that is saved about any game or account, but for the built-in entries that a library stocks itself with."""
    models = [each for each in apps.get_models() if each._meta.app_label in ("characters", "combat")]
    rows = {each.__name__: list(each.objects.order_by("pk").values()) for each in models}
    for name in ("LibraryCreature", "LibraryWeapon", "LibraryAttack", "Stocking"):
        rows[name] = [row for row in rows[name] if any(word in str(row) for word in ("Hush", "Rival"))]
    return rows, list(apps.get_model("auth.User").objects.order_by("pk").values())


def leaks(response, secrets):
    body = response.getvalue()  # A stream can be read only once.
    text = (gzip.decompress(body) if body.startswith(b"\x1f\x8b") else body).decode()
    return [each for each in secrets if each in f"{response.headers}{response.cookies}{text}"]


def table_url(game, route, kind, address):
    named = {"edit-weapon": [game.weapon.key], "picture": [game.character.portrait]}
    return reverse(route, args=[kind, address, *named.get(route, [])])


def try_table(client, game, route, kind, address):
    """By GET and by POST, aimed at the hero and at the hero's card."""
    url = table_url(game, route, kind, address)
    hero, card = game.character.key, game.hero.offer("Undo", card=0).partition("?")[2]
    url += f"?once&character={hero}&actor={hero}&track=hp&by=-1&{card}"
    data = {"actor": hero, "weapon": game.weapon.key, "target": game.foe.key, "do": f"remove {hero}", "delete": "1"}
    data |= {"text": "Boo", "dice": "1d6", "check": "strength", "verdict-0": "miss"}
    return client.get(url), client.post(url, data | {"token": new_token()})


@pytest.mark.parametrize("who", [*STRANGERS, "another player", "TV"])
def test_a_table_turns_away_whoever_comes_to_the_wrong_door(game, browser, who):
    before, key = stored(), game.campaign.key
    kinds = [("gm", key), ("tv", key), *[("play", key)] * (who != "another player")]
    if who == "TV":
        kinds += [("gm", game.campaign.tv_code), ("play", game.campaign.tv_code)]
    for route, (kind, address) in product(sorted(AT_THE_TABLE), kinds):
        for response in try_table(browser, game, route, kind, address):
            sent_off = response.get("Location", "").startswith(("/admin/login/", "/?unseated"))
            assert sent_off or response.status_code in (404, 405), (route, kind)
            assert leaks(response, set(game.secrets) - {address}) == [], (route, kind)
    assert stored() == before


def test_the_tv_can_only_watch(game):
    before, tv = stored(), screen(game.campaign)
    for route in sorted(AT_THE_TABLE):
        got, posted = try_table(tv.client, game, route, "tv", game.campaign.tv_code)
        assert got.status_code in ((200,) if route in SCREEN else (403, 405)), route
        assert posted.status_code in (403, 405), route
        assert leaks(got, ["Hush lurker", game.seat.secret]) == [], route
    assert stored() == before


def test_a_player_can_use_nothing_of_the_gms(game):
    before = stored()
    for route in sorted(GM):
        got, posted = try_table(game.friend.client, game, route, "play", game.campaign.key)
        assert (got.status_code, posted.status_code in (403, 405)) == (403, True), route
    assert stored() == before


def test_a_player_cannot_act_as_another_or_change_their_card(game):
    campaign, hero = game.campaign, game.character
    card, tracks = reading.head(campaign.pk, 1), scene_of(campaign.pk).state.get(hero.key)
    for route in sorted(SCREEN | PLAYER):
        for response in try_table(game.friend.client, game, route, "play", campaign.key):
            assert response.status_code < 500, route
            assert leaks(response, ["Hush lurker", game.seat.secret, campaign.tv_code]) == [], route
    later = reading.since(campaign.pk, 1)
    assert later, "Their own note and dice should have gone through."
    assert hero.key not in {key for entry in later for key in (entry.body.author, entry.body.report.actor)}
    assert (reading.head(campaign.pk, 1), scene_of(campaign.pk).state.get(hero.key)) == (card, tracks)
    assert list(hero.weapons.all()) == [game.weapon]


@pytest.mark.parametrize("who", [*STRANGERS, "another player"])
def test_no_key_that_is_on_show_opens_a_secret_link_and_open_pages_name_nothing(game, browser, who):
    before = stored()
    for route, code in product(sorted(BY_SECRET_LINK), (game.campaign.key, game.campaign.tv_code, game.character.key)):
        is_picture = route == "join_picture"
        url = reverse(route, args=[code, *[game.character.portrait] * is_picture])
        for response in (browser.get(url), browser.head(url) if is_picture else browser.post(url)):
            assert (response.status_code, leaks(response, game.secrets)) == (404, []), route
    for route in sorted(OPEN):
        response = browser.get(reverse(route) if route in ("home", "admin:login") else f"/{route}")
        assert response.status_code in (200, 302)
        assert leaks(response, game.secrets) == ["Hush"] * ((who, route) == ("another player", "home")), route
    assert stored() == before


def admin_url(route, game):
    """Its address, for the thing in this game that it can be about."""
    kind = ContentType.objects.get_for_model(game.campaign).pk
    unusual = {
        "admin:app_list": "/admin/characters/",
        "admin:view_on_site": f"/admin/r/{kind}/{game.campaign.pk}/",
        "^admin/r/": f"/admin/r/{kind}/{game.campaign.pk}/",
        "admin/(?P<url>.*)$": "/admin/combat/entry/",
        "admin:characters_import_template": "/admin/characters/librarycreature/import/template/bg3.csv",
    }
    if route in unusual:
        return unusual[route]
    if route in ADMIN_GMS:
        about = {"withdraw": [game.invitation.pk], "remove": [game.deputy.pk], "hand_over": [game.deputy.pk]}
        return reverse(route, args=[game.campaign.pk, *about.get(route.removeprefix("admin:characters_gm_"), [])])
    if route.startswith("admin/"):
        return "/" + route.replace("<path:object_id>", str(getattr(game, route.split("/")[2]).pk))
    if route in ADMIN_OBJECTS | ADMIN_ACCOUNTS and not route.endswith(("_changelist", "_add")):
        return reverse(route, args=[getattr(game, route.split("_")[1]).pk])
    return reverse(route)


@pytest.mark.parametrize("who", ["outsider", "player of another campaign", "another player", "TV"])
def test_the_admin_asks_whoever_is_no_gm_to_sign_in(game, browser, who):
    browser.get(game.campaign.tv_path if who == "TV" else "/")
    before = stored()
    for route in sorted(ADMIN):
        for send in (browser.get, browser.post):
            response = send(admin_url(route, game), {"post": "yes"})
            sent_off = response.get("Location", "").partition("?")[0] in ("/admin/login/", "/admin/")
            assert sent_off or response.status_code == 404, route
            assert leaks(response, [*game.secrets, game.campaign.key]) == [], route
    assert stored() == before


@pytest.mark.parametrize("who", OTHER_GMS)
def test_one_gm_sees_nothing_of_anothers_in_the_admin(game, rivals, browser, who):
    before, secrets = stored(), [*game.secrets, game.campaign.key]
    mine, theirs = rivals.campaign.pk, game.campaign.pk
    for route in sorted(ADMIN - {"admin:logout"}):
        queries = [{}]
        if route.endswith("_changelist"):
            queries += [{"q": "ush"}, {"campaign": theirs}, {"_facets": "True"}, {"id__gt": 0, "_popup": 1}]
        elif route not in ADMIN_OBJECTS:
            queries += [
                {"campaign": theirs, "character": game.character.pk},
                {"campaign": mine, "character": rivals.character.pk, "ruleset": "bg3"},
                {"ids": f"{game.librarycreature.pk},{rivals.librarycreature.pk}"},
                {"ids": f"{game.libraryweapon.pk},{rivals.libraryweapon.pk}"},
            ]
        for query in queries:
            response = browser.get(admin_url(route, game), query, follow=True)
            assert response.status_code < 500, (route, query)
            assert leaks(response, secrets) == [], (route, query)
            assert game.campaign.key not in str(response.redirect_chain), route
        owners_only = (who, route) == ("co-GM of another campaign", "admin:characters_campaign_delete")
        if route in ADMIN_OBJECTS and not owners_only:
            # The same page about their own does open, so the walk is reaching it, with its selects and its history.
            own = browser.get(admin_url(route, rivals), follow=True)
            assert (leaks(own, ["Rival"]), leaks(own, secrets)) == (["Rival"], []), route
        if route in ADMIN_ACCOUNTS and who != "GM who runs the server":
            assert browser.post(admin_url(route, game), follow=True).status_code == 403, route
    assert stored() == before


def autocompleted(browser):
    offered = ""
    for model in apps.get_app_config("characters").get_models():
        for field in (each for each in model._meta.fields if each.is_relation):
            query = {"app_label": "characters", "model_name": model._meta.model_name, "field_name": field.name}
            offered += browser.get(reverse("admin:autocomplete"), query).text
    return offered


@pytest.mark.parametrize("who", OTHER_GMS)
def test_autocomplete_offers_nothing_of_another_gms(game, browser, who):
    offered = autocompleted(browser)
    assert "Rival hero" in offered
    assert [secret for secret in game.secrets if secret in offered] == []


@pytest.mark.parametrize("who", OTHER_GMS)
def test_one_gm_can_change_nothing_of_anothers_in_the_admin(game, rivals, browser, who):
    before, campaign, hero = stored(), game.campaign.pk, game.character.pk
    fields = {"post": "yes", "name": "Taken", "campaign": campaign, "character": hero, "role": "pc", "damage": "1"}
    posts = [(admin_url(route, game), fields) for route in sorted(ADMIN_OBJECTS | ADMIN_GMS)]
    posts += [(reverse(f"admin:characters_{model}_add"), fields) for model in ("character", "weapon", "fight", "seat")]
    for model in MODELS:
        thing = getattr(game, model)
        for action in ("delete_selected", *admin.site.get_model_admin(type(thing)).actions):
            chosen = {"action": action, "_selected_action": thing.pk}
            posts += [
                (reverse(f"admin:characters_{model}_changelist"), chosen | each) for each in ({}, {"post": "yes"})
            ]
    for shelf, (source, goal) in product(("librarycreature", "libraryweapon"), ((game, rivals), (rivals, game))):
        entry = getattr(source, shelf).pk
        places = (f"table:{goal.campaign.pk}", f"fight:{goal.fight.pk}")
        url = f"{reverse(f'admin:characters_{shelf}_pick')}?ids={entry}"
        posts += [(url, {"place": place, "character": goal.character.pk, f"count_{entry}": 1}) for place in places]
    for route in ("admin:characters_import", "admin:characters_fetch_srd"):
        posts.append((reverse(route), {"place": f"campaign:{campaign}", "text": "name,hp\nSpy,3"}))
    # Their own fight, with the other's foe in a new row.
    rows = {"foes-TOTAL_FORMS": 1, "foes-INITIAL_FORMS": 0, "foes-0-character": game.foe.pk, "foes-0-count": 1}
    posts.append((admin_url("admin:characters_fight_change", rivals), rows | {"name": rivals.fight.name}))

    for url, data in posts:
        response = browser.post(url, data, follow=True)
        assert response.status_code in (200, 403, 404), url
        assert leaks(response, [*game.secrets, game.campaign.key]) == [], url
        assert stored() == before, url


@pytest.fixture
def shared(game):
    """A second game of the same owner's, which has a co-GM. Only its library is still the owner's secret."""
    shared = build_game(game.user, "Ours")
    shared.co_gm = gm(shared.campaign, shared.deputy.user).client
    return shared


def test_a_co_gm_can_open_all_of_the_table_that_its_owner_can(shared):
    owners = gm(shared.campaign).client
    for route in sorted(AT_THE_TABLE):
        url = table_url(shared, route, "gm", shared.campaign.key)
        theirs, own = (each.get(f"{url}?once&character={shared.character.key}") for each in (shared.co_gm, owners))
        assert theirs.status_code == own.status_code, route
        assert leaks(theirs, [shared.invitation.code, "Hush", "Ours pattern", "Ours blade"]) == [], route


def test_a_co_gm_sees_nothing_else_of_the_owners_in_the_admin(game, shared):
    before = stored()
    secrets = [*game.secrets, game.campaign.key, shared.invitation.code, "Ours pattern", "Ours bite", "Ours blade"]
    for route, about in product(sorted(ADMIN - {"admin:logout"}), (game, shared)):
        queries = [{}]
        if route.endswith("_changelist"):
            queries = [{"campaign": about.campaign.pk, "_facets": "True"}, {"id__gt": 0, "_popup": 1}, {"q": "ush"}]
        elif route not in ADMIN_OBJECTS | ADMIN_GMS | ADMIN_ACCOUNTS:
            ids = f"{about.librarycreature.pk},{about.libraryweapon.pk}"
            queries = [{"campaign": about.campaign.pk, "character": about.character.pk, "ids": ids}]
        for query in queries:
            response = shared.co_gm.get(admin_url(route, about), query, follow=True)
            assert (response.status_code < 500, leaks(response, secrets)) == (True, []), (route, query)
    for model in MODELS[:5]:
        assert leaks(shared.co_gm.get(admin_url(f"admin:characters_{model}_change", shared)), ["Ours"]), model
    offered = autocompleted(shared.co_gm)
    assert [each for each in ("Ours hero", *secrets) if each in offered] == ["Ours hero"]
    # Whether a list is empty would give a secret away, a letter at a time.
    for lookup in ("invitations__code", "owner__password", "gms__user__password", "owner__campaign__name"):
        listed = shared.co_gm.get(reverse("admin:characters_campaign_changelist"), {f"{lookup}__startswith": "a"})
        assert listed.status_code == 400, lookup
    assert stored() == before


@pytest.mark.parametrize("who", ["co-GM", "former owner"])
def test_a_co_gm_cannot_do_what_is_the_owners(shared, who):
    client, campaign = shared.co_gm, shared.campaign
    if who == "former owner":
        client = gm(campaign).client
        hand_over(campaign, shared.deputy.user)
        shared.invitation = changes.invite(campaign, campaign.owner_id, "Heir")
    before, chosen = stored(), {"action": "delete_selected", "_selected_action": campaign.pk}
    urls = [admin_url(route, shared) for route in (*FOR_THE_OWNER, "admin:characters_campaign_delete")]
    urls += [reverse(route, args=["gm", campaign.key]) for route in ("discord-connect", "discord-disconnect")]
    for url in (*urls, reverse("admin:characters_campaign_changelist")):
        assert client.post(url, chosen | {"post": "yes", "name": "Taken"}).status_code == 403, url
    assert "only its owner can delete" in client.post(url, chosen).text
    assert leaks(client.get(admin_url("admin:characters_campaign_change", shared)), [shared.invitation.code]) == []
    assert stored() == before


def test_a_co_gm_cannot_take_from_the_owners_library_or_touch_their_other_games(game, shared):
    before, client = stored(), shared.co_gm
    library = [route for route in ADMIN_OBJECTS if "library" in route]
    urls = [admin_url(route, game) for route in sorted(ADMIN_OBJECTS | ADMIN_GMS)]
    urls += [admin_url(route, shared) for route in library]
    for shelf in ("librarycreature", "libraryweapon"):
        urls.append(f"{reverse(f'admin:characters_{shelf}_pick')}?ids={getattr(shared, shelf).pk}")
    fields = {"post": "yes", "name": "Taken", "place": f"table:{shared.campaign.pk}", "character": shared.character.pk}
    for url in urls:
        assert client.post(url, fields | {f"count_{shared.librarycreature.pk}": 1}).status_code in (302, 404), url
    refused = client.post(reverse("admin:characters_import"), {"place": f"campaign:{game.campaign.pk}", "text": "x"})
    assert "place" in refused.context["form"].errors
    for route in sorted(AT_THE_TABLE):
        assert {each.status_code for each in try_table(client, game, route, "gm", game.campaign.key)} <= {404, 405}
    assert stored() == before
