"""Picture files as people have them, decoded upright, no larger than is useful, and in bounded memory."""

import io
import math
import os
import struct
import threading
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import (
    BmpImagePlugin,
    GifImagePlugin,
    JpegImagePlugin,
    PngImagePlugin,
    TiffImagePlugin,
    WebPImagePlugin,
)
from PIL.ExifTags import Base as Exif
from PIL.Image import DecompressionBombError
from PIL.ImageFile import ImageFile

from engine.errors import InputError
from engine.phrases import say

Pixels = NDArray[Any]

MAX_MEGAPIXELS = 52
MAX_SIDE = 20_000
WORKING_MEGAPIXELS = 6.5
"""A larger picture is halved until it is under this."""

SUFFIXES = frozenset(
    {".jpg", ".jpeg", ".jfif", ".png", ".webp", ".heic", ".heif", ".hif", ".tif", ".tiff", ".bmp", ".gif"}
)
_HEIC_BRANDS = (b"heic", b"heix", b"heim", b"heis", b"hevc", b"hevx", b"mif1", b"msf1")
_SIGNATURE_BYTES = 32
_STRIP_ROWS = 128
_BACKDROP = 128
# What the decoders raise on a damaged file.
_DAMAGE = (OSError, SyntaxError, ValueError, EOFError, RuntimeError, LookupError, TypeError, struct.error)
# Two large uploads at once would need twice the memory.
_ONE_AT_A_TIME = threading.Lock()


@dataclass(frozen=True)
class Picture:
    image: NDArray[np.uint8]
    """Upright, in BGR."""
    scale: float
    """How many of the file's pixels one of `image` spans: 1, 2 or 4."""


@dataclass(frozen=True)
class _Format:
    name: str
    header: Callable[[BinaryIO], ImageFile] | None
    max_megapixels: int
    max_megabytes: int


_JPEG = _Format("JPEG", JpegImagePlugin.JpegImageFile, MAX_MEGAPIXELS, 100)
_PNG = _Format("PNG", PngImagePlugin.PngImageFile, MAX_MEGAPIXELS, 450)
# These two decoders hold the whole file in memory.
_WEBP = _Format("WebP", WebPImagePlugin.WebPImageFile, MAX_MEGAPIXELS, 64)
_HEIC = _Format("HEIC", None, MAX_MEGAPIXELS, 64)
_TIFF = _Format("TIFF", TiffImagePlugin.TiffImageFile, 25, 160)
_BMP = _Format("BMP", BmpImagePlugin.BmpImageFile, MAX_MEGAPIXELS, 210)
_GIF = _Format("GIF", GifImagePlugin.GifImageFile, 25, 64)


def is_picture(path: str | os.PathLike[str]) -> bool:
    """Whether the file is meant as a picture, by its name or its first bytes. It may still be damaged."""
    path = Path(path)
    if path.suffix.lower() in SUFFIXES:
        return True
    try:
        # Reading from a pipe would use up what the next reader needs.
        if not path.is_file():
            return False
        with path.open("rb") as file:
            return _format_of(file.read(_SIGNATURE_BYTES)) is not None
    except (OSError, ValueError):
        return False


def load_picture(source: str | os.PathLike[str] | bytes) -> Picture:
    """Decode a file, or its bytes. The content decides the format, not the name.

    Raises `InputError`: no_file, unreadable_file, empty_file, not_a_picture, picture_too_large (from the
    header alone) or damaged_picture.
    """
    with _open(source) as file, _ONE_AT_A_TIME, warnings.catch_warnings():
        # Pillow warns of broken metadata, which does not matter here.
        warnings.filterwarnings("ignore", module="PIL")
        try:
            return _decode(file, _checked_format(file))
        except InputError:
            raise
        except (MemoryError, DecompressionBombError) as error:
            message = say("There is not enough memory for this picture. Use a smaller one.")
            raise InputError("picture_too_large", message) from error
        except (*_DAMAGE, cv2.error) as error:
            message = say("The picture is damaged or cut off. Copy it again, or take another.")
            raise InputError("damaged_picture", message) from error


def _open(source: str | os.PathLike[str] | bytes) -> BinaryIO:
    if isinstance(source, bytes | bytearray | memoryview):
        return io.BytesIO(source)
    path = Path(source)
    try:
        if path.is_dir():
            raise InputError("not_a_picture", say("This is a folder. Name the pictures in it."))
        file = path.open("rb")
        if file.seekable():
            return file
        with file:
            return io.BytesIO(file.read(_JPEG.max_megabytes * 10**6 + 1))
    except InputError:
        raise
    except (FileNotFoundError, NotADirectoryError, ValueError) as error:
        raise InputError("no_file", say("There is no such file.")) from error
    except OSError as error:
        message = say("The file cannot be opened: {reason}.", reason=error.strerror or str(error))
        raise InputError("unreadable_file", message) from error


def _format_of(start: bytes) -> _Format | None:
    if start[:4] == b"RIFF" and start[8:12] == b"WEBP":
        return _WEBP
    if start[4:8] == b"ftyp" and start[8:12] in _HEIC_BRANDS and b"avif" not in start:
        return _HEIC
    if start[:2] == b"BM" and start[6:10] == bytes(4):
        return _BMP
    signatures = {b"\xff\xd8\xff": _JPEG, b"\x89PNG": _PNG, b"II*\0": _TIFF, b"MM\0*": _TIFF, b"GIF8": _GIF}
    return next((kind for signature, kind in signatures.items() if start.startswith(signature)), None)


