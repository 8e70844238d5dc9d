"""Moves as they come in, from the camera or tapped on the drawn board."""

from dataclasses import replace

from engine import reasons
from engine.errors import RefusedError
from engine.game import commands, refusals
from engine.game.draft import Cue, Draft
from engine.game.events import TryFollowed
from engine.game.session import Following
from engine.game.state import Game
from engine.game.tries import conclude, moves_so_far, require_try
from engine.moves import Reason
from engine.phrases import say
from engine.verdict import Outcome, Verdict

STILL_SECONDS = 8
"""A fault that is held back is told once no move has come for this long."""


def take_progress(draft: Draft, event: TryFollowed) -> None:
    following = draft.live.following
    if following is None or following.attempt.id != event.try_id:
        return
    verdict = event.progress.verdict
    if verdict and draft.round.start.unsure:
        verdict = reasons.in_doubt(verdict)
    new_moves = len(event.progress.moves) - len(following.progress.moves)
    has_moved = new_moves > 0
    is_news = verdict is not None and following.progress.verdict is None
    following = replace(
        following,
        progress=replace(event.progress, verdict=verdict),
        moved_at=draft.now if has_moved else following.moved_at,
    )
    draft.change_live(following=following, sight=None if has_moved or is_news else draft.live.sight)
    draft.change_round(current=replace(require_try(draft), under_way=bool(event.progress.moves)))
    if verdict and (following.attempt.bid is not None or verdict.outcome is Outcome.SUCCESS):
        if not is_held_back(draft.game, following):
            announce(draft, verdict)
            return
    elif verdict and is_news:
        draft.effects += [Cue.FAULT if verdict.outcome is Outcome.FAILURE else Cue.DOUBT, verdict.message]
        return
    draft.effects += [Cue.MOVE] * new_moves


def is_held_back(game: Game, following: Following) -> bool:
    attempt, moves, verdict = following.attempt, following.progress.moves, following.progress.verdict
    if not (game.options.hold_faults and attempt.bid and verdict and verdict.outcome is Outcome.FAILURE):
        return False
    goal = attempt.puzzle.goal
    has_arrived = bool(moves) and moves[-1].end == goal.cell and goal.accepts(moves[-1].robot)
    return not has_arrived and len(moves) <= attempt.bid and verdict.reason is not Reason.GAVE_UP


def announce(draft: Draft, verdict: Verdict) -> None:
    draft.record(verdict.message)
    conclude(draft, verdict)


def tap_move(draft: Draft, command: commands.TapMove) -> None:
    current, puzzle = require_try(draft), draft.round.puzzle
    draft.require_running()
    if puzzle is None:
        raise refusals.no_puzzle()
    pushes = [(move.robot, move.direction) for move in current.moves if move.direction]
    pushes.append((command.robot, command.direction))
    progress = reasons.judge_pushes(puzzle, draft.game.options.rules, current.bid, pushes, ended=False)
    # A corrected chip or robot may have ended the try earlier, so the last move need not be this one.
    if progress.verdict and progress.verdict.reason is Reason.BLOCKED and len(progress.moves) == len(pushes):
        raise RefusedError(Reason.BLOCKED, progress.verdict.message)
    draft.change_round(current=replace(current, moves=progress.moves, verdict=None))
    draft.change_live(following=None)
    if progress.verdict:
        announce(draft, progress.verdict)
    else:
        draft.record(say("Move {number} is tapped.", number=len(progress.moves)))
        draft.effects.append(Cue.MOVE)


def give_up(draft: Draft, command: commands.GiveUp) -> None:
    current = require_try(draft)
    if command.player not in (None, current.player):
        raise RefusedError("not_your_try", say("It is not your turn."))
    draft.record(say("The try is given up."))
    conclude(draft, reasons.gave_up(moves_so_far(draft.game, draft.live)))


def run_out_of_time(draft: Draft) -> None:
    moves = moves_so_far(draft.game, draft.live)
    announce(draft, Verdict(Outcome.FAILURE, Reason.OUT_OF_TIME, say("The time for this try is up."), moves))
