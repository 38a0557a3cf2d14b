"""The cast and the props that tests of the web app share."""

import random
from collections import defaultdict, deque

import pytest

from characters.demo import demo_campaign
from combat.rules.dice import throwing as rules_dice
from combat.rules.registry import find_ruleset


class LoadedDice:
    """Shows the faces that a test lists, and after those, seeded ones."""

    def __init__(self):
        self._waiting = defaultdict(deque)
        self._rest = random.Random(20)
        self.thrown = 0

    def next(self, **faces):
        """As in `dice.next(d20=[17], d6=[3, 5])`. Replaces any faces that were left over."""
        self._waiting.clear()
        for size, values in faces.items():
            self._waiting[int(size[1:])].extend(values)

    def randint(self, low, high):
        self.thrown += 1
        return self._waiting[high].popleft() if self._waiting[high] else self._rest.randint(low, high)


@pytest.fixture
def dice(monkeypatch):
    loaded = LoadedDice()
    monkeypatch.setattr(rules_dice, "_SYSTEM", loaded)
    return loaded


@pytest.fixture
def owner(db, django_user_model):
    return django_user_model.objects.create_user("owner", password="a long password", is_staff=True)


@pytest.fixture
def demo(owner):
    """Makes the demo campaign of a ruleset."""
    return lambda ruleset: demo_campaign(find_ruleset(ruleset), owner)
