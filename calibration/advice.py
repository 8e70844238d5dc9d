"""What to change about the camera or the light, for a board that was found."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from calibration.flicker import lamp_bands
from calibration.geometry import HALF, SIZE, Array, Image, is_inside, point_grid
from calibration.pyramid import to_grey
from calibration.refining import CELL_MIDDLES
from calibration.view import BoardView

ADVICE_CODES = (
    "raise_camera", "cut_off", "too_dark", "too_bright", "flicker", "glare", "shadow", "blurred",
    "too_steep", "lower_camera", "low_resolution", "gaps",
)  # fmt: skip
"""The most pressing first. `vision.reading.messages` has a sentence for each."""
REGIONS = (
    ("top left", "top", "top right"),
    ("left", "middle", "right"),
    ("bottom left", "bottom", "bottom right"),
)

_STEEPEST = 35  # Degrees from the vertical.
_FEWEST_PIXELS = 25  # A cell.
_AMPLE_PIXELS = 40  # A cell: with this many the board need not fill the picture.
_SMALL_SHARE = 0.6  # Of the picture's width or height.
_WIDEST_GAP = 0.3  # Cells.
_WIDEST_LINE = 0.19  # Cells: a grid line that looks wider is blurred.
_DARK = 60  # Grey level of the floor.
_BURNT = 250  # Grey level of the floor.
_FEWEST_CELLS = 5  # In glare, to be worth a word.
_IN_STEP_WITH_BANDS = 0.5  # A correlation.
_DETAIL = 32  # Pixels a cell.
_CROSSINGS = point_grid(*[np.arange(0, SIZE + 1, 2)] * 2)
_EDGES = _CROSSINGS[(_CROSSINGS % SIZE == 0).any(axis=1)]


@dataclass(frozen=True)
class Advice:
    code: str
    """One of `ADVICE_CODES`."""
    region: str | None = None
    """For cut_off, glare and shadow: one of `REGIONS`, as the picture shows the board."""


def check_view(image: Image, view: BoardView) -> list[Advice]:
    """The most pressing advice first, and none for a good view. Ask while no arm is over the board."""
    advice = [*_on_framing(view), *_on_picture(image, view)]
    if view.tilt > _STEEPEST:
        advice.append(Advice("too_steep"))
    if view.widest_gap > _WIDEST_GAP:
        advice.append(Advice("gaps"))
    return sorted(advice, key=lambda each: ADVICE_CODES.index(each.code))


def _on_framing(view: BoardView) -> Iterator[Advice]:
    edges = view.to_image(_EDGES)
    share = (np.ptp(edges, axis=0) / view.size).max()
    outside = ~is_inside(edges, view.size)
    if share > 1:
        yield Advice("raise_camera")
    elif outside.any():
        before, after = edges.min(axis=0) < -0.5, edges.max(axis=0) > np.subtract(view.size, 0.5)
        column, row = 1 - before + after
        yield Advice("cut_off", REGIONS[row][column])
    elif share < _SMALL_SHARE and view.cell_pixels < _AMPLE_PIXELS:
        yield Advice("lower_camera")
    if view.cell_pixels / min(share, 1) * 0.9 < _FEWEST_PIXELS:
        yield Advice("low_resolution")


def _on_picture(image: Image, view: BoardView) -> Iterator[Advice]:
    grey = to_grey(view.rectify(image, _DETAIL))
    cells = grey.reshape(SIZE, _DETAIL, SIZE, _DETAIL).swapaxes(1, 2).reshape(SIZE**2, _DETAIL, _DETAIL)
    pixels = view.to_image(CELL_MIDDLES)
    judged = is_inside(pixels, view.size) & (np.abs(CELL_MIDDLES - HALF).max(axis=1) > 1)
    if judged.sum() < SIZE:
        return
    cells, pixels = cells[judged].astype(np.float32), pixels[judged]
    brightness = np.median(cells[:, 4:-4:2, 4:-4:2], axis=(1, 2))
    usual = np.median(brightness)
    if not _DARK <= usual < _BURNT:
        yield Advice("too_dark" if usual < _DARK else "too_bright")
        return
    if _shows_bands(to_grey(image), pixels, brightness):
        yield Advice("flicker")  # Its bands would pass for glare and shadow.
        return
    # Plain cells only: walls and robots add far more contrast than the print has.
    contrast = cells.std(axis=(1, 2)) / (brightness + 1)
    washed_out = (contrast < 0.6 * np.percentile(contrast, 35)) & (brightness > 1.08 * usual)
    glaring = washed_out | (brightness >= _BURNT + 3)
    if glaring.sum() >= _FEWEST_CELLS:
        yield Advice("glare", _region(pixels, glaring))
    # Robots, markers and the vortex are dark too, but they cover fewer cells than this.
    shaded = brightness < 0.45 * usual
    if shaded.sum() >= 4 * _FEWEST_CELLS:
        yield Advice("shadow", _region(pixels, shaded))
    if _line_width(cells[contrast <= np.median(contrast)]) > max(_WIDEST_LINE, 3.2 / view.cell_pixels):
        yield Advice("blurred")


def _shows_bands(grey: Image, pixels: Array, brightness: Array) -> bool:
    """Whether the picture has bands, and the `brightness` of the cells at these `pixels` follows them."""
    if (bands := lamp_bands(grey)) is None:
        return False
    columns, rows = pixels.astype(int).T
    return bool(np.corrcoef(bands[rows, columns], np.log(brightness + 1))[0, 1] > _IN_STEP_WITH_BANDS)


def _region(pixels: Array, chosen: Array) -> str:
    """The ninth of the board's place in the picture that holds the thick of the chosen cells."""
    places = (pixels[chosen] - pixels.min(axis=0)) / (np.ptp(pixels, axis=0) + 1)
    neighbours = np.linalg.norm(places[:, None] - places, axis=2) < 0.25
    column, row = (3 * places[neighbours[np.argmax(neighbours.sum(axis=1))]].mean(axis=0)).astype(int)
    return REGIONS[row][column]


def _line_width(cells: Array) -> float:
    """The width in cells of the average grid line at half its depth, in the more blurred direction."""
    widths = []
    for profile in (cells.mean(axis=(0, 1)), cells.mean(axis=(0, 2))):
        across = np.roll(profile, _DETAIL // 2)[_DETAIL // 4 : -_DETAIL // 4]
        fine = cv2.resize(across[None], None, fx=8, fy=1)
        widths.append(float((fine <= (fine.min() + fine.max()) / 2).mean()) / 2)
    return max(widths)
