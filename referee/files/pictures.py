"""Picture files, decoded by Pillow: upright, no larger than is useful, and within limits on memory."""

import io
import math
import os
import struct
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import numpy as np
import pi_heif
from numpy.typing import NDArray
from PIL import ExifTags, Image, ImageOps

from engine.errors import InputError
from engine.phrases import say
from hardware.machine import available_memory
from referee.files.errors import EMPTY_FILE, unreadable
from referee.files.text import first_bytes

Source = str | os.PathLike[str] | bytes

MAX_MEGAPIXELS = 52
MAX_SIDE = 20_000
WORKING_PIXELS = 6_500_000
"""A larger picture is halved until it is under this."""
_SEARCH_MEMORY = 220_000_000
"""Bytes that a picture may always take: about what the search, which waits meanwhile, would have."""


class _Format(NamedTuple):
    name: str
    max_megabytes: int
    bytes_per_pixel: float  # The decoder's peak memory, as measured.
    max_megapixels: int = MAX_MEGAPIXELS


# By Pillow's names.
_FORMATS = {
    "JPEG": _Format("JPEG", 100, 0.8),
    "PNG": _Format("PNG", 450, 4.3),
    "WEBP": _Format("WebP", 64, 16),
    "HEIF": _Format("HEIC", 64, 7.2),
    "TIFF": _Format("TIFF", 250, 12, 30),
    "BMP": _Format("BMP", 250, 4.6),
    "GIF": _Format("GIF", 100, 4.6),
}
# What decoders raise on a damaged file.
_DAMAGE = (OSError, SyntaxError, ValueError, EOFError, RuntimeError, LookupError, TypeError, struct.error)
_SIGNATURE_BYTES = 32
_MOST_PIPED_BYTES = 100_000_000
_STRIP_ROWS = 64
_BACKDROP = (128, 128, 128)
# Two large pictures at once would need twice the memory.
_ONE_AT_A_TIME = threading.Lock()

Image.init()
# glibc may keep freed blocks of up to 32 MB, and Pillow's usual ones of 16 MB would never be returned.
Image.core.set_block_size(64 << 20)
pi_heif.register_heif_opener(thumbnails=False)


@dataclass(frozen=True)
class Picture:
    image: NDArray[np.uint8]
    """Upright, in BGR."""
    scale: float
    """How many of the file's pixels one of `image` spans: 1, 2 or 4."""


def is_picture(path: str | Path) -> bool:
    """Whether the file is meant as a picture, by its name or its first bytes. It may still be damaged."""
    is_named_so = Image.EXTENSION.get(Path(path).suffix.lower()) in _FORMATS
    return is_named_so or _format_of(first_bytes(path, _SIGNATURE_BYTES)) is not None


