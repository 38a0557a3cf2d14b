"""Plays a ruleset as the play layer does, with listed faces and no database."""

from dataclasses import replace

from combat.rules import resolve_attack
from combat.rules.attack import Attack, Attempt, Blow
from combat.rules.creature import Status
from combat.rules.dice.throwing import Dice, Listed
from combat.rules.registry import find_ruleset
from combat.rules.resolve import blow_of, roll_check, roll_damage, roll_to_hit
from combat.rules.terms import Throw
from combat.rules.tracks import TABLE, expire, fold, put


def shown(document, *names):
    """The named parts of what `tohit resolve` prints. A refusal has only its reason."""
    result = resolve_attack(document)
    if result["verdict"] == "refused":
        return result["reason"]
    return tuple(result.get(name) for name in names or ("verdict", "total", "damage"))


def attack(ruleset, weapon, attacker=None, target=None, house=None, **options):
    """A document for `tohit resolve`. Among the options, d20=[14] and the like are faces."""
    faces = {name: options.pop(name) for name in list(options) if name[0] == "d" and name[1:].isdigit()}
    parts = {"attacker": attacker, "weapon": weapon, "target": target, "options": options, "house_rules": house}
    return {"ruleset": ruleset, "faces": faces, **parts}


def labels(result):
    return [term.label for term in result.roll.terms]


class Scene:
    """A hero, an ally and a foe. Faces are given in the order rolled, and must be used up."""

    def __init__(self, ruleset, hero=None, foe=None, ally=None, **house):
        self.rules = find_ruleset(ruleset)
        self.house = self.rules.house_rules.read(house)
        self.sheets = {"hero": hero or {}, "ally": ally or {}, "foe": foe or {}}
        self.state, self.turn, self.notes = {}, None, []

    def __getitem__(self, key):
        values = self.state.get(key, {})
        if key == TABLE:
            return self.rules.table(2, values)
        role = "npc" if key == "foe" else "pc"
        return self.rules.creature(key, key.title(), role, self.rules.sheet.read(self.sheets[key]), values)

    def tracks(self, key, *names):
        return tuple(self[key][name] for name in names)

    def conditions(self, key):
        return {condition.key for condition in self[key].conditions}

    def offered(self, key):
        attempt = self.attempt(key, {})
        return [check.key for check in self.rules.checks if check.offered and check.offered(attempt)]

    def apply(self, *effects):
        self.state = fold(self.state, effects)
        return self

    def rule(self, ruling):
        self.notes += [f"{note.about} {note.text}" for note in ruling.notes]
        self.apply(*ruling.effects)

    def set(self, key, **tracks):
        return self.apply(*(put(key, track, value) for track, value in tracks.items()))

    def give(self, key, *conditions):
        known = {condition.key: condition for condition in self.rules.conditions}
        return self.apply(*(self[key].gain(known[name]) for name in conditions))

    def bless(self, key):
        return self.apply(Status("Bless", attack="1d4", save="1d4").on(key))

    def heal(self, key, amount):
        return self.apply(*self[key].heal(amount))

    def hurt(self, key, amount, critical=False):
        self.rule(self.rules.wound(Blow(target=self[key], by_type={"": amount}, house=self.house, critical=critical)))
        return self

    def start_turn(self, key):
        ending = self[self.turn].reset("turn_end") if self.turn else []
        self.turn = key
        return self.apply(*ending, *self[key].reset("turn"), expire(f"turn:{key}"))

    def rest(self, key, rolled=0):
        rest = next(each for each in self.rules.rests if each.key == key)
        self.rule(rest.then(self[TABLE], rolled, 2))
        for each in (self["hero"], self["ally"]):
            self.apply(*each.reset("short", key))
            self.rule(rest.each(each))
        return self

    def attempt(self, actor, options):
        return Attempt(
            actor=self[actor],
            options=self.rules.options.read(options),
            house=self.house,
            table=self[TABLE],
            allies={key: self[key] for key in ("hero", "ally")},
            in_turn=self.turn == actor,
        )

    def declare(self, weapon, actor="hero", target="foe", **options):
        attempt = self.attempt(actor, options)
        return Attack(**vars(attempt), weapon=self.rules.weapon.read(weapon), target=self[target])

    def attack(self, weapon, *faces, actor="hero", target="foe", **options):
        declared, listed = self.declare(weapon, actor, target, **options), Listed({0: faces})
        dice = Dice(source=listed)
        paid = self.rules.costs(declared)
        result = roll_damage(self.rules, declared, roll_to_hit(self.rules, declared, dice), dice)
        listed.check_used_up()
        self.rule(paid)
        if result.damage:
            self.rule(self.rules.wound(blow_of(replace(declared, target=self[target]), result)))
        self.rule(self.rules.aftermath(declared, result.outcome))
        return result

    def check(self, key, *faces, actor="hero", against=None, **options):
        check, attempt, listed = self.rules.check[key], self.attempt(actor, options), Listed({0: faces})
        assert not check.offered or check.offered(attempt), f"{key} is not offered"
        paid = check.costs(attempt)
        result = roll_check(check, attempt, against, Dice(source=listed))
        listed.check_used_up()
        throw = result.roll.against(result.defense or 0) if result.roll else Throw((), 0, 0)
        self.rule(paid.plus(check.then(attempt, result.outcome, throw)))
        return result
