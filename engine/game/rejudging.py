"""Judges stored moves against a round as it stands now, which corrections may have changed."""

import zlib
from dataclasses import replace
from functools import lru_cache

from engine.board import Board, Puzzle
from engine.game.state import ShowingRecord, Source
from engine.pushes import replayed
from engine.rules import Rules
from engine.showings import End, Showing, not_followed
from engine.verdict import Outcome


def fingerprint(puzzle: Puzzle | None, rules: Rules) -> str:
    """Equal for puzzles on which the same moves are legal and win. It is stored, so it must never change."""
    if puzzle is None:
        return ""
    robots = sorted((str(robot), *cell) for robot, cell in puzzle.robots.items())
    goal = (*puzzle.goal.cell, str(puzzle.goal.color))
    text = repr((_board_text(puzzle.board), robots, goal, str(rules.arrival), rules.straight_back))
    return f"{zlib.crc32(text.encode()):08x}"


@lru_cache(maxsize=8)
def _board_text(board: Board) -> str:
    barriers = sorted((*barrier.cell, str(barrier.color), barrier.slope) for barrier in board.diagonals)
    return repr((sorted(map(tuple, board.walls)), barriers))


def rejudged(record: ShowingRecord, puzzle: Puzzle | None, rules: Rules) -> Showing:
    """The record's showing, with the moves and the verdict that it has on this puzzle."""
    showing = record.showing
    if record.source is Source.TABLE:
        return showing
    if record.source is Source.CAMERA and record.judged_for == fingerprint(puzzle, rules):
        return showing
    if puzzle is None:
        return replace(showing, verdict=not_followed(showing.moves), spent=0, end=End.CUT)
    judged = replayed(showing, puzzle, rules, must_fit=record.source is Source.CAMERA)
    was_unsure = showing.verdict and showing.verdict.outcome is Outcome.UNSURE
    return replace(judged, verdict=not_followed(judged.moves), spent=0) if was_unsure else judged
