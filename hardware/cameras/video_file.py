"""Decodes a video file with OpenCV's FFmpeg, for `FileSource` and for judging a recording."""

import os
import threading
from collections.abc import Iterator
from pathlib import Path

import cv2

from hardware.cameras.camera import Image
from hardware.errors import HardwareError

MOST_PIXELS = 4096 * 3072
"""In one frame: any kind of 4K."""

_USUAL_RATE = 30.0
_MOST_BAD_FRAMES = 30
_OPTIONS = "OPENCV_FFMPEG_CAPTURE_OPTIONS"
_OPENING = threading.Lock()
"""Held while that variable of the environment is set."""


class VideoFile:
    """One pass through a file. Raises `HardwareError` (video_too_large) before any frame is decoded."""

    def __init__(self, path: Path) -> None:
        # To describe a video FFmpeg decodes its first frame, however large, unless no decoder is allowed.
        for options in ("codec_whitelist;none", ""):
            self._capture = _open(path, options)
            width, height = map(self._capture.get, (cv2.CAP_PROP_FRAME_WIDTH, cv2.CAP_PROP_FRAME_HEIGHT))
            if width * height > MOST_PIXELS:
                message = f"The video has {width:.0f} by {height:.0f} pixels. Film in 4K or less."
                raise HardwareError("video_too_large", message)
        self._capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
        rate = self._capture.get(cv2.CAP_PROP_FPS)
        self.rate = rate if 0.1 <= rate <= 1000 else _USUAL_RATE
        self.promised_frames = max(0.0, self._capture.get(cv2.CAP_PROP_FRAME_COUNT))
        """By the header. Zero if it does not say."""

    def times(self) -> Iterator[float]:
        """Steps through the frames, past damaged ones. Times rise from 0, whatever the stamps do."""
        time, last_stamp, failures = 0.0, None, 0
        while failures < _MOST_BAD_FRAMES:
            if not self._capture.grab():
                failures += 1
                continue
            stamp, failures = self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000, 0
            if last_stamp is not None:
                time += stamp - last_stamp if 0 < stamp - last_stamp < 3600 else 1 / self.rate
            last_stamp = stamp
            yield time
        self._capture.release()

    def image(self) -> Image | None:
        """The frame that `times` has reached, upright."""
        return decode_grabbed(self._capture)


def decode_grabbed(capture: cv2.VideoCapture) -> Image | None:
    """The frame that was grabbed last. None if it is damaged, or memory is short."""
    try:
        return capture.retrieve()[1]
    except cv2.error:
        return None


def is_motion_jpeg(path: Path) -> bool:
    """Whether the file is JPEG pictures end to end. A phone's photograph may hold up to three."""
    with path.open("rb") as file:
        start = file.read(8_000_000)
    is_named_so = path.suffix.lower() in (".mjpeg", ".mjpg")
    return start.startswith(b"\xff\xd8") and (is_named_so or start.count(b"\xff\xd9\xff\xd8") >= 3)


def _open(path: Path, options: str) -> cv2.VideoCapture:
    # Both libraries would print their own complaints beside ours.
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
    logging = getattr(cv2.utils, "logging", cv2)
    with _OPENING:
        level, os.environ[_OPTIONS] = logging.setLogLevel(0), options
        try:
            return cv2.VideoCapture(str(path), cv2.CAP_FFMPEG)
        finally:
            del os.environ[_OPTIONS]
            logging.setLogLevel(level)
