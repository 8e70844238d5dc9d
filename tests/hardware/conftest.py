import pytest

from tests.hardware.bench import Bench


@pytest.fixture
def bench():
    """Makes benches, and closes them."""
    made = []

    def make(*pins, **sound):
        made.append(Bench(*pins, **sound))
        return made[-1]

    yield make
    for each in made:
        each.panel.close()
