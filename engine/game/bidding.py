"""Bids and the hourglass. `settling` keeps the bids in order, and `engine.rules` has the rules' settings."""

from dataclasses import replace
from math import ceil

from engine.errors import RefusedError
from engine.game import commands, refusals
from engine.game.draft import Cue, Draft
from engine.game.session import Live
from engine.game.state import Bid, Ending, Game, Hourglass, Phase, Player, Round, Source
from engine.game.turns import late_bids_are_open
from engine.phrases import say, say_count

CORRECTION_SECONDS = 3
LATE_BID_SECONDS = 10
"""After the extra minute, the shortest way waits this long for a bid that was spoken in time."""


def place_bid(draft: Draft, command: commands.PlaceBid) -> None:
    player = draft.player(command.player)
    _reopen_for_late_bid(draft, command)
    playing = draft.round
    draft.require_running()
    is_after_buzzer = draft.game.phase not in (Phase.THINKING, Phase.BIDDING)
    if is_after_buzzer:
        _require_in_time(draft, command)
    require_no_wait(draft, player)
    claims_press = command.opening if playing.pressed_by is None else playing.pressed_by == player.id
    opens = draft.game.phase is Phase.THINKING or (playing.pressed_at is not None and claims_press)
    earlier = playing.bid_of(player.id)
    # Someone who pressed, typed their number and only then said "I pressed" is repeating one bid.
    if earlier and not (opens and command.moves == earlier.moves):
        _require_lower(draft, earlier, command.moves)
    place = 0 if opens else 1 + max((bid.place for bid in (*playing.bids, *playing.withdrawn)), default=0)
    below = earlier.moves if earlier and not opens else None
    pressed_at = playing.pressed_at if opens else None
    is_late = is_after_buzzer and not _was_tapped_in_time(draft, playing, command)
    _set_bid(draft, playing, Bid(player.id, command.moves, place, draft.now, is_late, below, pressed_at))
    note = say("{name} bids {moves}.", name=player.name, moves=command.moves)
    draft.describe(note)
    if opens:
        draft.change_round(first_bidder=player.id, pressed_at=None, pressed_by=None)
    if is_after_buzzer and (record := playing.current_record):
        # The bid was tapped before that showing began, so it is ranked afresh.
        draft.put_record(playing.id, record, order=())
    if draft.game.phase is Phase.THINKING:
        turn_hourglass(draft)
    draft.effects.append(note)


def _tapped_at(draft: Draft, played: Round, seconds: float | None) -> float:
    return draft.now if seconds is None else min(draft.now, played.opened_at + seconds)


def _was_tapped_in_time(draft: Draft, played: Round, command: commands.PlaceBid) -> bool:
    buzzer = played.bidding_ended_at
    return command.at is not None and buzzer is not None and _tapped_at(draft, played, command.at) <= buzzer


def _reopen_for_late_bid(draft: Draft, command: commands.PlaceBid) -> None:
    """A bid from the last moment of the extra minute opens the usual full minute."""
    last = draft.game.last_round
    is_open = last and last.ending is Ending.NO_BID and late_bids_are_open(draft.game)
    if last and is_open and (command.late or _was_tapped_in_time(draft, last, command)):
        draft.any_round(last.id)
        draft.change_round(extra_ran_out=False, bidding_ended_at=None, ending=None)
        draft.change(phase=Phase.THINKING)


def _require_in_time(draft: Draft, command: commands.PlaceBid) -> None:
    playing = draft.round
    if _was_tapped_in_time(draft, playing, command) and not playing.tries:
        return
    # In solo practice the press stops the clock, and the number follows.
    if not (command.late or (draft.game.options.practice and playing.pressed_at is not None)):
        raise RefusedError("bidding_over", say("The hourglass has run out."))
    if not late_bids_are_open(draft.game):
        raise RefusedError("too_late", say("A robot has already moved, so no more bids can be entered."))


def claim_press(draft: Draft, player: Player) -> None:
    """Say who pressed the big button. If they have bid already, that was the opening bid."""
    playing = draft.round
    owner = playing.first_bidder if playing.pressed_at is None else playing.pressed_by
    if owner == player.id:
        return
    if owner is not None or playing.pressed_at is None:
        raise refusals.too_slow(draft.before)
    draft.describe(say("{name} pressed.", name=player.name))
    if bid := playing.bid_of(player.id):
        _set_bid(draft, playing, replace(bid, place=0, below=None, pressed_at=playing.pressed_at))
        draft.change_round(first_bidder=player.id, pressed_at=None)
    else:
        draft.change_round(pressed_by=player.id)


def require_no_wait(draft: Draft, player: Player) -> None:
    if wait := wait_to_bid(draft.game, player, draft.now):
        message = say_count("You may bid in {count} second.", "You may bid in {count} seconds.", ceil(wait))
        raise RefusedError("handicap_delay", message)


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


def seconds_to_correct(bid: Bid, live: Live, time: float) -> float:
    """Negative once its bidder can no longer correct it."""
    return -1.0 if bid in live.sealed_bids else bid.at + CORRECTION_SECONDS - time


