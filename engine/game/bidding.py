"""Bids, their order, and the hourglass."""

from dataclasses import replace
from math import ceil

from engine.errors import RefusedError
from engine.game import commands, refusals
from engine.game.draft import Cue, Draft
from engine.game.rounds import close_round, fix_goal
from engine.game.state import Bid, Ending, Game, Hourglass, Phase, Player
from engine.game.tries import begin_tries, late_bids_are_open
from engine.phrases import say, say_count
from engine.rules import Ties

CORRECTION_SECONDS = 3


def place_bid(draft: Draft, command: commands.PlaceBid) -> None:
    player, playing = draft.player(command.player), draft.round
    draft.require_running()
    is_late = draft.game.phase not in (Phase.THINKING, Phase.BIDDING)
    if is_late and not command.late:
        raise RefusedError("bidding_over", say("The hourglass has run out."))
    if is_late and not late_bids_are_open(draft.game):
        raise RefusedError("too_late", say("A robot has already moved, so no more bids can be entered."))
    if wait := wait_to_bid(draft.game, player, draft.now):
        message = say_count("You may bid in {count} second.", "You may bid in {count} seconds.", ceil(wait))
        raise RefusedError("handicap_delay", message)
    claims_press = command.opening if playing.pressed_by is None else playing.pressed_by == player.id
    opens = draft.game.phase is Phase.THINKING or (playing.pressed_at is not None and claims_press)
    earlier = playing.bid_of(player.id)
    # Someone who pressed, typed their number and only then said "I pressed" is repeating one bid.
    if earlier and not (opens and command.moves == earlier.moves):
        _require_lower(draft, earlier, command.moves)
    place = 0 if opens else 1 + max((bid.place for bid in playing.bids), default=0)
    below = earlier.moves if earlier and not opens else None
    _set_bid(draft, player.id, Bid(player.id, command.moves, place, draft.now, is_late, below))
    draft.record(say("{name} bids {moves}.", name=player.name, moves=command.moves))
    if opens:
        draft.change_round(first_bidder=player.id, pressed_at=None, pressed_by=None)
    if draft.game.phase is Phase.THINKING:
        turn_hourglass(draft)


def _require_lower(draft: Draft, earlier: Bid, moves: int) -> None:
    if draft.round.first_bidder == earlier.player and not draft.game.options.rules.first_bidder_may_lower:
        raise RefusedError("first_bidder_locked", say("Whoever bids first may not bid again."))
    if moves >= earlier.moves:
        raise _not_lower(earlier.moves)


def _not_lower(moves: int) -> RefusedError:
    return RefusedError("not_lower", say("A new bid must be below your last one, {moves}.", moves=moves))


def wait_to_bid(game: Game, player: Player, time: float) -> float:
    if not game.options.handicaps or game.open_round is None:
        return 0.0
    return max(0.0, game.open_round.opened_at + player.delay - time)


def correct_bid(draft: Draft, command: commands.CorrectBid) -> None:
    bid = _standing_bid(draft, command.player)
    if not command.table:
        if draft.now > bid.at + CORRECTION_SECONDS:
            raise RefusedError("too_late", say("It is too late to correct that bid. Ask the table."))
        if bid.below is not None and command.moves >= bid.below:
            raise _not_lower(bid.below)
    _set_bid(draft, bid.player, replace(bid, moves=command.moves))
    draft.record(
        say("The bid of {name} is corrected to {moves}.", name=draft.name(bid.player), moves=command.moves)
    )


def remove_bid(draft: Draft, command: commands.RemoveBid) -> None:
    bid = _standing_bid(draft, command.player)
    draft.record(say("The bid of {name} is removed.", name=draft.name(bid.player)))
    withdraw(draft, bid.player)
    if draft.round.first_bidder == bid.player:
        # The hourglass runs on, as after the button: the opening bid was entered for the wrong player.
        hourglass = draft.round.hourglass
        draft.change_round(first_bidder=None, pressed_at=hourglass and hourglass.turned_at)


def withdraw(draft: Draft, player: int) -> None:
    _set_bid(draft, player, None)


