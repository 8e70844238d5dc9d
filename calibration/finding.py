"""Finding the board in a picture, with no help.

Nothing relies on the board's outline, which may be cut off or lost against the table. A patch that repeats
(`seeds`) is grown into a lattice (`growing`), the board is placed on that lattice (`placing`), and each
section is fitted and checked (`refining`). A lattice that turns out to be tiles or cloth is set aside
together with its other seeds, and the next seed is tried.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

from calibration.diagnosis import explain, resembles_board
from calibration.errors import NoBoardError
from calibration.geometry import HALF, Image
from calibration.growing import Patchwork, grow
from calibration.placing import place
from calibration.pose import Camera
from calibration.pyramid import Pyramid
from calibration.refining import refine
from calibration.seeds import Seed, seeds_by_level
from calibration.view import BoardView

SURE = 0.5
"""Under this confidence, a view may be a row or a column off."""

_HOPELESS = 0.2
_CONVINCING = 0.8
# A placement that leads by a whole row of cells is beyond doubt.
_FULL_LEAD = 16
_FEWEST_CELLS = 60
_TRIES_A_LEVEL = 5
_MOST_TRIES = 48
_QUICK_TRIES = 4
_MOST_BOARD_TRIES = 8


def find_board(image: Image, *, thorough: bool = True) -> BoardView:
    """The view of the board in a BGR or grey picture, with north-west nearest the picture's top left.

    Raises `NoBoardError`. Unless `thorough`, it gives up after a few tries, as suits a running video.
    """
    pyramid = Pyramid(image)
    refused: list[Patchwork] = []
    other_patterns: list[Patchwork] = []
    views: list[BoardView] = []
    board_tries = 0
    tries = range(_MOST_TRIES if thorough else _QUICK_TRIES)
    for _, seed in zip(tries, _promising_seeds(pyramid, other_patterns), strict=False):
        patchwork = grow(pyramid, seed)
        if patchwork is None:
            continue
        refused.append(patchwork)
        if not resembles_board(patchwork):
            other_patterns.append(patchwork)
            continue
        view = _view_of(pyramid, patchwork)
        if view is not None:
            views.append(view)
        board_tries += 1
        if (view is not None and view.confidence >= _CONVINCING) or board_tries == _MOST_BOARD_TRIES:
            break
    if not views:
        raise NoBoardError(explain(pyramid, refused))
    return max(views, key=lambda view: view.confidence).upright()


def _promising_seeds(pyramid: Pyramid, other_patterns: list[Patchwork]) -> Iterator[Seed]:
    """The best few of each level, then the rest. `other_patterns` grows meanwhile; its seeds are skipped."""
    left_over = []
    for seeds in chain(seeds_by_level(pyramid, board_like=True), seeds_by_level(pyramid, board_like=False)):
        fresh = (seed for seed in seeds if not any(each.explains(seed) for each in other_patterns))
        for _, seed in zip(range(_TRIES_A_LEVEL), fresh, strict=False):
            yield seed
        left_over.append(fresh)
    while left_over:
        fresh = left_over.pop(0)
        if (next_seed := next(fresh, None)) is not None:
            left_over.append(fresh)
            yield next_seed


def _view_of(pyramid: Pyramid, patchwork: Patchwork) -> BoardView | None:
    if patchwork.found.sum() < _FEWEST_CELLS:
        return None
    placement = place(patchwork)
    grid = patchwork.grid.from_origin(placement.origin)
    rough = BoardView(grid.homography, pyramid.size, grid.lens, Camera(HALF, HALF, 1))
    survey = refine(pyramid, rough, patchwork.cell)
    if survey is None or not survey.is_whole:
        return None
    confidence = min(placement.lead / _FULL_LEAD, survey.confidence)
    return replace(survey.view, confidence=confidence) if confidence >= _HOPELESS else None