def correct_bid(draft: Draft, command: commands.CorrectBid) -> None:
    is_earlier = command.table and command.of_round is not None
    played = draft.any_round(command.of_round) if is_earlier else draft.round
    own, tapped_at = played.bid_of(command.player), _tapped_at(draft, played, command.at)
    is_in_time = own is not None and seconds_to_correct(own, draft.live, tapped_at) >= 0
    if command.or_bid and not is_in_time:
        place_bid(draft, commands.PlaceBid(command.player, command.moves, late=command.late, at=command.at))
        return
    bid = _standing_bid(played, command.player, may_be_tried=command.table)
    if not command.table:
        if not is_in_time:
            raise RefusedError("too_late", say("It is too late to correct that bid. Ask the table."))
        if bid.below is not None and command.moves >= bid.below:
            raise _not_lower(bid.below)
    corrected = replace(bid, moves=command.moves)
    _set_bid(draft, played, corrected)
    if bid in draft.live.sealed_bids:
        draft.change_live(sealed_bids=draft.live.sealed_bids | {corrected})
    name = draft.game.name_of(bid.player)
    note = say("The bid of {name} is corrected to {moves}.", name=name, moves=command.moves)
    draft.describe(note)
    draft.effects.append(note)


def remove_bid(draft: Draft, command: commands.RemoveBid) -> None:
    bid = _standing_bid(draft.round, command.player, may_be_tried=False)
    draft.describe(say("The bid of {name} is removed.", name=draft.game.name_of(bid.player)))
    _drop_bid(draft, bid)
    draft.change_round(agreed=frozenset())
    if draft.round.first_bidder == bid.player:
        # The hourglass runs on, as after the button: the opening bid was entered for the wrong player.
        hourglass = draft.round.hourglass
        draft.change_round(first_bidder=None, pressed_at=hourglass and hourglass.turned_at)


def withdraw_bid(draft: Draft, player: int) -> None:
    """The player leaves. Their bid is kept aside, so that coming back frees nobody from it."""
    playing = draft.round
    if (bid := playing.bid_of(player)) and not playing.has_tried(player):
        _drop_bid(draft, bid)
        draft.change_round(withdrawn=(*playing.withdrawn, bid))


def restore_bid(draft: Draft, player: int) -> None:
    playing = draft.round
    for bid in playing.withdrawn:
        if bid.player == player:
            draft.change_round(withdrawn=tuple(other for other in playing.withdrawn if other is not bid))
            _set_bid(draft, playing, bid)


def _drop_bid(draft: Draft, bid: Bid) -> None:
    playing = draft.round
    draft.change_round(bids=tuple(other for other in playing.bids if other is not bid))
    if playing.current and playing.current.player == bid.player and (record := playing.current_record):
        draft.put_record(playing.id, record, is_try=False)


def _standing_bid(played: Round, player: int, *, may_be_tried: bool) -> Bid:
    bid = played.bid_of(player)
    if bid is None:
        raise RefusedError("no_bid", say("That player has not bid."))
    if not may_be_tried and played.has_tried(player):
        raise RefusedError("already_tried", say("That try is over. Overrule its verdict instead."))
    return bid


def _set_bid(draft: Draft, played: Round, bid: Bid) -> None:
    bids = {other.player: other for other in played.bids} | {bid.player: bid}
    draft.change_round(played.id, bids=tuple(bids.values()), agreed=frozenset())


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
    hourglass, has_no_bid = draft.round.hourglass, draft.game.phase is Phase.THINKING
    ended_at = min(draft.now, hourglass.ends_at) if hourglass else draft.now
    draft.change_round(
        hourglass=None, agreed=frozenset(), bidding_ended_at=ended_at, extra_ran_out=has_no_bid
    )
    if has_no_bid:
        draft.effects.append(say("Nobody has bid. The chip is shuffled back."))


def can_cancel(game: Game) -> bool:
    """While it runs, and afterwards if it was a press that nobody owned up to."""
    playing = game.open_round
    return bool(playing and (playing.hourglass or (playing.pressed_at is not None and not playing.bids)))


def cancel_hourglass(draft: Draft, _: commands.CancelHourglass) -> None:
    if not can_cancel(draft.game):
        raise refusals.no_hourglass()
    draft.describe(say("The hourglass is cancelled."))
    draft.change(phase=Phase.THINKING)
    seen = (record for record in draft.round.showings if record.source is Source.CAMERA)
    draft.change_round(
        hourglass=None, pressed_at=None, pressed_by=None, first_bidder=None, bidding_ended_at=None,
        interrupted=None, bids=(), withdrawn=(), agreed=frozenset(), current=None,
        showings=tuple(replace(record, is_try=False) for record in seen),
    )  # fmt: skip


def can_take_extra_minute(game: Game) -> bool:
    return game.open_round is not None and game.phase is Phase.THINKING and not game.open_round.hourglass


def extra_minute_is_offered(game: Game, time: float) -> bool:
    return can_take_extra_minute(game) and time >= game.rounds[-1].opened_at + game.options.extra_minute_after


def take_extra_minute(draft: Draft, _: commands.TakeExtraMinute) -> None:
    draft.require_running()
    if not can_take_extra_minute(draft.game):
        raise RefusedError(
            "no_extra_minute", say("The hourglass is turned once more only while nobody has bid.")
        )
    turn_extra_minute(draft)


def turn_extra_minute(draft: Draft) -> None:
    draft.describe(say("The hourglass is turned once more."))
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
        if not _do_all_agree(draft):
            draft.describe(say("{name} is ready to end the bidding.", name=player.name))
            return
    draft.describe(say("The bidding is ended early."))
    close_bidding(draft)


def follow_agreement(draft: Draft) -> None:
    """End the bidding if the last player who had not agreed to that has left."""
    playing = draft.game.open_round
    if playing and playing.hourglass and playing.agreed and not draft.game.paused and _do_all_agree(draft):
        close_bidding(draft)


def _do_all_agree(draft: Draft) -> bool:
    return all(player.id in draft.round.agreed for player in draft.game.present)
