"""Steps as JSON: what was done, by whom, and the fields of the game that changed.

Reading a game only lays those fields over each other, so a later release never judges an old game again.
The fields are declared in `engine.game.state`. One that an old game lacks takes its default.
"""

import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import fields, replace
from functools import lru_cache
from typing import Any

from cattrs.preconf.json import make_converter

from engine import notation
from engine.board import Board, Goal
from engine.game.session import STEPS_KEPT, Step
from engine.game.state import Game, Round
from engine.moves import Move
from engine.notation import Json
from engine.phrases import Phrase
from engine.pieces import Chip, Color, Direction

_converter = make_converter()


def _read_move(data: Json) -> Move:
    direction = data["direction"] and Direction(data["direction"])
    return Move(Color(data["robot"]), direction, tuple(data["from"]), tuple(data["to"]), data["seen"])


@lru_cache(maxsize=8)
def _read_board(text: str) -> Board:
    """Every round of a game holds the same board, and reading it is most of the work."""
    return notation.read_board(json.loads(text))


def _use_notation(kind: type, write: Callable[[Any], object], read: Callable[[Any], object]) -> None:
    _converter.register_unstructure_hook(kind, write)
    _converter.register_structure_hook(kind, lambda data, _: read(data))


_use_notation(Board, notation.board_json, lambda data: _read_board(json.dumps(data)))
_use_notation(Chip, str, notation.read_chip)
_use_notation(Goal, notation.goal_json, lambda data: Goal(tuple(data["cell"]), Color(data["color"])))
_use_notation(Move, lambda move: {**notation.move_json(move), "seen": move.seen}, _read_move)
_use_notation(Phrase, Phrase.to_json, Phrase.from_json)


def encode_step(step: Step, *, whole: bool = False) -> Json:
    """The first step of a game is `whole`: it holds every field, and so does not depend on any default."""
    whole = whole or step.before.number != step.after.number
    game = _changes(None if whole else step.before, step.after)
    earlier = () if whole else step.before.rounds
    rounds = {
        str(index): _changes(earlier[index] if index < len(earlier) else None, played)
        for index, played in enumerate(step.after.rounds)
        if index >= len(earlier) or played != earlier[index]
    }
    return {
        "at": step.at,
        "note": step.note and step.note.to_json(),
        "by": step.by and step.by.to_json(),
        "undoable": step.undoable,
        "undoes": step.undoes,
        "redoes": step.redoes,
        "number": step.number,
        "showing": step.showing,
        "game": game,
        "rounds": rounds,
        "round_count": len(step.after.rounds),
    }


def _changes(before: Any, after: Any) -> Json:
    names = (field.name for field in fields(after) if field.name != "rounds")
    changed = (name for name in names if before is None or getattr(before, name) != getattr(after, name))
    return {name: _converter.unstructure(getattr(after, name)) for name in changed}


def _laid_over(game: Json, step: Json) -> Json:
    rounds = (game.get("rounds", []) + [{}] * step["round_count"])[: step["round_count"]]
    for index, changes in step["rounds"].items():
        rounds[int(index)] = {**rounds[int(index)], **changes}
    return {**game, **step["game"], "rounds": rounds}


def decode_game(steps: Iterable[Json]) -> Game:
    """The game after the last of its steps."""
    game: Json = {}
    for step in steps:
        game = _laid_over(game, step)
    return _converter.structure(game, Game)


def decode_steps(steps: list[Json]) -> Iterator[Step]:
    """The latest steps, as far back as undo can reach."""
    data: Json = {}
    game = None
    rounds: dict[int, tuple[Json, Round]] = {}
    for index, step in enumerate(steps):
        data = _laid_over(data, step)
        if index < len(steps) - STEPS_KEPT:
            continue
        before, game = game, _structure(data, rounds)
        yield Step(
            step["at"],
            before or Game(),
            game,
            step["note"] and Phrase.from_json(step["note"]),
            step["by"] and Phrase.from_json(step["by"]),
            step["undoable"] and (before is not None or (index == 0 and game.number == 1)),
            step["undoes"],
            # Format 1 has none of these.
            step.get("redoes", False),
            step.get("number", 0),
            step.get("showing"),
        )


def _structure(data: Json, known: dict[int, tuple[Json, Round]]) -> Game:
    """Rounds that a step left alone are shared with the step before, so a long game opens quickly."""
    for index, played in enumerate(data["rounds"]):
        if index not in known or known[index][0] is not played:
            known[index] = played, _converter.structure(played, Round)
    rounds = tuple(known[index][1] for index in range(len(data["rounds"])))
    return replace(_converter.structure({**data, "rounds": []}, Game), rounds=rounds)
