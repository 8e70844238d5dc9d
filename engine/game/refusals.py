"""The refusals that several rules give. One that only a single rule gives stands in that rule."""

from engine.errors import RefusedError
from engine.game.session import Session
from engine.names import chip_name
from engine.phrases import say
from engine.pieces import Chip


def chip_already_won(chip: Chip) -> RefusedError:
    return RefusedError("chip_already_won", say("That chip was already won: {chip}.", chip=chip_name(chip)))


def chip_retired(chip: Chip) -> RefusedError:
    return RefusedError("chip_retired", say("That chip was retired: {chip}.", chip=chip_name(chip)))


def no_chips_left() -> RefusedError:
    return RefusedError("no_chips_left", say("No chip is left in the pile."))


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


def too_slow(session: Session) -> RefusedError:
    """Names the last step, unless it was time alone that moved the game on."""
    step = session.log[-1] if session.log else None
    by_itself = session.steps and session.steps[-1].note is None and step and session.steps[-1].at > step.at
    if step is None or step.note is None or step.by is None or by_itself:
        return RefusedError("too_slow", say("The game has moved on, so your tap did nothing."))
    return RefusedError(
        "too_slow", say("Your tap did nothing: {name} was first. {step}", name=step.by, step=step.note)
    )
