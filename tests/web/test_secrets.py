"""What players and the shared screen must never be sent, and that each secret can be revealed later."""

import re

import pytest

from characters.models import Character
from combat.archive.verify import differences
from combat.rules.registry import rulesets

from ..building import edit, track
from .party import CLUB, FIREBALL, SWORD, Party

WATCHING = ("", "cards/", "stream/?once")
SEATED = ("attack/", "sheet/", "check/", "dice/", "log/", "log/?q=hidden", "recap/", "export.md", "export.csv")
NAMES = ("Vorlag", "Soulreaver", "Zzyzx", "Hexbolt", "Gloomveil", "Wyrdfire", "quokka", "resistant")
PLANTED = (*NAMES, "7919", "6007", "4242", "31337")
RANDOM = re.compile(
    r'csrfmiddlewaretoken" value="\w+|\b[0-9a-f]{24}\b|data-(?:order|stamp|form|log)="\w*|\d{4}-\d\d-\d\dT[\d:+]+'
    r'|<time .*?</time>|<path class="qrline[^>]*|(?:/tv/|/join/|data-code=")\w{16}'
)


@pytest.fixture
def t(owner, dice):
    return Party(owner)


class Tap:
    """Keeps every byte that Ana's phone and the shared screen receive."""

    def __init__(self, t):
        self.t, self.received, self._cursors = t, [], {}
        # Bo sits down now, and not at his first secret roll: the shared screen shows whether a seat is free.
        assert t.bos.viewer
        for person in (t.anas, t.tv):
            person.client.request = self._recording(person.client.request)

    def _recording(self, request):
        def recorded(**more):
            reply = request(**more)
            self.received.append(f"{reply.status_code} {reply.get('Content-Disposition', '')} {reply.text}")
            return reply

        return recorded

    def listen(self):
        for person in (self.t.anas, self.t.tv):
            cursor = self._cursors.get(person, "")
            found = re.search(r"^id: (\w+)$", person.stream(cursor), re.MULTILINE)
            self._cursors[person] = found[1] if found else cursor

    def look_everywhere(self):
        t = self.t
        for page in WATCHING:
            t.tv.get(page)
        for page in WATCHING + SEATED:
            t.anas.get(page)
        for foe in (t.goblin, t.ogre):
            t.anas.post("odds/", target=foe.key)
            t.anas.get("sheet/", character=foe.key)
        if fix := next((each.url for card in t.anas.cards[::-1] for each in card.offers if each.asks), None):
            t.anas.get(fix)

    @property
    def text(self):
        """With times and tokens taken out, and random keys numbered in the order first met."""
        keys = {}
        text = RANDOM.sub("", "\n".join(self.received))
        return re.sub(
            r"(?<![0-9a-f])[0-9a-f]{12}(?![0-9a-f])", lambda key: keys.setdefault(key[0], f"K{len(keys)}"), text
        )


def whole_fight(owner, dice, ruleset, secrets):
    """The same fight as Ana sees it, with or without a great deal that she must not see."""
    known = {"name": "Vorlag", "alias": "Hooded one", "max_hp": 7919, "defense": 13, "resistant": ["slashing"]}
    plain = {"name": "Nobody", "alias": "Hooded one", "max_hp": 5000, "defense": 12}
    t = Party(owner, ruleset, ogre={"max_hp": 6007 if secrets else 4000, "counters": ["Wyrdfire 3"]})
    t.goblin.delete()
    t.goblin = t.foe(**known if secrets else plain, weapons={"Soulreaver" if secrets else "Stick": CLUB})
    shaman = t.foe("Zzyzx", starts="hidden", weapons={"Hexbolt": CLUB}) if secrets else None
    check = next(each.key for each in t.campaign.rules.checks if not each.offered and each.key != "initiative")
    tap = Tap(t)

    def step(*problems):
        assert set(problems) <= {"", None}
        dice.next(d20=[15] * 9, d12=[9, 6] * 4, d8=[4] * 9, d6=[3] * 9, d4=[2] * 9)
        tap.listen()

    step()
    if secrets:
        t.gm.do("note/", text="The duke is a quokka.", private="on")
        t.gm.do("add-foes/", foe=shaman.key, count=2, hidden="on")
        t.gm.do(f"step/?character={t.ogre.key}&track=counter:Wyrdfire&by=-1")
        t.gm.do(f"check/?actor={t.ana.key}&check={check}", bonus="4242", secrecy="gm")
        t.bos.do("dice/", dice="/gmroll 31337")
        t.bless(shaman, name="Gloomveil", attack="1")
    t.anas.get()
    step()
    t.gm.do("start-fight/")
    order = {t.ana: 90, t.goblin: 80, t.ogre: 70, t.bo: 60} | ({shaman: 85} if secrets else {})
    step(t.gm.submit("initiative/", **{each.key: value for each, value in order.items()}), t.gm.post("next-turn/"))
    # Against either defense, a total of 20 is a plain hit.
    step(t.anas.attack(t.goblin))
    step(t.gm.attack(t.ana, actor=t.goblin))
    if secrets:
        assert t.gm.attack(t.goblin, actor=shaman, secrecy="gm") == t.gm.tap("Undo") == ""
    step(t.adjust("damage", "2[slashing]", *[shaman] * secrets, t.goblin, t.ogre))
    step(t.gm.submit("ask/", check=check, difficulty=87 if secrets else 3, secrecy="blind", targets=[t.ana.key]))
    dice.next(d20=[19 if secrets else 2], d12=[12, 1] if secrets else [1, 5])
    step(t.anas.post(f"check/?check={check}"))
    if secrets and not t.campaign.rules.turns.spotlight:
        t.gm.do("next-turn/")
    step(t.gm.do("next-turn/"))
    step(t.anas.attack(t.ogre))
    step(t.anas.fix(extra_damage="1"))
    assert t.anas.attack(shaman or Character()) == "Target: That character is no longer at the table."
    tap.look_everywhere()
    step(t.gm.do("end-fight/"))
    assert differences(t.campaign.pk) == []
    return t, tap


