"""What the referee has to tell or ask the table, most urgent first. None of them holds up the game."""

from collections.abc import Iterator
from typing import NamedTuple

from engine.faces import FACES
from engine.game import coach
from engine.game.bidding import extra_minute_is_offered
from engine.game.lifecycle import goal_question
from engine.game.position import corrected_sight, displaced, present_position
from engine.game.session import Live
from engine.game.state import TRYING, Asking, Ending, Game, Phase, Round
from engine.game.timers import OPENING_SECONDS, STILL_SECONDS
from engine.game.wording import CHIP_IS_OUT, HINT_ASKED, PUT_BACK, goal_message, question_message
from engine.names import chip_name, robot_name
from engine.phrases import Phrase, say, say_count
from engine.pieces import ROBOT_COLORS, Chip


class Notice(NamedTuple):
    code: str
    message: Phrase
    actions: tuple[str, ...] = ()
    """What a page should offer beside it."""
    chip: Chip | None = None
    question: str | None = None
    """The id of the question that it repeats, for programs that know only notices."""


_ANSWERS = {
    Asking.WHO: ("who_won", ("award",)),
    Asking.UNSURE_VERDICT: ("unsure_verdict", ("accept_try", "reject_try", "robots_back")),
    Asking.WAS_TRY: ("was_try", ("answer",)),
    Asking.MAY_RESTART: ("may_restart", ("accept_try", "reject_try")),
}


def notices(game: Game, live: Live, time: float) -> list[Notice]:
    if game.phase is Phase.FINISHED:
        return list(_of_questions(game))
    playing = game.open_round
    found = [
        *_of_questions(game),
        *(_of_round(game, live, playing, time) if playing else _between_rounds(game, live)),
    ]
    if game.paused and live.paused_since_start:
        message = say("The referee was switched off or lost its power. The game is kept, and waits for you.")
        found.insert(0, Notice("restarted", message))
    return [*found, *_of_chip(game, live), *_of_position(game, live)]


def _of_questions(game: Game) -> Iterator[Notice]:
    for played in reversed(game.rounds):
        for question in played.questions:
            if not question.optional:
                code, actions = _ANSWERS[question.code]
                # The older actions name no round and no try, so they fit only the latest.
                is_latest = played is game.rounds[-1] and question.attempt.showing == played.showings[-1].id
                message = question_message(game, played, question)
                yield Notice(code, message, actions if is_latest else ("answer",), question=question.id)
    if asked := goal_question(game):
        yield Notice("new_goal", goal_message(game), ("answer",), question=asked)


def _of_round(game: Game, live: Live, playing: Round, time: float) -> Iterator[Notice]:
    current = playing.current
    is_displaced = bool(displaced(game, live))
    if game.phase is Phase.RESETTING or (current and current.awaits_robots):
        yield Notice("put_back", PUT_BACK, ("robots_back",))
    elif current and current.bid and current.showing is None and is_displaced and live.showing is None:
        message = say("The referee did not see this try begin. Put the robots back, or decide it yourselves.")
        yield Notice("try_not_followed", message, ("robots_back", "accept_try", "reject_try"))
    elif current is None and is_displaced and not _is_being_shown(live, time):
        message = say("A robot was moved. Put it back, or play from here.")
        yield Notice("robots_moved", message, ("accept_position",))
    is_unclaimed = playing.pressed_at is not None and time >= playing.pressed_at + OPENING_SECONDS
    if is_unclaimed and game.present and (playing.hourglass or not (playing.bids or playing.tries)):
        message = say("Who pressed the button? Enter the opening bid, or cancel the hourglass.")
        yield Notice("opening_missing", message, ("enter_opening_bid", "cancel_hourglass"))
    if extra_minute_is_offered(game, time):
        message = say("Nobody has bid. Turn the hourglass once more?")
        yield Notice("extra_minute", message, ("extra_minute", "skip_chip"))
    if playing.hint_asked_by and (asker := game.player(playing.hint_asked_by)) and game.phase not in TRYING:
        yield Notice("hint_asked", HINT_ASKED.filled(name=asker.name), ("agree_hint", "decline_hint"))
    may_warn = game.options.length_warning and game.phase is Phase.THINKING
    if may_warn and (shortest := coach.known_shortest(game, live)):
        length = shortest.count or shortest.at_least
        if length is None:
            yield Notice("impossible", say("This target cannot be reached."), ("skip_chip", "draw_chip"))
        elif length >= game.options.long_moves:
            yield Notice("very_long", say("This target takes very many moves."), ("skip_chip", "draw_chip"))
    if playing.chip is None and game.present:
        yield Notice("chip_unknown", say("Which chip is being played?"), ("choose_chip",))
    elif playing.chip and playing.start.board and playing.goal is None:
        message = say("The board does not show this target exactly once. Tap its cell, or retire the chip.")
        yield Notice("target_unclear", message, ("choose_cell", "retire_chip"))


