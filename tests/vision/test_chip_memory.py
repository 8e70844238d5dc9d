from engine.pieces import Chip, Color, Shape
from tests.vision.tables import BETWEEN, GREEN_PLANET, YELLOW_PLANET, reading_in_ink
from vision.watching.chip_memory import ChipMemory


def test_a_corrected_chip_teaches_its_ink_and_undoes_the_misreading():
    doubtful, memory = reading_in_ink(GREEN_PLANET, BETWEEN), ChipMemory()
    memory.learn(1, YELLOW_PLANET, doubtful)
    memory.learn(1, GREEN_PLANET, doubtful)
    assert memory.prior.hues.keys() == {Color.GREEN}
    assert not reading_in_ink(GREEN_PLANET, BETWEEN, memory.prior).unsure

    memory.learn(2, Chip(Color.BLUE, Shape.SQUARE), doubtful)  # Tapped, while the old chip still lies there.
    assert memory.prior.hues.keys() == {Color.GREEN}
