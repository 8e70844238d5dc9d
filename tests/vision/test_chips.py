from dataclasses import replace

import cv2
import numpy as np
import pytest

from engine.faces import FACES
from engine.pieces import CHIPS, VORTEX, Chip, Color, Shape
from simulation.things import CARD, Disc, SandTimer
from tests.vision.tables import (
    BETWEEN,
    GREEN_PLANET,
    SECTIONS,
    YELLOW_PLANET,
    photograph,
    read,
    reading_in_ink,
    renderer,
    standing,
)
from vision.reading.chips import NO_PRIOR, ChipPrior
from vision.reading.flat import FlatBoard
from vision.reading.hues import board_hues, spread_hues
from vision.reading.sections import quarter_of
from vision.reading.table import read_table
from vision.reading.vortex import VortexSeen

RED_MOON = Chip(Color.RED, Shape.CIRCLE)


def read_chip(things, spoil=None):
    image, view = photograph([*standing(), *things])
    if spoil:
        spoil(image, view)
    reading = read_table(image, view=view, board=renderer().setting.board)
    return reading.chip, "chip" in reading.unsure


@pytest.mark.parametrize("chip", CHIPS, ids=str)
def test_each_chip_is_read_anywhere_on_the_plate_at_any_turn(chip):
    random = np.random.default_rng(CHIPS.index(chip))
    assert read_chip([Disc(chip, *random.uniform(7.5, 8.5, 2), CARD, random.uniform(0, 7))]) == (chip, False)


@pytest.mark.parametrize("chip", CHIPS[:-1:5], ids=str)
def test_a_chip_may_lie_on_its_own_target(chip):
    x, y = renderer().setting.board.goal(chip).cell
    assert read_chip([Disc(chip, x + 0.5, y + 0.5, 0, 1.0)]) == (chip, False)


def on_the_vortex(degrees, east=0.0, south=0.0):
    """The vortex chip, turned so far from the print under it."""
    x, y = cell = renderer().setting.board.goal(VORTEX).cell
    return [Disc(VORTEX, x + 0.5 + east, y + 0.5 + south, 0, np.radians(90 * quarter_of(cell) + degrees))]


@pytest.mark.parametrize("degrees", [-120, -40, 40, 90, 180])
def test_the_vortex_chip_is_told_from_the_vortex_by_its_turn(degrees):
    assert read_chip(on_the_vortex(degrees)) == (VORTEX, False)


def test_the_vortex_chip_that_is_only_off_centre_is_unsure():
    assert read_chip(on_the_vortex(0, 0.13, -0.1))[1]


@pytest.mark.parametrize(
    ("turn", "focus", "blue", "is_sure"),
    [(45, 0.9, 8, True), (45, 0.55, 8, False), (120, 0.55, 8, True), (120, 0.9, 0, False)],
)
def test_a_swirl_with_smeared_colours_must_be_turned_farther(turn, focus, blue, is_sure):
    chance = VortexSeen(turn, strength=25, iris=1, focus=focus, blue=blue, bright_turn=turn).chance_of_chip
    assert chance > 0.9 if is_sure else 0.1 < chance < 0.5


@pytest.mark.parametrize("degrees", [-40, 90])
def test_a_print_whose_colours_alone_have_moved_is_not_taken_for_the_chip(degrees):
    """As under heavy compression, which keeps the brightness."""

    def with_the_prints_brightness(image, _):
        mixed = cv2.cvtColor(image, cv2.COLOR_BGR2YCrCb)
        mixed[..., 0] = cv2.cvtColor(photograph(standing())[0], cv2.COLOR_BGR2GRAY)
        image[:] = cv2.cvtColor(mixed, cv2.COLOR_YCrCb2BGR)

    assert read_chip(on_the_vortex(degrees), with_the_prints_brightness) == (None, True)