def load_picture(source: Source) -> Picture:
    """Decode a file, or its bytes. The content decides the format, not the name.

    Raises `InputError`: no_file, unreadable_file, empty_file, not_a_picture, picture_too_large (from the
    header alone) or damaged_picture.
    """
    with _opened(source) as (picture, _):
        width, height = picture.size
        factor = 2 ** max(0, math.ceil(math.log(width * height / WORKING_PIXELS, 4)))
        picture.draft(None, (width // factor, height // factor))  # Only JPEG can be decoded smaller.
        remaining = factor // round(width / picture.width)
        picture.load()
        small = _shrunk(picture, remaining)
        with suppress(*_DAMAGE):  # Broken metadata does not spoil a picture.
            small.getexif()[ExifTags.Base.Orientation] = picture.getexif()[ExifTags.Base.Orientation]
        picture.close()
        ImageOps.exif_transpose(small, in_place=True)
        return Picture(np.asarray(small)[..., ::-1].copy(), float(factor))


def require_memory_for(source: Source) -> None:
    """Raises `InputError` if the header shows a picture that would not fit beside a running table."""
    with _opened(source) as (picture, kind):
        bytes_per_pixel = kind.bytes_per_pixel
        if picture.info.get("progressive"):  # Such a JPEG is held whole, at two bytes a sample.
            samples = [across * down for _, across, down, _ in picture.layer]
            bytes_per_pixel += 2 * sum(samples) / max(1, *samples)
        if math.prod(picture.size) * bytes_per_pixel > max(_SEARCH_MEMORY, available_memory()):
            raise MemoryError


def _shrunk(picture: Image.Image, factor: int) -> Image.Image:
    """The picture in RGB, `factor` times smaller. Going strip by strip avoids a second large copy."""
    small = Image.new("RGB", (picture.width // factor, picture.height // factor), _BACKDROP)
    for top in range(0, picture.height, _STRIP_ROWS):
        strip = picture.crop((0, top, picture.width, top + _STRIP_ROWS))
        if strip.mode.startswith("I"):  # Grey of 16 bits, which `convert` would clip.
            strip = strip.convert("I").point(lambda level: level / 256)
        colours = strip.convert("RGB")
        if strip.has_transparency_data:
            # Only what is wholly transparent is hidden: blending the rest would wash its colours out.
            colours.paste(_BACKDROP, mask=strip.convert("RGBA").getchannel("A").point([255] + [0] * 255))
        small.paste(colours.reduce(factor), (0, top // factor))
    return small


@contextmanager
def _opened(source: Source) -> Iterator[tuple[Any, _Format]]:
    """The picture with only its header read. A decoder's error inside the block becomes an `InputError`."""
    with _open(source) as file, _ONE_AT_A_TIME, warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="PIL")  # It warns of broken metadata.
        try:
            yield _read_header(file)
        except InputError:
            raise
        except (MemoryError, Image.DecompressionBombError) as error:
            message = say("There is not enough memory for this picture. Use a smaller one.")
            raise InputError("picture_too_large", message) from error
        except (*_DAMAGE, ArithmeticError) as error:
            message = say("The picture is damaged or cut off. Copy it again, or take another.")
            raise InputError("damaged_picture", message) from error


def _open(source: Source) -> BinaryIO:
    if isinstance(source, bytes | bytearray | memoryview):
        return io.BytesIO(source)
    try:
        file = Path(source).open("rb")  # noqa: SIM115
    except IsADirectoryError as error:
        raise InputError("not_a_picture", say("This is a folder. Name the pictures in it.")) from error
    except (FileNotFoundError, NotADirectoryError, ValueError) as error:
        raise InputError("no_file", say("There is no such file.")) from error
    except OSError as error:
        raise unreadable(error) from error
    if file.seekable():
        return file
    with file:
        return io.BytesIO(file.read(_MOST_PIPED_BYTES))


def _format_of(start: bytes) -> str | None:
    """Pillow's name for the format of a file that begins so, even if the rest is damaged."""
    return next((name for name in _FORMATS if (accepts := Image.OPEN[name][1]) and accepts(start)), None)


def _read_header(file: BinaryIO) -> tuple[Image.Image, _Format]:
    start = file.read(_SIGNATURE_BYTES)
    if not start:
        raise InputError("empty_file", EMPTY_FILE)
    if (name := _format_of(start)) is None:
        raise InputError("not_a_picture", say("This is not a picture in JPEG, PNG, WebP or HEIC format."))
    kind = _FORMATS[name]
    if file.seek(0, os.SEEK_END) > kind.max_megabytes * 10**6:
        message = say(
            "The file is too large: the limit for {format} is {limit} MB. Save it as a smaller JPEG.",
            format=kind.name,
            limit=kind.max_megabytes,
        )
        raise InputError("picture_too_large", message)
    file.seek(0)
    # Not `Image.open`, whose own limit would refuse the largest pictures without telling their size.
    picture = Image.OPEN[name][0](file, "")
    if math.prod(picture.size) > kind.max_megapixels * 10**6 or max(picture.size) > MAX_SIDE:
        message = say(
            "The picture is too large: {width} by {height} pixels. The limit is {limit} megapixels, "
            "and {side} pixels a side. Use a smaller one.",
            width=picture.width,
            height=picture.height,
            limit=kind.max_megapixels,
            side=MAX_SIDE,
        )
        raise InputError("picture_too_large", message)
    return picture, kind