def _is_being_shown(live: Live, time: float) -> bool:
    """A robot that was knocked, or moved and left, also begins a showing."""
    showing = live.showing
    return showing is not None and showing.verdict is None and time < showing.moved_at + STILL_SECONDS


def _between_rounds(game: Game, live: Live) -> Iterator[Notice]:
    ending = game.rounds[-1].ending if game.rounds else None
    if ending is Ending.UNNAMED and game.present and not game.rounds[-1].questions:
        yield Notice("who_won", say("Who won the chip?"), ("award",))
    if ending in (Ending.WON, Ending.UNNAMED):
        yield Notice("move_markers", say("Move the markers under the robots."))
    elif ending:
        yield Notice("shuffle_back", say("Shuffle the chip back, and leave the robots on their markers."))
    elif count := len(present_position(game, live).robots):
        message = say_count("The referee sees {count} robot.", "The referee sees {count} robots.", count)
        yield Notice("robots_seen", message, ("correct_robots",))


def _of_chip(game: Game, live: Live) -> Iterator[Notice]:
    sight, playing = corrected_sight(game, live), game.open_round
    if sight is None or game.options.draw_chips or (playing and sight.chip == playing.chip):
        return
    chip, is_new = sight.chip, sight.chip != live.used_chip
    if "chip" in sight.unsure:
        if playing is None and chip in game.pile and chip and is_new:
            message = say("Is this the chip: {chip}?", chip=chip_name(chip))
            yield Notice("chip_unsure", message, ("start_round", "choose_chip"), chip)
        elif playing is None and chip is None:
            yield Notice("chip_unsure", say("The referee cannot make out the chip."), ("choose_chip",))
    elif chip and is_new and chip not in game.pile:
        message = CHIP_IS_OUT.filled(chip=chip_name(chip))
        yield Notice("chip_already_won", message, ("choose_chip",), chip)
    elif chip and is_new and playing:
        message = say("Another chip lies in the centre: {chip}.", chip=chip_name(chip))
        yield Notice("chip_changed", message, ("correct_chip", "skip_chip"), chip)


def _of_position(game: Game, live: Live) -> Iterator[Notice]:
    playing, seen = game.open_round, present_position(game, live)
    shown = playing.start if playing else seen
    if shown.board is None:
        return
    if "board" in shown.unsure:
        yield Notice("board_unsure", say("Is this your board?"), ("accept_position", "correct_board"))
    elif playing and live.sight and seen.board != shown.board and "board" not in seen.unsure:
        yield Notice("new_layout", say("The board has been rebuilt."), ("accept_position", "skip_chip"))
    # Between rounds robots are lifted all the time.
    doubted = [robot_name(robot) for robot in ROBOT_COLORS if robot in shown.unsure] if playing else []
    if doubted:
        one = say("The referee is not sure where this robot stands: {robot}.", robot=doubted[0])
        message = one if len(doubted) == 1 else say("The referee is not sure where the robots stand.")
        yield Notice("robots_unsure", message, ("accept_position", "correct_robots"))
    groups = [FACES[name].group for name in shown.board.sections if name in FACES]
    if game.phase is Phase.SETUP and len(set(groups)) < len(groups):
        message = say("Two sections are of one colour group, so some targets are doubled and some missing.")
        yield Notice("same_group", message, ("correct_board",))
