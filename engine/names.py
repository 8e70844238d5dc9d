"""Players' words for pieces and places. The real board has no coordinates, so places go by landmarks."""

from engine.board import Board
from engine.phrases import Phrase, say
from engine.pieces import CENTRE, SIZE, Cell, Chip, Color, Shape

_ROBOTS = {
    Color.RED: say("red"),
    Color.GREEN: say("green"),
    Color.BLUE: say("blue"),
    Color.YELLOW: say("yellow"),
    Color.BLACK: say("black"),
    Color.ANY: say("any robot"),
}

# Spelt out, since adjectives agree with their noun in French and German.
_CHIPS = {
    Color.RED: (say("the red moon"), say("the red sun"), say("the red planet"), say("the red star")),
    Color.GREEN: (
        say("the green moon"),
        say("the green sun"),
        say("the green planet"),
        say("the green star"),
    ),
    Color.BLUE: (say("the blue moon"), say("the blue sun"), say("the blue planet"), say("the blue star")),
    Color.YELLOW: (
        say("the yellow moon"),
        say("the yellow sun"),
        say("the yellow planet"),
        say("the yellow star"),
    ),
}


def robot_name(robot: Color) -> Phrase:
    return _ROBOTS[robot]


def chip_name(chip: Chip) -> Phrase:
    return (
        say("the vortex") if chip.shape is Shape.VORTEX else _CHIPS[chip.color][list(Shape).index(chip.shape)]
    )


def place_name(board: Board, cell: Cell) -> Phrase:
    """Such as "by the red moon"."""

    def distance(other: Cell) -> int:
        return abs(other[0] - cell[0]) + abs(other[1] - cell[1])

    if board.targets:
        nearest = min(board.targets, key=lambda target: (distance(target.cell), target))
        if distance(nearest.cell) <= 2:
            return say("by {symbol}", symbol=chip_name(nearest.chip))
        return say("near {symbol}", symbol=chip_name(nearest.chip))
    if min(map(distance, CENTRE)) <= 2:
        return say("by the centre")
    return say("at the edge") if {0, SIZE - 1} & set(cell) else say("in the open")
