"""A film to upload."""

import cv2
import numpy as np

from tests.support.camera_rig import easy_round, small_table
from tests.support.videos import write_video


def film_a_try(path):
    """It is filmed from the table's other side, with no chip in sight. Returns its puzzle and its moves."""
    table = small_table()
    watch, plan = easy_round(table)
    table.wait(0.5)
    table.demonstrate(plan.steps, "continuous")
    frames = map(table.frame, np.arange(0, table.busy_until + 1, 0.1))
    write_video(path, [cv2.rotate(frame, cv2.ROTATE_180) for frame in frames], 10)
    return watch.puzzle, plan.bid


def chip_of(puzzle):
    return next(chip for cell, chip in puzzle.board.targets if cell == puzzle.goal.cell)
