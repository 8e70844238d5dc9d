"""A ring of pictures in memory that two processes share.

A pipe would hand a picture over in sixty pieces, and the reader would wait for the interpreter's lock after
each. Here it takes one copy, and only of the frames that it uses.
"""

import math
import mmap
import os
import tempfile
from typing import BinaryIO

import numpy as np

from hardware.cameras.camera import Image

SLOTS = 3
_HEADER_BYTES = 64
_WIDEST_ASPECT = 2.5

OVERSIZE = 1.15
"""A picture this much larger than asked is passed as it is: shrinking it would cost more than it saves."""


def most_pixels(resolution: int) -> int:
    return math.ceil((resolution * OVERSIZE) ** 2 * _WIDEST_ASPECT)


def _slot_bytes(resolution: int) -> int:
    return mmap.PAGESIZE * math.ceil((_HEADER_BYTES + 3 * most_pixels(resolution)) / mmap.PAGESIZE)


def new_frame_file(resolution: int) -> BinaryIO:
    """Nameless, so that nothing is left after a kill, and on Linux never written to the SD card."""
    file: BinaryIO
    if hasattr(os, "memfd_create"):
        file = os.fdopen(os.memfd_create("frames"), "r+b")
    else:
        file = tempfile.TemporaryFile()  # noqa: SIM115
    file.truncate(SLOTS * _slot_bytes(resolution))
    return file


class SharedFrames:
    """Frames are numbered from 1. A slot's header holds the number of the frame last begun in it."""

    def __init__(self, descriptor: int) -> None:
        self._slots = np.frombuffer(mmap.mmap(descriptor, 0), np.uint8).reshape(SLOTS, -1)

    def write(self, number: int, image: Image) -> None:
        header, pixels = self._slot(number, *image.shape[:2])
        header[0] = number
        pixels[...] = image

    def read(self, number: int, height: int, width: int) -> Image | None:
        """Return a copy, or None if the writer has come round to that slot again."""
        header, pixels = self._slot(number, height, width)
        image = pixels.copy()
        return image if header[0] == number else None

    def _slot(self, number: int, height: int, width: int) -> tuple[np.ndarray, Image]:
        slot = self._slots[number % SLOTS]
        pixels = slot[_HEADER_BYTES : _HEADER_BYTES + height * width * 3]
        return slot[:8].view(np.int64), pixels.reshape(height, width, 3)