@pytest.mark.parametrize("quarters", range(4))
def test_the_printed_vortex_is_no_chip_in_any_corner(quarters):
    faces = [FACES[name] for name in SECTIONS]
    reading = read(standing(), renderer(tuple(faces[quarters:] + faces[:quarters])))
    assert (reading.chip, reading.unsure) == (None, frozenset())


@pytest.mark.parametrize(
    "things",
    [[], [Disc(None, 8, 8, CARD)], [SandTimer(8, 8, CARD)], [Disc(RED_MOON, 4.5, 4.5)]],
    ids=["bare plate", "face down", "sand timer", "stray chip on the floor"],
)
def test_what_is_no_chip(things):
    assert read_chip(things) == (None, False)


def test_two_chips_in_the_centre_are_unsure():
    assert read_chip([Disc(RED_MOON, 7.55, 7.6, CARD), Disc(CHIPS[5], 8.45, 8.4, CARD)])[1]


@pytest.mark.parametrize("sleeve", [(120, 150, 205), (60, 60, 60)], ids=["skin", "as grey as the plate"])
def test_a_covered_centre_is_unsure(sleeve):
    def reach_over(image, view):
        start, end = view.to_image([(20, 9), (8, 8)]).astype(int).tolist()
        cv2.line(image, start, end, sleeve, round(2.6 * view.cell_pixels))

    assert read_chip([Disc(RED_MOON, 8, 8, CARD)], reach_over) == (None, True)


def test_an_olive_print_is_made_green_again():
    board = renderer().setting.board
    flat = FlatBoard.of(*photograph([]))
    image = flat.image.copy()
    inks = {Color.GREEN: (50, 150, 138), Color.YELLOW: (50, 190, 205)}
    for (x, y), chip in board.targets:
        if chip.color in inks:
            image[(y + 2) * 32 : (y + 3) * 32, (x + 2) * 32 : (x + 3) * 32] = inks[chip.color]
    image[0, :2] = list(inks.values())
    olive = replace(flat, image=image)
    spread = spread_hues(olive, board_hues(olive, board.targets), None).image
    green, yellow = cv2.cvtColor(spread[:1, :2], cv2.COLOR_BGR2HSV)[0, :, 0] * 2.0
    assert green > 88
    assert 40 < yellow < 52


@pytest.mark.parametrize(
    ("ink", "hue", "chip"),
    [(GREEN_PLANET, 46, GREEN_PLANET), (YELLOW_PLANET, 62, GREEN_PLANET), (YELLOW_PLANET, 44, YELLOW_PLANET)],
    ids=["olive", "lime", "lemon"],
)
def test_a_chip_printed_in_another_shade_than_the_board_is_sure(ink, hue, chip):
    reading = reading_in_ink(ink, hue)
    assert (reading.chip, reading.unsure) == (chip, set())
    assert sum(reading.chip_chances.values()) == pytest.approx(1)


@pytest.mark.parametrize(("chip", "hue"), [(GREEN_PLANET, BETWEEN), (YELLOW_PLANET, 52)])
def test_an_ink_between_two_colours_is_sure_once_the_table_has_named_it(chip, hue):
    first = reading_in_ink(chip, hue)
    assert first.unsure == {"chip"}
    second = reading_in_ink(chip, hue, NO_PRIOR.having_seen(first, chip))
    assert (second.chip, second.unsure) == (chip, set())


def test_the_pile_settles_a_doubt_but_does_not_overrule_a_plain_chip():
    prior = ChipPrior(pile=frozenset(CHIPS) - {YELLOW_PLANET})
    assert reading_in_ink(GREEN_PLANET, BETWEEN + 4).unsure == {"chip"}
    settled, plain = (
        reading_in_ink(GREEN_PLANET, BETWEEN + 4, prior),
        reading_in_ink(YELLOW_PLANET, 36, prior),
    )
    assert (settled.chip, settled.unsure) == (GREEN_PLANET, set())
    assert (plain.chip, plain.unsure) == (YELLOW_PLANET, set())
