"""A report's file: a zip of `report.json`, the pictures and the exported try. It is also read unzipped."""

import io
import json
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import asdict
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import Any, BinaryIO

from PIL import Image

from calibration import BoardView, CalibrationError
from engine import notation
from engine.errors import InputError
from engine.game.requests import read_bid
from engine.notation import Json, invalid, read_flag, read_list, read_number, read_object
from referee.files.errors import unreadable
from referee.files.text import decode_text
from referee.files.tries import pushes_text, read_rules
from referee.reports.report import ReadingCase, Report, Ruling, ShowingCase, position_json

SUFFIX = ".zip"
KIND = "ricochet-referee report"
FORMAT = 1
MANIFEST = "report.json"

MOST_BYTES = 30_000_000  # Of the file, and of its pictures unzipped. The recorder keeps 20 MB.
MOST_FRAMES = 10_000  # Eleven minutes of them.
LONGEST_SIDE = 2000  # Pixels.

_MOST_MANIFEST_BYTES = 1_000_000  # That many frames, laid out by an editor.
_LATEST_TIME = 1e12  # Seconds.
_EXPORT = "showing.try"
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, ValueError, OSError)


def report_bytes(report: Report) -> bytes:
    case = report.case
    manifest = {"kind": KIND, "format": FORMAT, **report.setup, "said": report.said}
    if isinstance(case, ShowingCase):
        manifest |= _showing_json(case)
    else:
        manifest |= {"about": "reading", "ruled": position_json(case)}
    manifest |= {"view": report.view.to_json(), "pictures": len(report.pictures)}
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        lines = ",\n".join(f"{json.dumps(key)}: {json.dumps(value)}" for key, value in manifest.items())
        archive.writestr(MANIFEST, f"{{\n{lines}\n}}\n", zipfile.ZIP_DEFLATED)
        if report.export:
            archive.writestr(_EXPORT, report.export)
        for index, picture in enumerate(report.pictures):
            archive.writestr(_picture_name(index), picture)
    return content.getvalue()


def _showing_json(case: ShowingCase) -> Json:
    ruled = case.ruled
    return {
        "about": "showing",
        "ruled": {"success": ruled.success, "moves": pushes_text(ruled.moves), "tacit": ruled.is_tacit},
        "puzzle": notation.puzzle_json(case.puzzle),
        "rules": asdict(case.rules),
        "bid": case.bid,
        "begun_at": case.begun_at,
        "frames": case.frames,
    }


def _picture_name(index: int) -> str:
    return f"pictures/{index:04}.jpg"


def read_report(path: str | Path) -> Report:
    """Raises `InputError` for a file or folder that is no report, is damaged, or is too large."""
    path = Path(path)
    if path.is_dir():
        return _read(path)
    try:
        if not path.is_file():
            path.stat()
            raise InputError("not_a_file", "That is not a file. Name a report, or a folder of them.")
        file = path.open("rb")
    except (OSError, ValueError) as error:
        raise unreadable(error) from error
    with file:
        return read_report_file(file)


def read_report_file(file: BinaryIO) -> Report:
    if file.seek(0, io.SEEK_END) > MOST_BYTES:
        raise _too_large(f"it is over {MOST_BYTES // 10**6} MB")
    try:
        archive = zipfile.ZipFile(file)
    except _DAMAGE as error:
        raise _damaged("it is no whole zip file") from error
    with archive:
        # Zipped again by hand, it is all in one folder.
        manifests = [name for name in archive.namelist() if name.rpartition("/")[2] == MANIFEST]
        if len(manifests) != 1:
            raise _no_report()
        return _read(zipfile.Path(archive, manifests[0].removesuffix(MANIFEST)))


