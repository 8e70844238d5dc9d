"""The order of tries, and what follows from a verdict."""

from dataclasses import replace

from engine.game import commands, refusals
from engine.game.draft import Cue, Draft
from engine.game.expectation import ExpectedTry
from engine.game.position import displaced, robots_are_back
from engine.game.rounds import close_round
from engine.game.session import Following, Live
from engine.game.state import TRYING, Bid, Ending, Game, Phase, Round, Try
from engine.moves import Move
from engine.phrases import say
from engine.verdict import Outcome, Verdict


def next_bid(playing: Round) -> Bid | None:
    tried = {attempt.player for attempt in playing.tries}
    return next((bid for bid in playing.bids if bid.player not in tried), None)


def moves_so_far(game: Game, live: Live) -> tuple[Move, ...]:
    current = game.current_try
    if current is None:
        return ()
    if current.verdict:
        return current.verdict.moves
    return live.following.progress.moves if live.following else current.moves


def _has_begun(current: Try) -> bool:
    return bool(current.under_way or current.moves or current.verdict)


def late_bids_are_open(game: Game) -> bool:
    playing = game.open_round
    if playing is None or playing.tries or game.phase not in TRYING:
        return False
    return not (playing.current and _has_begun(playing.current))


def begin_tries(draft: Draft) -> None:
    if draft.round.bids and displaced(draft.game, draft.live):
        draft.change(phase=Phase.RESETTING)
        draft.effects.append(say("Put the robots back on their markers."))
    else:
        _begin_try(draft, is_at_start=not displaced(draft.game, draft.live))


def _begin_try(draft: Draft, *, is_at_start: bool = True) -> None:
    bid = next_bid(draft.round)
    draft.change(phase=Phase.DEMONSTRATING)
    draft.change_round(current=Try(bid.player, bid.moves, draft.now) if bid else Try(None, None, draft.now))
    draft.change_live(following=None)
    if is_at_start:
        follow(draft)
    if bid:
        draft.effects.append(say("{name}, show your {moves}.", name=draft.name(bid.player), moves=bid.moves))


def can_follow(game: Game, live: Live) -> bool:
    playing = game.open_round
    if not (playing and playing.puzzle and playing.current and live.sees_board) or game.paused:
        return False
    return not playing.current.moves and playing.current.verdict is None


def follow(draft: Draft) -> None:
    """Have the camera follow the current try from its start, if it can."""
    playing, live, rules = draft.round, draft.live, draft.game.options.rules
    if playing.puzzle and playing.current and can_follow(draft.game, live):
        name = f"r{playing.id}-{live.seed % 0x10000:04x}-{live.tries_followed}"
        attempt = ExpectedTry(name, playing.puzzle, rules, playing.current.bid, bool(playing.start.unsure))
        draft.change_live(following=Following(attempt, draft.now), tries_followed=live.tries_followed + 1)


def require_try(draft: Draft) -> Try:
    current = draft.round.current
    if current is None:
        raise refusals.no_try()
    return current


def conclude(draft: Draft, verdict: Verdict) -> None:
    """End the current try, or leave it to the table if the verdict is unsure."""
    current, following = require_try(draft), draft.live.following
    decided = replace(current, verdict=verdict, replay=following.attempt.id if following else current.replay)
    # The last sight is from before the robots moved.
    draft.change_live(following=None, sight=None)
    if verdict.outcome is Outcome.UNSURE:
        draft.change_round(current=decided)
        draft.effects += [Cue.DOUBT, verdict.message]
        return
    draft.change_round(tries=(*draft.round.tries, decided), current=None)
    if verdict.outcome is Outcome.SUCCESS:
        close_round(draft, Ending.UNNAMED if current.player is None else Ending.WON, current.player)
        draft.effects += [Cue.WIN, verdict.message]
    else:
        draft.change(phase=Phase.RESETTING)
        draft.effects += [Cue.FAULT, verdict.message]


def confirm_robots_back(draft: Draft, _: commands.RobotsAreBack) -> None:
    current = draft.round.current
    draft.require_running()
    if draft.game.phase is not Phase.RESETTING and current is None:
        raise refusals.no_try()
    draft.record(say("The robots are back."))
    draft.effects.append(Cue.READY)
    _begin_try(draft)


def follow_turns(draft: Draft) -> None:
    """Keep the try in step with the bids, the position and the camera, whatever changed them."""
    playing = draft.game.open_round
    if playing is None or draft.game.phase not in TRYING:
        draft.change_live(following=None)
        return
    bid, current = next_bid(playing), playing.current
    if bid is None and any(tried.player is not None for tried in playing.tries):
        close_round(draft, Ending.ALL_FAILED)
        draft.effects.append(say("Nobody found a way. The chip is shuffled back."))
    elif current is None:
        is_unwatched = not draft.live.sees_board or playing.puzzle is None
        if not draft.game.paused and (is_unwatched or robots_are_back(draft.game, draft.live)):
            draft.effects += [] if is_unwatched else [Cue.READY]
            _begin_try(draft)
    elif (current.player, current.bid) != ((bid.player, bid.moves) if bid else (None, None)):
        _follow_bid(draft, current)
    else:
        _keep_following(draft)


def _follow_bid(draft: Draft, current: Try) -> None:
    own = draft.round.bid_of(current.player)
    if not _has_begun(current):
        is_at_start = draft.live.following is not None or robots_are_back(draft.game, draft.live)
        _begin_try(draft, is_at_start=is_at_start)
    elif own:
        # A try that has begun is played out, even if a correction has put another bid before it.
        draft.change_round(current=replace(current, bid=own.moves))
        _keep_following(draft)
    else:
        draft.change(phase=Phase.RESETTING)
        draft.change_round(current=None)
        draft.change_live(following=None, sight=None)
        follow_turns(draft)


def _keep_following(draft: Draft) -> None:
    playing, following = draft.round, draft.live.following
    if not can_follow(draft.game, draft.live):
        draft.change_live(following=None)
        return
    wanted = playing.puzzle, draft.game.options.rules, require_try(draft).bid
    if following is None:
        if robots_are_back(draft.game, draft.live):
            draft.effects.append(Cue.READY)
            follow(draft)
    elif (following.attempt.puzzle, following.attempt.rules, following.attempt.bid) != wanted:
        draft.change_live(following=None)
        if not following.progress.moves:
            follow(draft)
    elif wanted[2] is None and following.progress.verdict and robots_are_back(draft.game, draft.live):
        # With no names, robots that are put back mean that the next bidder is about to try.
        draft.effects.append(Cue.READY)
        follow(draft)