@pytest.mark.parametrize("ruleset", list(rulesets()))
def test_over_a_whole_fight_no_secret_changes_a_byte_that_a_player_or_the_tv_receives(owner, dice, ruleset):
    t, tap = whole_fight(owner, dice, ruleset, secrets=True)
    hidden = [each.key for each in t.gm.sight.members if t.gm.sight.scene.is_hidden(each.key)]
    assert (len(hidden), [key for key in hidden if key in "".join(tap.received)]) == (3, [])
    seen_by_gm = t.gm.get("export.json").text + t.gm.get().text
    assert [word for word in PLANTED if word not in seen_by_gm] == []
    assert [word for word in PLANTED if word in tap.text] == []
    _, innocent = whole_fight(owner, dice, ruleset, secrets=False)
    assert re.split("(?=<)", tap.text) == re.split("(?=<)", innocent.text)


@pytest.mark.parametrize("how", ["condition", "option"])
def test_a_wrong_guess_at_an_unseen_target_looks_like_any_other_miss(owner, dice, how):
    def miss(wrong):
        t = Party(owner, "psr", goblin={"defense": 5 if wrong else 25})
        tap = Tap(t)
        if wrong and how == "condition":
            t.afflict(t.goblin, "elsewhere")
        dice.next(d20=[12, 14])
        if how == "condition":
            t.anas.attack(t.goblin, target_unseen="on")
        else:
            t.gm.attack(t.goblin, actor=t.ana, **{"wrong_guess" if wrong else "target_unseen": "on"})
        assert (t.anas.cards[-1].rows[0].word, "Wrong guess" in t.gm.get("cards/").text) == ("Miss", wrong)
        tap.look_everywhere()
        return re.split("(?=<)", tap.text)

    assert miss(wrong=True) == miss(wrong=False)


def test_reloading_the_page_tells_nothing_of_a_secret_entry(t):
    t.anas.do("dice/", dice="d6")
    before = RANDOM.sub("", t.anas.get().text + t.anas.stream())
    t.gm.do("dice/", dice="/gmroll d20")
    assert RANDOM.sub("", t.anas.get().text + t.anas.stream()) == before


def test_what_the_gm_rolls_in_secret_for_a_player_is_kept_from_that_player_until_it_is_revealed(t):
    t.gm.do(f"check/?actor={t.ana.key}&check=wisdom", secrecy="gm")
    assert (t.anas.cards, t.gm.cards[-1].tags) == ([], ("Secret: for the GM",))
    assert t.gm.tap("Reveal") == ""
    assert t.anas.cards[-1].rows == t.tv.cards[-1].rows == t.gm.cards[-1].rows


def test_a_roll_asked_for_in_private_is_shown_to_its_player_whoever_taps_it(t):
    assert t.gm.submit("ask/", check="wisdom", secrecy="gm") == ""
    t.gm.do(f"check/?actor={t.ana.key}&check=wisdom")
    assert (len(t.anas.cards[-1].rows), t.bos.cards) == (1, [])


