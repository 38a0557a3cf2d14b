import pytest

from combat.archive.verify import differences

from .party import Party


@pytest.fixture
def party(owner, dice):
    """Whatever a test has corrected must still verify."""
    made = []
    yield lambda *args, **settings: made.append(Party(owner, *args, **settings)) or made[-1]
    assert [differences(each.campaign.pk) for each in made] == [[]] * len(made)
