"""An exported try: everything that the judge was given, so that it can be judged again without pictures.

The file is gzipped JSON lines: a heading, then one sighting a line. Unzipped, it is read just as well.
"""

import gzip
import json
import re
import zlib
from collections.abc import Iterator
from dataclasses import asdict, dataclass, fields
from enum import StrEnum
from itertools import islice
from pathlib import Path
from typing import Any

from engine.board import Puzzle
from engine.errors import InputError
from engine.game.options import read_options
from engine.game.requests import read_bid
from engine.judging import Sighting, TryJudge
from engine.notation import (
    invalid,
    puzzle_json,
    read_object,
    read_pushes,
    read_puzzle,
    read_word,
    verdict_json,
)
from engine.pieces import Color, Direction
from engine.rules import Rules
from engine.verdict import Verdict
from referee.files.errors import unreadable
from referee.files.text import decode_text, first_bytes

Pushes = tuple[tuple[Color, Direction], ...]

SUFFIX = ".try"
KIND = "ricochet-referee try"
FORMAT = 1

MOST_SIGHTINGS = 100_000  # Nearly two hours at 15 frames a second.

_GZIP_MARK = b"\x1f\x8b"
_MOST_BYTES = 32_000_000  # Unzipped. A sighting takes about 300.
_LONGEST_HEADING = 250_000  # Characters. One with 200 moves, laid out by an editor, takes 80,000.
_LONGEST_SIGHTING = 25_000  # Characters. The fullest, laid out by an editor, takes 12,000.
_SPACE = re.compile(r"[\s\x1a]*")
_RULES = [field.name for field in fields(Rules)]


class Doubt(StrEnum):
    """What is wrong with a recording, which the sightings themselves do not show."""

    START = "start"
    END = "end"


@dataclass(frozen=True)
class RecordedTry:
    puzzle: Puzzle
    rules: Rules
    bid: int | None
    sightings: tuple[Sighting, ...]
    verdict: Verdict | None = None
    """What was said at the table. It is written for people to compare, and never read back."""
    doubt: Doubt | None = None
    begun_at: float | None = None
    """When the try's first robot moved, if the sightings may begin in an earlier showing."""
    true_moves: Pushes | None = None
    """The slides that were really made, if someone has said so. They are for fitting, and never judged."""

    def judged(self) -> Verdict:
        judge = TryJudge(self.puzzle, self.rules, self.bid, since=self.begun_at)
        for sighting in self.sightings:
            if judge.see(sighting):
                break
        judge.finish(broken_off=self.doubt is Doubt.END)
        return judge.verdict(start_in_doubt=self.doubt is Doubt.START)


def try_bytes(recorded: RecordedTry) -> bytes:
    heading = {
        "kind": KIND,
        "format": FORMAT,
        "puzzle": puzzle_json(recorded.puzzle),
        "rules": asdict(recorded.rules),
        "bid": recorded.bid,
        "verdict": recorded.verdict and verdict_json(recorded.verdict),
        "doubt": recorded.doubt,
        "sightings": len(recorded.sightings),
    }
    if recorded.begun_at is not None:
        heading["begun_at"] = recorded.begun_at
    if recorded.true_moves is not None:
        heading["true_moves"] = pushes_text(recorded.true_moves)
    lines = (heading, *(sighting.to_json() for sighting in recorded.sightings))
    text = "".join(json.dumps(line, separators=(",", ":")) + "\n" for line in lines)
    return gzip.compress(text.encode(), compresslevel=6, mtime=0)


def pushes_text(moves: Pushes | None) -> str | None:
    return None if moves is None else ", ".join(f"{robot} {direction}" for robot, direction in moves)


def write_try(path: str | Path, recorded: RecordedTry) -> None:
    Path(path).write_bytes(try_bytes(recorded))


def is_try_file(path: str | Path) -> bool:
    """Whether the file is meant as an exported try, by its name or its first bytes. It may be damaged."""
    start = first_bytes(path, 256)
    looks_so = start.startswith(_GZIP_MARK) or decode_text(start).lstrip().startswith("{")
    return looks_so or Path(path).suffix.lower() == SUFFIX


def read_try(path: str | Path) -> RecordedTry:
    """Raises `InputError` if the file cannot be read, is damaged, or comes from a newer release."""
    values = _json_values(decode_text(_content(Path(path))))
    heading = next(values, None)
    if not isinstance(heading, dict) or heading.get("kind") != KIND:
        raise _not_a_try()
    if type(heading.get("format")) is not int or heading["format"] < 1:
        raise invalid('"format"', heading.get("format"), "a whole number from 1")
    if heading["format"] > FORMAT:
        raise InputError("newer_try", "This try was exported by a newer release. Update the referee.")
    if type(heading.get("sightings")) is int and heading["sightings"] > MOST_SIGHTINGS:
        raise _too_large()
    puzzle, rules = read_puzzle(heading.get("puzzle")), read_rules(heading.get("rules"))
    bid = None if heading.get("bid") is None else read_bid(heading["bid"])
    doubt = None if heading.get("doubt") is None else read_word(heading["doubt"], tuple(Doubt), '"doubt"')
    begun_at, true_moves = heading.get("begun_at"), heading.get("true_moves")
    if begun_at is not None and type(begun_at) not in (int, float):
        raise invalid('"begun_at"', begun_at, "a number of seconds")
    sightings = tuple(map(Sighting.from_json, islice(values, MOST_SIGHTINGS + 1)))
    if len(sightings) > MOST_SIGHTINGS:
        raise _too_large()
    if heading.get("sightings", len(sightings)) != len(sightings):
        raise _damaged(f"it holds {len(sightings)} sightings, which is not the number in its heading")
    pushes = None if true_moves is None else tuple(read_pushes(true_moves))
    return RecordedTry(puzzle, rules, bid, sightings, None, doubt, begun_at, pushes)


def _content(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            zipped = file.peek(2).startswith(_GZIP_MARK)
            content = (gzip.GzipFile(fileobj=file) if zipped else file).read(_MOST_BYTES + 1)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise _damaged("it cannot be unzipped") from error
    except OSError as error:
        raise unreadable(error) from error
    if len(content) > _MOST_BYTES:
        raise _too_large()
    return content


def _json_values(text: str) -> Iterator[Any]:
    """One after another, however an editor has laid them out. Each is read from a slice, to bound memory."""
    decoder, at, longest = json.JSONDecoder(), 0, _LONGEST_HEADING
    while (space := _SPACE.match(text, at)) and (at := space.end()) < len(text):
        if longest == _LONGEST_HEADING and text[at] == "[":
            raise _not_a_try()
        try:
            value, length = decoder.raw_decode(text[at : at + longest])
        except (ValueError, RecursionError) as error:
            line = text.count("\n", 0, at) + 1
            raise _damaged(f"line {line} is not JSON, or is too long") from error
        yield value
        at, longest = at + length, _LONGEST_SIGHTING


def read_rules(value: object) -> Rules:
    rules = read_object(value, '"rules"')
    return read_options({key: rules[key] for key in _RULES if key in rules}).rules


def _not_a_try() -> InputError:
    return InputError("not_a_try", "The file is neither a video nor an exported try.")


def _too_large() -> InputError:
    return InputError("file_too_large", "The file is too large to be an exported try.")


def _damaged(why: str) -> InputError:
    return InputError("damaged_try", f"The exported try is damaged: {why}. Export it again.")