def test_the_hope_from_a_blind_roll_waits_until_it_is_revealed(owner, dice):
    t = Party(owner, "daggerheart")
    dice.next(d12=[9, 2])
    t.anas.do("check/?check=agility", secrecy="blind")
    assert (t.anas.cards[-1].rows, t.anas.offers(), track(t.ana, "hope")) == ((), [], 2)
    assert (t.gm.tap("Reveal"), t.anas.cards[-1].rows[0].total, track(t.ana, "hope")) == ("", 11, 3)


def test_a_roll_revealed_after_its_session_changes_no_track_and_still_verifies(owner, dice):
    t = Party(owner, "daggerheart")
    dice.next(d12=[9, 2])
    t.anas.do("check/?check=agility", secrecy="blind")
    t.gm.do("new-session/")
    assert (t.gm.tap("Reveal", 0), t.tv.cards[0].rows[0].total, track(t.ana, "hope")) == ("", 11, 2)
    assert differences(t.campaign.pk) == []


def test_a_secret_initiative_roll_shows_no_number_until_it_is_revealed(t, dice):
    t.gm.do("start-fight/")
    dice.next(d4=[3])
    t.anas.do("check/?check=initiative", secrecy="blind")
    assert (t.gm.roster["Ana"].initiative, t.anas.roster["Ana"].initiative) == (3, None)
    assert (t.gm.tap("Reveal"), t.anas.roster["Ana"].initiative) == ("", 3)


@pytest.mark.parametrize("afterwards", ["stays", "leaves", "is deleted"])
def test_a_hidden_attacker_is_someone_unseen_until_revealed_and_is_then_known_for_good(owner, dice, afterwards):
    t = Party(owner, goblin={"starts": "hidden"})
    t.bless(t.goblin, name="Goblin cunning", attack="1")
    t.gm.attack(t.ana, actor=t.goblin)
    assert "Goblin" not in t.anas.get().text
    assert [(card.actor, card.title) for card in t.anas.cards] == [("Someone unseen", "attack")]
    t.show(t.goblin, "reveal")
    if afterwards != "stays":
        t.show(t.goblin, "leave") if afterwards == "leaves" else t.goblin.delete()
    assert (t.anas.cards[1].actor, t.anas.cards[1].title) == ("Goblin", "Club")


@pytest.mark.parametrize("afterwards", ["leaves", "is put in reserve", "is deleted"])
def test_a_foe_that_goes_without_being_revealed_stays_secret(owner, dice, afterwards):
    t = Party(owner, goblin={"starts": "hidden"})
    t.gm.attack(t.ana, actor=t.goblin)
    {
        "leaves": lambda: t.show(t.goblin, "leave"),
        "is put in reserve": lambda: edit(t.goblin, starts="reserve"),
        "is deleted": t.goblin.delete,
    }[afterwards]()
    assert [page for page in WATCHING + SEATED if "Goblin" in t.anas.get(page).text] == []


def test_a_name_hidden_before_its_bearer_appears_is_hidden_on_earlier_cards_too(owner, dice):
    t = Party(owner, goblin={"starts": "hidden"})
    t.gm.attack(t.ana, actor=t.goblin)
    t.show(t.goblin, "veil")
    t.show(t.goblin, "reveal")
    assert ("Goblin" in t.anas.get().text, t.anas.cards[0].actor) == (False, "Unknown foe")
    stamp = t.anas.status.log_stamp
    t.show(t.goblin, "unveil")
    assert (t.anas.cards[0].actor, t.anas.status.log_stamp != stamp) == ("Goblin", True)


def test_an_attack_on_a_hidden_target_tells_nothing_of_it(owner, dice):
    goblin = {"starts": "hidden", "resistant": ["fire"], "dexterity": 28}
    t = Party(owner, ana={"weapons": {"Fireball": FIREBALL}}, goblin=goblin, show_hp="number")
    dice.next(d20=[2], d6=[4, 4])
    t.gm.attack(t.goblin, actor=t.ana)
    (row,) = t.anas.cards[-1].rows
    assert (row.target, row.total, row.damage, row.resisted) == ("Someone unseen", None, 8, ())