def _checked_format(file: BinaryIO) -> _Format:
    start = file.read(_SIGNATURE_BYTES)
    if not start:
        raise InputError("empty_file", say("The file is empty."))
    kind = _format_of(start)
    if kind is None:
        raise InputError("not_a_picture", say("This is not a picture in JPEG, PNG, WebP or HEIC format."))
    if file.seek(0, os.SEEK_END) > kind.max_megabytes * 10**6:
        message = say(
            "The file is too large: the limit for {format} is {limit} MB. Save it as a smaller JPEG.",
            format=kind.name,
            limit=kind.max_megabytes,
        )
        raise InputError("picture_too_large", message)
    file.seek(0)
    return kind


def _reduction(size: tuple[int, int], kind: _Format) -> int:
    """By what factor to shrink a picture of this size, if it is allowed at all."""
    width, height = size
    if width * height > kind.max_megapixels * 10**6 or max(size) > MAX_SIDE:
        message = say(
            "The picture is too large: {width} by {height} pixels. The limit is {limit} megapixels, "
            "and {side} pixels a side. Use a smaller one.",
            width=width,
            height=height,
            limit=kind.max_megapixels,
            side=MAX_SIDE,
        )
        raise InputError("picture_too_large", message)
    return 2 ** max(0, math.ceil(math.log(width * height / (WORKING_MEGAPIXELS * 10**6), 4)))


def _decode(file: BinaryIO, kind: _Format) -> Picture:
    if kind.header is None:
        return _decode_heic(file)
    if kind is _WEBP:
        return _decode_webp(file)
    with kind.header(file) as picture:
        factor = left = _reduction(picture.size, kind)
        if kind is _JPEG and factor > 1:
            width = picture.width
            picture.draft(None, (width // factor, picture.height // factor))
            left = factor // round(width / picture.width)
        picture.load()
        image = _shrunk(lambda top, bottom: _pillow_rows(picture, top, bottom), picture.height, left)
        return Picture(_upright(image, _orientation(picture)), float(factor))


def _decode_webp(file: BinaryIO) -> Picture:
    """By OpenCV, since Pillow holds four copies of a WebP picture."""
    factor = _reduction(_webp_size(file.read(_SIGNATURE_BYTES)), _WEBP)
    file.seek(0)
    with WebPImagePlugin.WebPImageFile(file) as picture:
        orientation = _orientation(picture)
    del picture
    file.seek(0)
    pixels = cv2.imdecode(np.frombuffer(file.read(), np.uint8), cv2.IMREAD_UNCHANGED)
    if pixels is None:
        raise ValueError("undecodable WebP")
    image = _shrunk(lambda top, bottom: pixels[top:bottom], len(pixels), factor)
    return Picture(_upright(image, orientation), float(factor))


def _webp_size(start: bytes) -> tuple[int, int]:
    if start[12:16] == b"VP8X":
        return int.from_bytes(start[24:27], "little") + 1, int.from_bytes(start[27:30], "little") + 1
    if start[12:16] == b"VP8L":
        (bits,) = struct.unpack_from("<I", start, 21)
        return (bits & 0x3FFF) + 1, (bits >> 14 & 0x3FFF) + 1
    width, height = struct.unpack_from("<HH", start, 26)
    return width & 0x3FFF, height & 0x3FFF


def _decode_heic(file: BinaryIO) -> Picture:
    """libheif turns the picture upright itself, and the EXIF turn only repeats that."""
    import pi_heif  # Slow to load, and seldom needed.

    picture = pi_heif.open_heif(file, convert_hdr_to_8bit=True, bgr_mode=True, remove_stride=False)
    factor = _reduction(picture.size, _HEIC)
    pixels = np.asarray(picture)[:, : picture.size[0]]
    return Picture(_shrunk(lambda top, bottom: pixels[top:bottom], len(pixels), factor), float(factor))


def _pillow_rows(picture: ImageFile, top: int, bottom: int) -> Pixels:
    strip = picture.crop((0, top, picture.width, bottom))
    if strip.mode.startswith("I"):
        return (np.asarray(strip) >> 8).astype(np.uint8)
    if strip.has_transparency_data:
        return cv2.cvtColor(np.asarray(strip.convert("RGBA")), cv2.COLOR_RGBA2BGRA)
    return cv2.cvtColor(np.asarray(strip.convert("RGB")), cv2.COLOR_RGB2BGR)


def _shrunk(rows: Callable[[int, int], Pixels], height: int, factor: int) -> Pixels:
    """Convert and shrink strip by strip, so that no second copy of the full picture is made."""
    strips = []
    for top in range(0, height - factor + 1, _STRIP_ROWS):
        strip = _opaque(rows(top, min(top + _STRIP_ROWS, height // factor * factor)))
        size = (strip.shape[1] // factor, strip.shape[0] // factor)
        strips.append(cv2.resize(strip[:, : size[0] * factor], size, interpolation=cv2.INTER_AREA))
    return np.concatenate(strips)


def _opaque(strip: Pixels) -> Pixels:
    """In BGR. Only what is wholly transparent is hidden: blending the rest would wash its colours out."""
    if strip.ndim == 2:
        return cv2.cvtColor(strip, cv2.COLOR_GRAY2BGR)
    if strip.shape[2] == 3:
        return strip
    colours = cv2.cvtColor(strip, cv2.COLOR_BGRA2BGR)
    colours[strip[..., 3] == 0] = _BACKDROP
    return colours


def _orientation(picture: ImageFile) -> object:
    try:
        return picture.getexif().get(Exif.Orientation)
    except _DAMAGE:
        return None


def _upright(image: Pixels, orientation: object) -> Pixels:
    if orientation in (5, 6, 7, 8):
        image = cv2.transpose(image)
    if orientation in (2, 3, 6, 7):
        image = cv2.flip(image, 1)
    if orientation in (3, 4, 7, 8):
        image = cv2.flip(image, 0)
    return image
