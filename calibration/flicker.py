"""The bands that a flickering lamp draws across the picture of a camera that exposes line after line."""

import cv2
import numpy as np

from calibration.geometry import Array, Image

_LINES = 240
_STRIPS = 24
"""The picture is measured at this many lines across the bands, and in this many strips along them."""
_STEPS = 8
_CYCLES = slice(2 * _STEPS, 48 * _STEPS)
"""Bands in one picture, in eighths: three at 30 frames a second, and more from a dimmer or a slow sensor."""
_FAINTEST = 0.12
"""The natural logarithm of the swing in brightness, each way, that is worth a word."""
_BLACK = 4
"""Grey levels added before a logarithm, so that noise in the dark counts little."""


def lamp_bands(grey: Image) -> Array | None:
    """Each pixel's gain from the bands, as a logarithm, or None if there are none.

    Bands keep in step across the whole picture, along its rows or, if it was turned, its columns. A striped
    cloth does too, so the caller must check that they run over the board as well.
    """
    square = cv2.resize(grey, (_LINES, _LINES), interpolation=cv2.INTER_AREA)
    for is_turned in (False, True):
        small = cv2.resize(square.T if is_turned else square, (_STRIPS, _LINES), interpolation=cv2.INTER_AREA)
        # The median across the strips leaves out the edges of things, which are not in all of them.
        steps = np.median(np.diff(np.log(small + np.float32(_BLACK)), axis=0), axis=1)
        profile = np.cumsum(np.append(0, steps))
        profile -= np.polyval(np.polyfit(np.arange(_LINES), profile, 2), np.arange(_LINES))
        swings = np.abs(np.fft.rfft(profile, _LINES * _STEPS)[_CYCLES]) * 2 / _LINES
        if swings.max() > _FAINTEST:
            # Only what repeats with the bands, or the lines of a board that lies square would be taken too.
            cycles = (_CYCLES.start + swings.argmax()) / _STEPS
            harmonics = np.exp(2j * np.pi * np.outer([cycles, 2 * cycles], np.arange(_LINES) / _LINES))
            lines = ((harmonics.conj() @ profile) @ harmonics).real[None].astype(np.float32) * (2 / _LINES)
            return cv2.resize(lines if is_turned else lines.T, grey.shape[::-1])
    return None


def without_bands(grey: Image, bands: Array) -> Image:
    evened = (grey + np.float32(_BLACK)) * np.exp(-bands)
    return cv2.convertScaleAbs(evened, alpha=250 / np.percentile(evened[::8, ::8], 99.5))
