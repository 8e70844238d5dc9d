"""A picture in grey at halving sizes, and the filter that brings out its fine print."""

import cv2
import numpy as np

from calibration.geometry import Array, Image

_SMALLEST_SIDE = 64
# Relative contrast at which `fine_print` gives half its full response.
_HALF_RESPONSE = 0.03


def to_grey(image: Image) -> Image:
    return image if image.ndim == 2 else cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)


def fine_print(grey: Array, reach: int) -> Array:
    """Contrast against the surrounding `reach` pixels, from -1 to 1.

    It is relative, so shadow and lamps drop out, and it saturates, so walls do not drown the faint lines.
    """
    grey = grey.astype(np.float32, copy=False)
    around = cv2.blur(grey, (reach, reach))
    detail = grey - around
    return detail / (np.abs(detail) + _HALF_RESPONSE * around + 0.3)


class Pyramid:
    """Pixel p of level n shows pixel p * 2**n of the picture."""

    def __init__(self, image: Image) -> None:
        self.size = (image.shape[1], image.shape[0])
        self.levels = [to_grey(image)]
        while min(self.levels[-1].shape) >= 2 * _SMALLEST_SIDE:
            self.levels.append(cv2.pyrDown(self.levels[-1]))

    def sample(self, pixels: Array, stride: float) -> Array:
        """Grey values at a map of pixels that lie about `stride` apart, from the level that fits them."""
        level = int(np.clip(np.log2(max(stride, 1e-3)) + 0.25, 0, len(self.levels) - 1))
        shrunk = pixels * np.float32(0.5**level)
        grey = cv2.remap(self.levels[level], shrunk, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        return grey.astype(np.float32)
