"""What every command prints: one JSON object a line, or text for a person."""

import argparse
import json
import sys
from collections.abc import Mapping, Sequence
from typing import Any

from engine.board import Board, Goal
from engine.errors import RefereeError
from engine.moves import Move
from engine.pieces import CENTRE, SIZE, Cell, Direction, Robots, cell_name
from engine.verdict import Verdict

UNUSABLE_INPUT = 2


def add_json_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object a line")


def print_json(line: Mapping[str, Any]) -> None:
    print(json.dumps(line), flush=True)


def report_error(options: argparse.Namespace, key: str, name: object, error: RefereeError) -> int:
    """Report one bad input under `key` ("file" or "id"), and return the exit code for it."""
    if options.json:
        print_json({key: name, "error": str(error), "code": error.code})
    else:
        print(f"{name}: {error}", file=sys.stderr)
    return UNUSABLE_INPUT


def draw_board(board: Board, robots: Robots, goal: Goal | None = None) -> str:
    """Robots are capitals (K is black), the target is in brackets, and a barrier shows its colour."""

    def content(cell: Cell) -> str:
        if cell in CENTRE:
            return "###"
        robot = next((color for color, at in robots.items() if at == cell), None)
        letter = robot and ("K" if robot == "black" else robot[0].upper())
        if goal and cell == goal.cell:
            return f"[{letter or '*'}]"
        if not letter and (barrier := board.barriers.get(cell)):
            return f"{barrier.color[0]}{barrier.slope} "
        return f" {letter or '.'} "

    lines = ["    " + "".join(f" {cell_name((x, 0))[0]}  " for x in range(SIZE)), "   +" + "---+" * SIZE]
    for y in range(SIZE):
        row, below = f"{y + 1:2} |", "   +"
        for cell in ((x, y) for x in range(SIZE)):
            row += content(cell) + ("|" if cell in CENTRE or board.is_blocked(cell, Direction.RIGHT) else " ")
            below += "---+" if cell in CENTRE or board.is_blocked(cell, Direction.DOWN) else "   +"
        lines += [row, below]
    return "\n".join(line.rstrip() for line in lines)


def list_moves(moves: Sequence[Move]) -> str:
    return "\n".join(
        f"{number:3}. {move.robot} {move.direction or 'moved'}, "
        f"{cell_name(move.start)} to {cell_name(move.end)}" + ("" if move.seen else " (not seen)")
        for number, move in enumerate(moves, 1)
    )


def describe_verdict(verdict: Verdict) -> str:
    return f"{list_moves(verdict.moves)}\n{verdict.outcome.capitalize()}. {verdict.message}".lstrip("\n")


def doubt_sentence(unsure: tuple[str, ...]) -> str:
    parts = [f"the {part}" if part in ("board", "chip") else f"the {part} robot" for part in unsure]
    return f"Unsure of {' and '.join(parts)} in this picture: compare the drawing with the table."
