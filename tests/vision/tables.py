"""Simulated tables laid out to order."""

from dataclasses import replace
from functools import cache
from random import Random

import cv2
import numpy as np

from calibration import find_board
from engine.faces import FACES
from engine.pieces import Chip, Color, Shape
from simulation.renderer import Renderer, random_setting
from simulation.things import CARD, Disc, Plate, Robot
from vision.reading.chips import NO_PRIOR
from vision.reading.table import read_table

SECTIONS = ("1A", "2B", "3D", "4A")
ROBOTS = {Color.RED: (2, 4), Color.GREEN: (12, 3), Color.BLUE: (4, 11), Color.YELLOW: (10, 13)}
SIZE = (1280, 960)


@cache
def renderer(faces=tuple(FACES[name] for name in SECTIONS), silver=False):
    setting = random_setting(Random(1), faces=faces, size=SIZE, max_tilt=25)
    return Renderer(replace(setting, look=replace(setting.look, silver=silver)))


@cache
def _view(table):
    view = find_board(table.photograph([Plate()], Random(0)))
    return min(
        map(view.turned, range(4)), key=lambda turned: np.abs(turned.corners - table.setting.corners).max()
    )


def standing(robots=ROBOTS):
    return [Robot(color, x + 0.5, y + 0.5) for color, (x, y) in robots.items()]


def photograph(things, table=None):
    """The picture, and its view with north as the simulation has it."""
    table = table or renderer()
    image = table.photograph([Plate(), *things], Random(0))
    return image, _view(table)


def read(things, table=None, **options):
    image, view = photograph(things, table)
    return read_table(image, view=view, **options)


def reading_in_ink(chip, hue, prior=NO_PRIOR):
    """Of a chip that is printed in this hue, whatever the board's inks are."""
    image, view = photograph([*standing(), Disc(chip, 8, 8, CARD, 0.4)])
    x, y = view.to_image([(8, 8)])[0].round().astype(int)
    near = np.s_[y - 20 : y + 20, x - 20 : x + 20]
    hsv = cv2.cvtColor(image[near], cv2.COLOR_BGR2HSV)
    hsv[hsv[..., 1] > 25, 0] = hue / 2
    image[near] = cv2.cvtColor(hsv, cv2.COLOR_HSV2BGR)
    return read_table(image, view=view, board=renderer().setting.board, prior=prior)


GREEN_PLANET, YELLOW_PLANET = Chip(Color.GREEN, Shape.SQUARE), Chip(Color.YELLOW, Shape.SQUARE)
BETWEEN = 36
"""The hue before white balance at which the green chip's dark ink is neither green nor yellow."""
