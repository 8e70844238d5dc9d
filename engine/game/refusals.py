"""The refusals that several rules give. One that only a single rule gives stands in that rule."""

from engine.errors import RefusedError
from engine.phrases import say


def no_hourglass() -> RefusedError:
    return RefusedError("no_hourglass", say("The hourglass is not running."))


def no_puzzle() -> RefusedError:
    return RefusedError("no_board", say("Set the board, the robots and the chip first."))


def no_try() -> RefusedError:
    return RefusedError("no_try", say("Nobody is demonstrating now."))


def round_in_play() -> RefusedError:
    return RefusedError("round_in_play", say("Finish this round first, or shuffle its chip back."))


def stale_round() -> RefusedError:
    return RefusedError("stale_round", say("That was meant for another round."))
