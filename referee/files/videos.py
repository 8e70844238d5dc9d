"""Video files as phones make them: turned, large, at any or a varying frame rate, and sometimes cut off."""

import stat
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np

from calibration.geometry import halved
from engine.errors import InputError
from engine.judging import JUDGED_RATE
from hardware.cameras import FrameThinner
from hardware.cameras.video_file import VideoFile, is_motion_jpeg
from hardware.errors import HardwareError
from referee.files.errors import EMPTY_FILE, unreadable
from referee.files.pictures import is_picture

MOST_MINUTES = 30
MOST_FRAMES = MOST_MINUTES * 60 * 240

_LONGEST_SIDE = 2000
"""More frames a second show nothing new."""
_MISSING_SECONDS = 1.0
_KEPT_BYTES = 48_000_000
"""Of first frames, for a second look at the start. Opening an HDR video again would take seconds."""


class VideoFrame(NamedTuple):
    time: float
    image: np.ndarray


class Video:
    """Each iteration plays the file from its start: upright, thinned out, and no larger than is useful."""

    def __init__(self, path: str | Path) -> None:
        """Raises `InputError` unless the file is within the limits and has at least one frame."""
        self._path = _checked(Path(path))
        self.is_cut_short = False
        """Set at the end of an iteration: the recording went on beyond what could be decoded."""
        self._kept: list[VideoFrame] = []
        self._rest: Iterator[VideoFrame] | None = self._decode()
        """The frames after those kept, until an iteration takes them."""
        if next(iter(self), None) is None:
            message = "The file is not a video that can be read. It may be damaged, or not fully copied."
            raise InputError("unreadable_video", message)

    def __iter__(self) -> Iterator[VideoFrame]:
        count = 0
        while count < len(self._kept) or self._keep_another():
            yield self._kept[count]
            count += 1
        rest, self._rest = self._rest, None
        yield from rest or islice(self._decode(), count, None)

    def _keep_another(self) -> bool:
        has_room = sum(frame.image.nbytes for frame in self._kept) < _KEPT_BYTES
        if self._rest and has_room and (frame := next(self._rest, None)):
            self._kept.append(frame)
            return True
        return False

    def _decode(self) -> Iterator[VideoFrame]:
        try:
            file = VideoFile(self._path)
        except HardwareError as error:
            raise InputError(error.code, error.message) from error
        if file.promised_frames > min(MOST_FRAMES, MOST_MINUTES * 60 * file.rate):
            message = f"The video is longer than {MOST_MINUTES} minutes. Cut it down to the try."
            raise InputError("video_too_long", message)
        thinner, count, time = FrameThinner(JUDGED_RATE), 0, 0.0
        for count, time in enumerate(file.times(), 1):
            if count > MOST_FRAMES or time > MOST_MINUTES * 60:  # The header did not say.
                self.is_cut_short = True
                return
            if thinner.keeps(time) and (image := file.image()) is not None:
                yield VideoFrame(time, _shrunk(image))
        # Containers that only know their duration promise too many frames if the rate varies.
        missing = file.promised_frames - max(count, time * file.rate)
        with self._path.open("rb") as content:
            self.is_cut_short = missing > _MISSING_SECONDS * file.rate or _ends_midway(content)


def _checked(path: Path) -> Path:
    """An absolute path of an ordinary file, which FFmpeg cannot take for an address or a device."""
    try:
        str(path.absolute()).encode()  # OpenCV crashes on a name that is not valid UTF-8.
        status = path.stat()
        is_film = stat.S_ISREG(status.st_mode) and is_motion_jpeg(path)
    except UnicodeEncodeError as error:
        raise InputError("unreadable_file", "The file's name cannot be used. Rename it.") from error
    except (OSError, ValueError) as error:
        raise unreadable(error) from error
    if not stat.S_ISREG(status.st_mode):
        raise InputError("not_a_file", "That is not a file. Name one video.")
    if not status.st_size:
        raise InputError("empty_file", EMPTY_FILE)
    if not is_film and is_picture(path):
        message = "The file is a picture, not a video. To judge typed moves on it, use referee check."
        raise InputError("not_a_video", message)
    return path.absolute()


def _ends_midway(file: BinaryIO) -> bool:
    """Whether the file stops inside a box, packet or picture. Streaming formats promise no length."""
    start, size = file.read(400), file.seek(0, 2)
    if start[4:8] == b"ftyp":  # MP4: boxes that each begin with their length and their type.
        end, kind = 0, b""
        while end + 8 <= size and (kind == b"" or kind.isalpha()):
            file.seek(end)
            head = file.read(16)
            length, kind = int.from_bytes(head[:4]), head[4:8]
            end += max(8, {0: size - end, 1: int.from_bytes(head[8:])}.get(length, length))
        return kind == b"moof" or (kind == b"mdat" and end > size)
    for packet in (188, 192):  # MPEG-TS, and a camcorder's with a time before each packet.
        if start[packet - 188 :: packet] == b"GGG":
            return size % packet != 0
    file.seek(max(0, size - 64))
    return start.startswith(b"\xff\xd8") and b"\xff\xd9" not in file.read()


def _shrunk(image: np.ndarray) -> np.ndarray:
    while max(image.shape[:2]) > _LONGEST_SIDE and min(image.shape[:2]) > 1:
        image = halved(image)
    return image
