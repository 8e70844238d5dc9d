"""Measures motion blur, which turns a hexagon into a square and a robot into two.

The board's print has as much fine detail in any direction as at right angles to it, and a smear takes detail
from one direction only. So the picture's spectrum is divided by itself turned a quarter, and compared with
what each smear would leave.
"""

from functools import cache

import cv2
import numpy as np

from calibration.geometry import SIZE, Array

_SIDE = 256
"""Pixels of the board whose spectrum is taken."""
_FREQUENCIES = np.arange(-16, 17) * 4
"""Those that are compared, in cycles across the board: up to four a cell."""
_NOISE = 0.03
"""The share of a frequency's power that is noise, and so survives any smear."""
_LENGTHS = np.arange(0, 1.3, 0.04)
_ANGLES = np.arange(24)[:, None, None] * np.pi / 24


def _imbalance(log_power: Array) -> Array:
    """Against the same spectra turned a quarter, each as one row."""
    difference = log_power - np.rot90(log_power, axes=(-2, -1))
    return difference.reshape(*log_power.shape[:-2], -1).astype(np.float32)


_ALONG = (np.cos(_ANGLES) * _FREQUENCIES + np.sin(_ANGLES) * _FREQUENCIES[:, None]) / SIZE
_WINDOW = np.sqrt(np.outer(np.hanning(_SIDE), np.hanning(_SIDE)))


@cache
def _expected(length: float) -> Array:
    """A row for each angle."""
    return _imbalance(np.log(np.sinc(length * _ALONG) ** 2 + _NOISE))


def smear_length(board: Array) -> float:
    """How far a square grey picture of 16 by 16 cells moved while it was taken, in cells."""
    small = cv2.resize(board, (_SIDE, _SIDE), interpolation=cv2.INTER_AREA)
    spectrum = np.fft.fftshift(np.fft.fft2((small - small.mean()) * _WINDOW))
    log_power = cv2.blur(np.log(np.abs(spectrum) ** 2 + 1), (5, 5))
    seen = _imbalance(log_power[np.ix_(_FREQUENCIES + _SIDE // 2, _FREQUENCIES + _SIDE // 2)])
    return float(min(_LENGTHS, key=lambda length: np.abs(_expected(length) - seen).sum(1).min()))
