"""Two game sessions of a demo campaign, played through the pages, that use everything that can be stored."""

from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from PIL import Image

from characters.gms import changes
from characters.models import Fight
from combat.discord import leases
from combat.discord.client import Answer
from combat.log.countdowns import countdowns
from combat.log.scene import scene_of
from tests.imports.test_pages import confirm
from tests.pictures import BLUE, RED, encoded
from tests.web.admin_pages import page, save
from tests.web.people import co_gm, gm, player

from .facts import NOWHERE

WARD = {"whom": "ally", "does": "nothing", "resolution": "automatic", "uses": 3, "to_defense": 2, "concentration": True}
EDGE = {"when": "after_my_hit", "damage": "1d4", "uses": 2, "text": "The blade remembers the forge."}
FOES = "Name,Defense,HP,Attack,To Hit,Damage\nWeir Eel,12,9,Bite,+4,1d6+2\nMarsh Warden,15,11,Eel spear,+5,1d6+3\n"


class Evening:
    def __init__(self, campaign, second_gm):
        self.campaign, self.rules, self.master = campaign, campaign.rules, gm(campaign)
        self.party = list(campaign.characters.filter(role="pc"))
        # The fourth player has no phone.
        self.phones = [player(each) for each in self.party[:3]]
        (self.hero, self.friend), (self.phone, self.other) = self.party[:2], self.phones[:2]
        self.foe = campaign.characters.filter(role="npc", starts="table").last()
        self.sam = co_gm(campaign, second_gm)

    def play(self):
        self.prepare()
        self.finish_the_demos_fight()
        self.post_to_discord()
        self.between_fights()
        self.send(self.master, "new-session/")
        self.send(self.master, "rest/", rest="long")
        self.start_the_prepared_fight()
        self.use_the_rulesets_own()
        self.leave_things_running()

    def send(self, person, path, **changes):
        problem = person.submit(path, **changes)
        assert not problem, f"{self.rules.key}, {path}: {problem}"

    def use(self, person, target, weapon=None, actor=None, **options):
        problem = person.attack(target, weapon, actor, **options)
        assert not problem, f"{self.rules.key}, {weapon}: {problem}"

    def write_ability(self, character, name, **parts):
        address = f"{page('weapon', 'add')}?character={character.pk}"
        assert save(self.master.client, address, name=name, **parts).status_code == 302, name

    def prepare(self):
        campaign, client = self.campaign, self.master.client
        changes.invite(campaign, campaign.owner_id, "Olga")
        client.post(f"{self.master.viewer.base}discord/connect/", {"webhook": f"{NOWHERE}/api/webhooks/1/made-up"})
        for place in (f"campaign:{campaign.pk}", f"library:{self.rules.key}"):
            preview = client.post(reverse("admin:characters_import"), {"place": place, "text": FOES})
            confirm(client, preview.text, starts="reserve")
        for person, character, colour in ((self.phone, self.hero, RED), (self.master, self.foe, BLUE)):
            picture = SimpleUploadedFile("face.jpg", encoded(Image.new("RGB", (400, 300), colour)))
            address = f"{person.viewer.base}portrait/?character={character.key}"
            person.client.post(address, {"picture": picture, "alike": "on"})

        self.write_ability(self.hero, "Lantern Ward", **WARD)
        self.write_ability(self.hero, "Ember Edge", **EDGE)
        dodge = next(key for key in ("dexterity_save", "reflex_save", "agility_reaction") if key in self.rules.check)
        self.warden = campaign.characters.get(name="Marsh Warden")
        self.write_ability(self.warden, "Sluice", resolution="save_half", save=dodge, save_dc=12, damage="1d4")
        self.write_ability(self.warden, "Multiattack", sequence="Eel spear 2")
        self.fight = Fight.objects.create(campaign=campaign, name="The second wave")
        self.fight.foes.create(character=self.warden)
        self.fight.foes.create(character=campaign.characters.get(name="Weir Eel"), count=2, hidden=True)

    def finish_the_demos_fight(self):
        master, send = self.master, self.send
        send(master, f"effect/?character={self.hero.key}", name="Bless", attack="1d4")
        self.use(self.phone, self.foe)
        send(master, master.offer("Fix…"), **{"verdict-0": "hit"})
        send(self.phone, next(each.url for each in self.phone.cards[-1].offers if "Ember Edge" in each.label))
        send(self.sam, self.sam.offer("Undo"))
        send(master, master.offer("Redo"))
        send(self.other, "attack/", secrecy="gm")
        send(master, master.offer("Reveal"))
        send(master, f"show/?character={self.foe.key}&how=defense")
        for _ in range(3):
            # The rules may refuse some of these, as at any table.
            for person in (self.phone, self.other, master):
                person.submit("attack/")
            self.sam.submit("next-turn/")
        send(master, "end-fight/")
        fallen = self.campaign.characters.filter(role="npc", starts="table").first()
        assert master.client.post(page("character", "delete", fallen.pk), {"post": "yes"}).status_code == 302

    def post_to_discord(self):
        """Nothing is sent: each message is recorded as taken. Later cards are left waiting."""
        while waiting := leases.with_work_to_do():
            for lease in filter(None, map(leases.begin, waiting)):
                leases.finish(lease, Answer("done", message=str(1000 + lease.post.pk)))

    def between_fights(self):
        master, phone, send = self.master, self.phone, self.send
        send(master, f"adjust/?character={self.hero.key}", amount="1")
        undo_later = master.offer("Undo")
        send(phone, "dice/", dice="2d6+3", real="on")
        assert not phone.throw(3, 5)
        send(self.sam, "dice/", dice="/gmroll 1d20 Wandering eels")
        send(self.other, "check/", check=next(each.key for each in self.rules.checks if not each.offered))
        send(phone, "note/", text="Ein Luftzug von der Nordtür.")
        # Far enough for a checkpoint, and then a correction behind it.
        for _ in range(50 - self.campaign.entry_set.count() % 50):
            send(self.other, "dice/", dice="4d6kh3")
        send(master, undo_later)

    def start_the_prepared_fight(self):
        master, send = self.master, self.send
        send(master, "start-fight/", fight=self.fight.pk)
        self.warden = self.campaign.characters.filter(group="Marsh Warden").get()
        assert save(master.client, page("character", "change", self.warden.pk), alias="Hooded one").status_code == 302
        if self.rules.turns.spotlight:
            send(master, f"spotlight/?character={self.hero.key}")
        else:
            send(master, "initiative/", **{each.key: 30 - place for place, each in enumerate(self.party)})
            send(master, "next-turn/")
        for person in self.phones:
            send(master, f"adjust/?character={person.viewer.character}", how="heal", amount="20")
        self.use(master, self.friend, "Multiattack", self.warden)
        send(master, f"adjust/?character={self.friend.key}", how="heal", amount="20")
        self.use(master, [self.hero], "Sluice", self.warden)
        self.phone.do(self.phone.status.me.prompts[0].url, advantage="1")
        self.other.do("hp/", how="damage", amount="1")
        for _ in range(2):
            self.other.do("step/?track=hp&by=-1")

    def use_the_rulesets_own(self):
        if self.rules.key in ("5e", "bg3"):
            self.use(self.phones[2], self.friend, "Haste", slot=3)
        if self.rules.key == "psr":
            self.other.do("attack/", weapon=self.friend.weapons.first().key, target="scenery_wood")
        if self.rules.key == "daggerheart":
            self.send(self.master, f"tracks/?character={self.hero.key}", **{"track-hope": 5})
            self.use(self.phone, self.foe, partner=self.friend.key)
            self.send(self.other, self.other.offer("Join the tag team…"))

    def leave_things_running(self):
        master, send = self.master, self.send
        self.use(self.phone, self.friend, "Lantern Ward")
        send(master, f"effect/?character={self.friend.key}", name="Marsh luck", save="1d4", lasts="fight")
        send(master, "add-countdown/", name="The tide", size=4)
        send(self.sam, "add-countdown/", name="The weir gives way", size=6, secret="on")
        tide = next(each for each in countdowns(scene_of(self.campaign.pk)) if each.setup.name == "The tide")
        send(master, f"countdown/?countdown={tide.key}&how=down")
        self.use(master, [self.friend], "Sluice", self.warden)
