"""What a later release must still find in a campaign. Wording may change; these may not."""

from hashlib import sha256

from characters.models import Seat
from combat.discord.models import Post, Webhook
from combat.log import reading
from combat.log.countdowns import countdowns
from combat.log.entries import DeclaredAdjustment, DeclaredAttack, DeclaredRoll, DeclaredWithSaves
from combat.log.scene import scene_of
from tests.pictures import colour_of

PASSWORD = "only for this fixture"
NOWHERE = "https://discord.invalid"
"""Where the fixtures' webhooks point. No such name can exist, and only make.py lets ToHit accept it."""


def facts_of(campaign):
    """Name only what every earlier release recorded, or its facts.json would no longer match."""
    scene = scene_of(campaign.pk)
    stored = {(each.key, weapon.key) for each in campaign.characters.all() for weapon in each.weapons.all()}
    return {
        "name": campaign.name,
        "characters": [
            [
                each.name,
                each.role,
                each.sheet.defense,
                scene.creature(each.key)["hp"],
                [weapon.name for weapon in each.weapons if (each.key, weapon.key) in stored],
            ]
            for each in scene.members.values()
        ],
        "fights": [[fight.name, [str(foe) for foe in fight.foes.all()]] for fight in campaign.fights.all()],
        "log": [
            f"{entry.ref} {entry.body.kind}{' undone' * entry.body.undone} {sorted(entry.body.faces.values())}"
            for entry in reading.everything(campaign.pk, scene.seq)
        ],
        "state": scene.state,
    }


def details_of(campaign):
    """What releases from 0.2.0 on also record, in details.json. An export carries all of it."""
    return cards_of(campaign) | table_of(campaign)


def cards_of(campaign):
    """The cards of each sort, by their refs."""
    scene = scene_of(campaign.pk)
    heads = list(reading.heads(campaign.pk, 0, scene.seq))

    def cards(wanted, declared=object):
        return [each.ref for each in heads if isinstance(each.body.declared, declared) and wanted(each.body)]

    def rolled_with_advantage(body):
        return any(each.get("advantage") for each in body.declared.save_options.values())

    return {
        "spells with slots": cards(lambda body: body.declared.options.get("slot"), DeclaredAttack),
        "homebrew abilities": cards(lambda body: body.declared.weapon == "Lantern Ward", DeclaredAttack),
        "offers taken": cards(lambda body: body.declared.answers, DeclaredWithSaves),
        "saves waiting": cards(lambda body: body.report.waiting),
        "saves with advantage": cards(rolled_with_advantage, DeclaredWithSaves),
        "multiattacks": cards(lambda body: body.declared.parts, DeclaredAttack),
        "tag teams": cards(lambda body: body.declared.joined, DeclaredRoll),
        "objects attacked": cards(lambda body: scene.scenery.keys() & body.declared.targets, DeclaredAttack),
        "players' own damage": cards(lambda body: body.author and body.declared.how == "damage", DeclaredAdjustment),
        "merged taps": [
            each.ref for each in heads if each.seq != each.thread and not (each.body.declared or each.body.history)
        ],
        "secret": cards(lambda body: body.secrecy != "public"),
        "revealed": cards(lambda body: body.revealed),
        "real dice": cards(lambda body: body.typists),
        "corrected": cards(lambda body: body.declared.verdicts, DeclaredRoll),
        "undone": cards(lambda body: body.undone),
        "by a co-GM": cards(lambda body: body.gm == "Sam"),
        "corrected by a co-GM": cards(lambda body: any(each.gm == "Sam" for each in body.history)),
        "with a deleted foe": cards(lambda body: body.cast.keys() - scene.members.keys() - scene.scenery.keys()),
        "of an earlier session": [each.ref for each in heads if each.session < scene.session],
    }


def table_of(campaign):
    scene = scene_of(campaign.pk)
    creatures = [scene.creature(each.key) for each in scene.present]
    colours = {each.key: list(colour_of(bytes(each.picture))) for each in campaign.portraits.all()}
    return {
        "effects": [
            [each.name, sorted(status.track for status in each.statuses)] for each in creatures if each.statuses
        ],
        "concentrating": [[each.name, each.concentrating] for each in creatures if each.concentrating],
        "countdowns": [[each.setup.name, each.left, each.setup.size, each.setup.secret] for each in countdowns(scene)],
        "hidden": [each.name for each in creatures if scene.is_hidden(each.key)],
        "aliases": [[each.name, scene.alias(each.key)] for each in creatures if scene.alias(each.key)],
        "portraits": [[each.name, colours[each.portrait]] for each in campaign.characters.exclude(portrait="")],
    }


def kept_on_the_server(campaign):
    """What only a database holds, also in details.json."""
    library = campaign.owner.librarycreature_set.filter(ruleset=campaign.ruleset).exclude(imported={})
    posts = Post.objects.filter(webhook__campaign=campaign).order_by("pk")
    return {
        "links": [campaign.join_path, campaign.tv_path],
        "seats": [each.path for each in Seat.objects.filter(character__campaign=campaign).order_by("pk")],
        "GMs": [[each.user.username, each.name] for each in campaign.gms.all()],
        "open invitations": [
            [each.path, each.expires_at.isoformat()] for each in campaign.invitations.filter(taken_by=None)
        ],
        "pictures": sorted(sha256(each.picture).hexdigest() for each in campaign.portraits.all()),
        "imported": [[each.name, each.imported] for each in campaign.characters.exclude(imported={})],
        "imported into the library": [
            [each.name, each.sheet, [[attack.name, attack.stats] for attack in each.attacks.all()]] for each in library
        ],
        "webhook": [[each.address, each.start, each.cursor] for each in Webhook.objects.filter(campaign=campaign)],
        "posts": [[each.thread, [part["message"] for part in each.parts]] for each in posts],
    }