def _read(folder: Traversable) -> Report:
    try:
        manifest = json.loads(decode_text(_member(folder, MANIFEST, _MOST_MANIFEST_BYTES)))
    except (ValueError, RecursionError) as error:
        raise _damaged(f"{MANIFEST} is not JSON") from error
    if not isinstance(manifest, dict) or manifest.get("kind") != KIND:
        raise _no_report()
    if type(manifest.get("format")) is int and manifest["format"] > FORMAT:
        raise InputError("newer_report", "This report was made by a newer release. Update the referee.")
    try:
        read_number(manifest.get("format"), range(1, FORMAT + 1), '"format"')
        count = read_number(manifest.get("pictures"), range(1, MOST_FRAMES + 2), '"pictures"')
        view = BoardView.from_json(read_object(manifest.get("view"), '"view"'))
        if manifest.get("about") not in ("showing", "reading"):
            raise invalid('"about"', manifest.get("about"), '"showing" or "reading"')
        case = _read_showing(manifest, count) if manifest["about"] == "showing" else _read_reading(manifest)
        said = dict(read_object(manifest.get("said"), '"said"'))
    except CalibrationError as error:
        raise _damaged('"view" is no position of a board') from error
    except InputError as error:
        raise _damaged(str(error).rstrip(".")) from error
    setup = {key: manifest.get(key) for key in ("version", "settings", "camera")}
    return Report(case, view, _read_pictures(folder, count, view.size), said, setup)


def _read_showing(manifest: Mapping[str, Any], pictures: int) -> ShowingCase:
    ruled = read_object(manifest.get("ruled"), '"ruled"')
    success, moves, bid = ruled.get("success"), ruled.get("moves"), manifest.get("bid")
    frames = [read_list(frame, "A frame") for frame in read_list(manifest.get("frames"), '"frames"')]
    if not 0 < len(frames) <= MOST_FRAMES or any(len(frame) != 2 for frame in frames):
        raise invalid('"frames"', frames, f"a list of 1 to {MOST_FRAMES} [time, picture]")
    return ShowingCase(
        notation.read_puzzle(manifest.get("puzzle")),
        read_rules(manifest.get("rules")),
        None if bid is None else read_bid(bid),
        _read_time(manifest.get("begun_at")),
        tuple((_read_time(time), read_number(n, range(pictures), "A frame's picture")) for time, n in frames),
        Ruling(
            None if success is None else read_flag(success, '"success"'),
            None if moves is None else tuple(notation.read_pushes(moves)),
            read_flag(ruled.get("tacit", False), '"tacit"'),
        ),
    )


def _read_reading(manifest: Mapping[str, Any]) -> ReadingCase:
    ruled = read_object(manifest.get("ruled"), '"ruled"')
    chip = None if ruled.get("chip") is None else notation.read_chip(ruled["chip"])
    robots = {} if ruled.get("robots") == {} else notation.read_robots(ruled.get("robots"))
    return ReadingCase(notation.read_board(ruled), robots, chip)


def _read_time(value: object) -> float:
    if not isinstance(value, int | float) or not abs(value) < _LATEST_TIME:
        raise invalid("A time", value, "an ordinary number")
    return float(value)


def _read_pictures(folder: Traversable, count: int, size: tuple[int, int]) -> tuple[bytes, ...]:
    """Only their headers are decoded."""
    if max(size) > LONGEST_SIDE:
        raise _too_large(f"its pictures are over {LONGEST_SIDE} pixels wide or high")
    pictures, room = [], MOST_BYTES
    for name in map(_picture_name, range(count)):
        pictures.append(_member(folder, name, room))
        room -= len(pictures[-1])
        try:
            with Image.open(io.BytesIO(pictures[-1]), formats=["JPEG"]) as picture:
                found = picture.size
        except (OSError, ValueError, Image.DecompressionBombError) as error:
            raise _damaged(f"{name} is no JPEG picture") from error
        if found != size:
            raise _damaged(f"{name} is not {size[0]} by {size[1]} pixels")
    return tuple(pictures)


def _member(folder: Traversable, name: str, most_bytes: int) -> bytes:
    try:
        with folder.joinpath(name).open("rb") as file:
            content = file.read(most_bytes + 1)
    except (FileNotFoundError, KeyError) as error:
        raise _damaged(f"{name} is missing") from error
    except _DAMAGE as error:
        raise _damaged(f"{name} cannot be read") from error
    if len(content) > most_bytes:
        raise _too_large(f"it unzips to more than a report can, at {name}")
    return content


def _no_report() -> InputError:
    return InputError("not_a_report", f"The file is no report: it must hold one {MANIFEST} from the referee.")


def _too_large(why: str) -> InputError:
    return InputError("report_too_large", f"The report is too large: {why}.")


def _damaged(why: str) -> InputError:
    return InputError("damaged_report", f"The report is damaged: {why}. Save it again.")