def _standing_bid(draft: Draft, player: int) -> Bid:
    bid = draft.round.bid_of(player)
    if bid is None:
        raise RefusedError("no_bid", say("That player has not bid."))
    if any(tried.player == player for tried in draft.round.tries):
        raise RefusedError("already_tried", say("That try is over. Overrule its verdict instead."))
    return bid


def _set_bid(draft: Draft, player: int, bid: Bid | None) -> None:
    others = tuple(other for other in draft.round.bids if other.player != player)
    draft.change_round(bids=(*others, bid) if bid else others, agreed=frozenset())
    follow_ranks(draft)


def follow_ranks(draft: Draft) -> None:
    """Keep the bids in order, whatever changed the scores, the handicaps or the rules."""
    game = draft.game

    def rank(bid: Bid) -> tuple[int, int, int]:
        player = game.player(bid.player)
        handicap = player.extra_moves if player and game.options.handicaps else 0
        chips = game.chips_of(bid.player) if game.options.rules.ties is Ties.FEWER_CHIPS else 0
        return bid.moves + handicap, chips, bid.place

    if game.open_round:
        draft.change_round(bids=tuple(sorted(game.open_round.bids, key=rank)))


def turn_hourglass(draft: Draft) -> None:
    """Open the bidding. In solo practice there is nobody to wait for."""
    draft.change(phase=Phase.BIDDING)
    draft.change_round(hourglass=Hourglass(draft.now, draft.now + draft.game.options.hourglass_seconds))
    if draft.game.options.practice:
        close_bidding(draft)
    else:
        draft.effects.append(Cue.START)


def close_bidding(draft: Draft) -> None:
    draft.effects.append(Cue.TIME_UP)
    if draft.game.phase is Phase.THINKING:
        close_round(draft, Ending.NO_BID)
        draft.effects.append(say("Nobody has bid. The chip is shuffled back."))
        return
    if draft.round.bids:
        fix_goal(draft)
    draft.change_round(hourglass=None, agreed=frozenset())
    begin_tries(draft)


def can_cancel(game: Game) -> bool:
    """While it runs, and afterwards if it was a press that nobody owned up to."""
    playing = game.open_round
    return bool(playing and (playing.hourglass or (playing.pressed_at is not None and not playing.bids)))


def cancel_hourglass(draft: Draft, _: commands.CancelHourglass) -> None:
    if not can_cancel(draft.game):
        raise refusals.no_hourglass()
    draft.record(say("The hourglass is cancelled."))
    draft.change(phase=Phase.THINKING)
    draft.change_round(
        hourglass=None, pressed_at=None, pressed_by=None, first_bidder=None,
        bids=(), agreed=frozenset(), tries=(), current=None,
    )  # fmt: skip
    draft.change_live(following=None)


def extra_minute_is_offered(game: Game, time: float) -> bool:
    playing = game.open_round
    if playing is None or game.phase is not Phase.THINKING or playing.hourglass:
        return False
    return time >= playing.opened_at + game.options.extra_minute_after


def take_extra_minute(draft: Draft, _: commands.TakeExtraMinute) -> None:
    draft.require_running()
    if not extra_minute_is_offered(draft.game, draft.now):
        raise RefusedError(
            "no_extra_minute", say("The extra minute comes only after a long time with no bid.")
        )
    turn_extra_minute(draft)


def turn_extra_minute(draft: Draft) -> None:
    draft.record(say("The hourglass is turned for one more minute."))
    seconds = draft.game.options.hourglass_seconds
    draft.change_round(hourglass=Hourglass(draft.now, draft.now + seconds, extra=True))
    draft.effects.append(Cue.START)


def end_bidding(draft: Draft, command: commands.EndBidding) -> None:
    draft.require_running()
    if draft.round.hourglass is None:
        raise refusals.no_hourglass()
    if command.player is not None:
        player = draft.player(command.player)
        draft.change_round(agreed=draft.round.agreed | {player.id})
        if not all(other.id in draft.round.agreed for other in draft.game.present):
            draft.record(say("{name} is ready to end the bidding.", name=player.name))
            return
    draft.record(say("The bidding is ended early."))
    close_bidding(draft)