def test_a_reactions_address_does_not_count_hidden_targets(owner, dice):
    cleave = {"Cleave": SWORD | {"area": True}}
    t = Party(owner, bo={"feats": ["shield_spell"]}, goblin={"starts": "hidden"}, ogre={"weapons": cleave})
    dice.next(d20=[10])
    t.gm.attack([t.goblin, t.bo], actor=t.ogre)
    assert t.bos.offer("Shield").endswith("&row=0")
    assert (t.bos.tap("Shield"), [row.word for row in t.gm.cards[-1].rows]) == ("", ["Hit", "Miss"])


def test_a_card_moved_to_a_hidden_target_is_changed_on_the_screens_that_showed_it(owner, dice):
    t = Party(owner, goblin={"starts": "hidden"})
    t.adjust("damage", 3, t.ogre)
    shown = t.tv.cards[-1].id
    assert t.gm.fix(targets=[t.goblin.key]) == ""
    assert (f"card-{shown}" in t.tv.stream(shown), t.tv.cards[-1].rows) == (True, ())


def test_a_secret_card_gets_the_same_refusal_as_one_that_does_not_exist(t):
    t.gm.do("dice/", dice="/gmroll d20")
    secret = t.gm.offer("Undo").removeprefix(t.gm.viewer.base)
    assert t.anas.post(secret) == t.anas.post("undo/?card=0123456789ab") == "That card is not in the log."


def test_hits_and_misses_narrow_a_defense_and_the_gm_can_reveal_it_or_everything(owner, dice):
    t = Party(owner, goblin={"resistant": ["slashing"]})
    dice.next(d20=[5, 10], d8=[6])
    assert t.anas.attack(t.goblin) == t.anas.attack(t.goblin) == ""
    assert (t.tv.roster["Goblin"].defense, t.tv.cards[1].rows[0].damage) == ("AC 11–15", 8)
    t.show(t.goblin, "defense")
    assert (t.tv.cards[1].rows[0].against, t.tv.roster["Goblin"].hp) == ("against AC 13", None)
    t.show(t.goblin, "all")
    assert (t.tv.cards[1].rows[0].damage, t.tv.roster["Goblin"].hp.value) == (4, 8)


def test_the_table_learns_a_defense_afresh_once_the_gm_has_changed_it(t, dice):
    dice.next(d20=[10, 12])
    t.anas.attack(t.ogre)
    edit(t.ogre, sheet={"max_hp": 50, "defense": 20})
    assert (t.tv.roster["Ogre"].defense, t.anas.attack(t.ogre), t.tv.roster["Ogre"].defense) == ("AC ≤15", "", "AC 18+")


def test_a_campaign_can_show_foes_defense(owner):
    assert [Party(owner, show_defense=each).tv.roster["Ogre"].defense for each in (False, True)] == ["AC ?", "AC 11"]


@pytest.mark.parametrize(
    ("setting", "band", "number"), [("none", "", None), ("band", "badly hurt", None), ("number", "badly hurt", 20)]
)
def test_a_campaign_shows_foes_hit_points_as_nothing_a_word_or_a_number(owner, setting, band, number):
    t = Party(owner, show_hp=setting, ogre={"counters": ["Wyrdfire 3"]})
    t.set_tracks(t.ogre, hp=20)
    t.gm.do(f"step/?character={t.ogre.key}&track=counter:Wyrdfire&by=-1")
    ogre = t.tv.roster["Ogre"]
    assert (ogre.band, ogre.hp and ogre.hp.value, len(t.tv.cards)) == (band, number, bool(number))


def test_a_campaign_can_hide_foes_dice_and_totals_even_from_a_cards_history(owner, dice):
    t = Party(owner, show_totals=False)
    t.gm.do("start-fight/")
    dice.next(d20=[17], d6=[5])
    t.gm.attack(t.ana, actor=t.ogre)
    assert t.gm.fix(bonus="4242") == ""
    (row,) = t.anas.cards[-1].rows
    assert (row.word, row.damage, row.total, row.natural, row.terms, row.damage_faces) == ("Hit", 6, None, (), (), ())
    assert (t.anas.cards[-1].history, t.anas.roster["Ogre"].initiative) == (("The GM added Bonus to the roll",), None)


def test_a_players_fix_form_offers_no_hidden_foe_and_none_of_the_gms_options(owner, dice):
    t = Party(owner, "psr", goblin={"starts": "hidden"})
    t.anas.attack(t.ogre)
    labels = set(t.anas.dialog(t.anas.offer("Fix…")).labels)
    assert labels & {"Ogre", "Goblin", "Wrong guess", "Overrule the verdict"} == {"Ogre"}
    assert "no longer at the table" in t.anas.fix(targets=t.goblin.key)
