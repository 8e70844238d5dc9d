"""Finding the board in a picture, with no help."""

from dataclasses import replace

import numpy as np

from calibration.errors import NoBoardError
from calibration.geometry import Image
from calibration.growing import grow
from calibration.placing import place
from calibration.pose import Camera
from calibration.pyramid import Pyramid
from calibration.refining import by_section, refine
from calibration.seeds import seeds_by_level
from calibration.view import BoardView


def find_board(image: Image, *, thorough: bool = True) -> BoardView:
    pyramid = Pyramid(image)
    for seeds in seeds_by_level(pyramid):
        for seed in seeds[:4]:
            patchwork = grow(pyramid, seed)
            if patchwork is None or patchwork.found.sum() < 80:
                continue
            placement = place(patchwork)
            grid = patchwork.grid.from_origin(placement.origin)
            rough = BoardView(grid.homography, pyramid.size, grid.lens, Camera(8, 8, 20))
            survey = refine(pyramid, rough, patchwork.cell)
            if survey and placement.lead > 6 and by_section(survey.floor).min() > 15:
                return replace(survey.view.upright(), confidence=float(np.clip(placement.lead / 16, 0, 1)))
    raise NoBoardError("no_board")
