"""Calling the next player once the robots are back, and telling the camera which start to follow."""

from dataclasses import replace

from engine.game import commands, refusals
from engine.game.draft import Cue, Draft
from engine.game.expectation import Call, Expectation, Watch
from engine.game.outcome import next_bid
from engine.game.position import displaced, robots_are_back
from engine.game.rejudging import fingerprint
from engine.game.session import Live, Session
from engine.game.settling import settle
from engine.game.state import TRYING, Ending, Game, Phase, Round, Try
from engine.game.wording import PUT_BACK
from engine.phrases import say
from engine.showings import End


def is_followed(game: Game, live: Live) -> bool:
    """Whether the camera would report a showing of the latest round."""
    return live.sees_board and bool(game.rounds) and game.rounds[-1].puzzle is not None


def call_turn(draft: Draft) -> None:
    playing, was = draft.game.open_round, draft.before.game.open_round
    if playing is None or draft.game.phase not in TRYING or (playing.current and playing.current.showing):
        return
    if was and was.id == playing.id and len(playing.tries) > len(was.tries) and not _is_put_back(playing):
        draft.change_live(sight=None)  # The last sight is from before the robots moved.
    if playing.current:
        _call(draft, awaits_robots=playing.current.awaits_robots)
    elif draft.game.paused:
        return
    elif not is_followed(draft.game, draft.live):
        _call(draft, awaits_robots=bool(playing.tries and playing.tries[-1].moves))
    elif _robots_are_ready(draft):
        draft.effects += [Cue.READY] if draft.before.game.phase in TRYING else []
        _call(draft)
    elif draft.before.game.phase not in TRYING and not playing.tries:
        draft.effects.append(PUT_BACK)


def _is_put_back(playing: Round) -> bool:
    return bool(playing.showings) and playing.showings[-1].showing.end is End.PUT_BACK


def _robots_are_ready(draft: Draft) -> bool:
    playing = draft.round
    if not playing.showings or _is_put_back(playing):
        return not (playing.bids and displaced(draft.game, draft.live))
    return robots_are_back(draft.game, draft.live)


def _call(draft: Draft, *, awaits_robots: bool = False) -> None:
    bid, called = next_bid(draft.round), draft.round.current
    player, moves = (bid.player, bid.moves) if bid else (None, None)
    if called and (called.player, called.bid) == (player, moves):
        return
    draft.change(phase=Phase.DEMONSTRATING)
    draft.change_round(current=Try(player, moves, draft.now, awaits_robots=awaits_robots))
    if bid:
        draft.effects += [PUT_BACK] * (awaits_robots and called is None)
        name = draft.game.name_of(bid.player)
        draft.effects.append(say("{name}, show your {moves}.", name=name, moves=bid.moves))


def confirm_robots_back(draft: Draft, _: commands.RobotsAreBack) -> None:
    """The try begins, or begins again: what was shown in it and has no verdict no longer counts."""
    playing = draft.round
    draft.require_running()
    if draft.game.phase not in TRYING:
        raise refusals.no_try()
    draft.describe(say("The robots are back."))
    if record := playing.current_record:
        draft.put_record(playing.id, record, is_try=False)
    if playing.showings and not _is_put_back(playing):
        draft.change_live(watch=None)  # The judge may believe the robots to be elsewhere.
    draft.change_round(current=None)
    settle(draft)
    if draft.game.phase in TRYING and draft.round.current is None:
        draft.effects.append(Cue.READY)
        _call(draft)


def follow_watch(draft: Draft) -> None:
    """The robots are followed until the round is won: even after all have failed, someone may show a way."""
    game, live = draft.game, draft.live
    played = game.rounds[-1] if game.rounds and game.phase is not Phase.FINISHED else None
    # The answer to a question about the winning way may yet open the round again.
    is_open = played and (played.ending in (None, Ending.ALL_FAILED, Ending.NO_BID) or played.unclaimed)
    puzzle = played.puzzle if played and is_open else None
    if played is None or puzzle is None:
        draft.change_live(watch=None)
        return
    rules, old = game.options.rules, live.watch
    watched = old and (old.round, fingerprint(old.puzzle, old.rules))
    if watched != (played.id, fingerprint(puzzle, rules)):
        watch = Watch(f"r{played.id}-{live.seed % 0x10000:04x}-{live.watches}", played.id, puzzle, rules)
        draft.change_live(watch=watch, watch_since=draft.now, watches=live.watches + 1)


def expectation(session: Session) -> Expectation:
    game = session.game
    board = (game.open_round.start if game.open_round else game.position).board
    calls = {
        attempt.replay: Call(attempt.bid, attempt.verdict, bool(played.start.unsure))
        for played in game.rounds[-2:]
        for attempt in (played.current, *played.tries, *(question.attempt for question in played.questions))
        if attempt and attempt.replay and attempt.verdict
    }
    pile = frozenset({*game.pile, *(played.chip for played in game.rounds[-1:] if played.chip)})
    return Expectation(game.phase, board, session.live.watch, calls, pile)


def late_bids_are_open(game: Game) -> bool:
    """For bids that were spoken in time: until a robot moves, or the shortest way is shown."""
    played = game.last_round
    if played is None or played.tries or played.moved_on:
        return False
    if played.ending is Ending.NO_BID:
        return played.shortest is None
    return game.phase in TRYING and not (played.current and played.current.showing)


def shown_now(game: Game, live: Live) -> Try | None:
    """The current try or else the open showing, with the moves that the journal does not have yet."""
    current, showing = game.current_try, live.showing
    if current and showing and current.showing == showing.id:
        return replace(current, moves=showing.moves) if live.is_watched(showing.id) else current
    if current is None and showing and game.rounds and (record := game.rounds[-1].record(showing.id)):
        tried = next((tried for tried in game.rounds[-1].tries if tried.showing == record.id), None)
        return replace(tried or Try(None, None, showing.begun_at, showing=showing.id), moves=showing.moves)
    return current
