"""What each network's row of numbers means. Training and reading both go by this."""

from enum import IntEnum


class Print(IntEnum):
    """What lies flat at a place."""

    FLOOR = 0
    TARGET = 1
    CHIP = 2
    RISING = 3  # The barrier "/".
    FALLING = 4
    BLANK = 5  # The centre plate, a face-down chip, a sand timer or the table.
    HIDDEN = 6  # Under a robot, a marker or a hand, or out of the frame.


class Edge(IntEnum):
    OPEN = 0
    WALL = 1
    HIDDEN = 2


class RobotOutput:
    COLOR = slice(0, 6)
    """The nearest robot's, in the order of ROBOT_COLORS; the last is "no robot stands near"."""
    NO_ROBOT = 5
    FOOT = slice(6, 8)
    COVERED = 8
    """By a hand or some other thing that is not of the game."""
    COUNT = 9


class SymbolOutput:
    KIND = slice(0, 7)
    COLOR = slice(7, 11)
    SHAPE = slice(11, 16)
    MIDDLE = slice(16, 18)
    COUNT = 18
