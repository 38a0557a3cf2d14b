"""Five characters of level 5 with their class features and spells, and what they fight."""

from tests.building import make_campaign, make_character

WIZARD = ["Fire Bolt", "Shield", "Magic Missile", "Scorching Ray", "Fireball", "Hold Person"]
CLERIC = ["Sacred Flame", "Bless", "Bane", "Healing Word", "Cure Wounds", "Guiding Bolt", "Shield of Faith"]
CLERIC += ["Hold Person", "Spiritual Weapon", "Spirit Guardians", "Hunter's Mark", "Magic Missile"]
ROAR = {"resolution": "save_half", "save": "dexterity_save", "save_dc": 13, "damage": "2d6[fire]", "kind": "ranged"}


def heroes_campaign(owner):
    """Returns the campaign, and its characters by name."""
    campaign = make_campaign(owner, "5e", players_save=True)

    def hero(name, job, weapons, abilities, **sheet):
        sheet |= {"class": job, "level": 5, "max_hp": 40, "defense": 15, "abilities": abilities}
        return make_character(campaign, name, "pc", weapons, **sheet)

    sword, axe = {"Longsword": {"damage": "1d8[slashing]"}}, {"Greataxe": {"damage": "1d12[slashing]"}}
    rapier, mace = {"Rapier": {"damage": "1d8[piercing]", "traits": ["finesse"]}}, {"Mace": {"damage": "1d6"}}
    ogre = {"Club": {"attack_bonus": "6", "damage": "2d6+4[bludgeoning]"}, "Cinders": ROAR}
    cast = [
        hero("Kael", "paladin", sword, ["Divine Smite", "Lay on Hands"], strength=16, slots=[4, 1]),
        hero("Wren", "rogue", rapier, ["Sneak Attack", "Uncanny Dodge"], dexterity=16),
        hero("Borga", "barbarian", axe, ["Rage", "Reckless Attack"], strength=16),
        hero("Ilse", "cleric", mace, CLERIC, wisdom=16, slots=[4, 3, 2]),
        hero("Tam", "wizard", {}, WIZARD, intelligence=16, slots=[4, 3, 2]),
        make_character(campaign, "Ogre", "npc", ogre, defense=11, max_hp=300),
    ]
    return campaign, {each.name: each for each in cast}
