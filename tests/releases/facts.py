"""What a later release must still find in a campaign. Wording may change; these may not."""

from combat.log import reading
from combat.log.scene import scene_of

PASSWORD = "only for this fixture"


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
