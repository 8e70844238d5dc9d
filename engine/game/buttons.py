"""What a press and a hold of the table's buttons mean at each moment."""

from engine.game import bidding, commands, demonstration, lifecycle, rounds, undo
from engine.game.draft import Draft
from engine.game.events import Held, Hold, Pressed
from engine.game.position import corrected_sight
from engine.game.state import TRYING, Game, Phase
from engine.phrases import say

SLAP_SECONDS = 1
DOUBLE_PRESS_SECONDS = 0.8
PILE_UP_SECONDS = 3
"""For this long after the hourglass is turned, presses are of players who were almost first."""
LATE_PRESS_SECONDS = 10
"""For this long after the buzzer, a press is someone who was too slow."""


def press(draft: Draft, event: Pressed | commands.PressButton) -> None:
    game = draft.game
    seat = event.seat if isinstance(event, Pressed) else None
    presser = next((player for player in game.present if seat and player.seat == seat), None)
    if isinstance(event, commands.PressButton) and event.player is not None:
        presser = draft.player(event.player)
        bidding.require_no_wait(draft, presser)
        if game.open_round and game.phase is not Phase.THINKING and not game.paused:
            bidding.claim_press(draft, presser)
            return
    if game.paused:
        lifecycle.set_paused(draft, commands.SetPaused(False))
    elif game.phase in (Phase.SETUP, Phase.BETWEEN) and game.options.draw_chips:
        rounds.draw_chip(draft, commands.DrawChip())
    elif game.phase is Phase.THINKING and presser and bidding.wait_to_bid(game, presser, draft.now):
        return
    elif game.phase is Phase.BIDDING:
        _press_while_bidding(draft, seat)
    elif game.phase is Phase.THINKING or _opens_unseen_round(draft):
        note = say("{name} pressed.", name=presser.name) if presser else say("The button is pressed.")
        draft.describe(note)
        if game.phase is not Phase.THINKING:
            rounds.open_round(draft, None)
        draft.change_round(pressed_at=draft.now, pressed_by=presser and presser.id)
        bidding.turn_hourglass(draft)


def _press_while_bidding(draft: Draft, seat: int | None) -> None:
    """Two quick presses of one button end the bidding."""
    hourglass, last = draft.round.hourglass, draft.live.last_press
    if hourglass is None or draft.now < hourglass.turned_at + PILE_UP_SECONDS:
        return
    draft.change_live(last_press=(seat, draft.now))
    if last and last[0] == seat and draft.now - last[1] <= DOUBLE_PRESS_SECONDS:
        bidding.end_bidding(draft, commands.EndBidding())


def _opens_unseen_round(draft: Draft) -> bool:
    """With no screen and no sight of the chip, the button must still run the hourglass."""
    game, playing = draft.game, draft.game.open_round
    if playing is None:
        return game.phase is not Phase.FINISHED
    if playing.bids or game.phase not in TRYING:
        return False
    if playing.current and draft.now < playing.current.begun_at + LATE_PRESS_SECONDS:
        return False
    if not draft.live.sees_board or playing.chip is None:
        return True
    sight = corrected_sight(game, draft.live)
    return sight is not None and (sight.chip != playing.chip or "chip" in sight.unsure)


def hold_meaning(game: Game, time: float) -> Hold | None:
    playing = game.open_round
    if game.phase is Phase.FINISHED:
        return Hold.REMATCH
    if playing is None or game.paused:
        return None
    if bidding.extra_minute_is_offered(game, time):
        return Hold.EXTRA_MINUTE
    if playing.hourglass:
        # Several people slap the button at once, and one may leave a hand on it.
        is_fresh = time >= playing.hourglass.turned_at + SLAP_SECONDS
        return Hold.CANCEL_HOURGLASS if is_fresh and game.phase is Phase.BIDDING else None
    return Hold.GIVE_UP if playing.current else None


def may_shut_down(game: Game) -> bool:
    """A try without a bid only ends with the next chip, so it does not count."""
    playing = game.open_round
    return game.paused or not (playing and (playing.hourglass or (playing.current and playing.bids)))


def hold(draft: Draft, event: Held) -> None:
    """A hold whose moment has passed, as when the hourglass ran out under the hand, does nothing."""
    if event.meaning is Hold.EXTRA_MINUTE:
        _turn_press_into_extra_minute(draft)
    elif event.meaning is Hold.SHUT_DOWN:
        _take_back_press(draft)
    elif event.meaning is not hold_meaning(draft.game, draft.now):
        return
    elif event.meaning is Hold.REMATCH:
        lifecycle.new_game(draft, commands.NewGame())
    elif event.meaning is Hold.CANCEL_HOURGLASS:
        bidding.cancel_hourglass(draft, commands.CancelHourglass())
    elif draft.now >= demonstration.require_try(draft).begun_at + SLAP_SECONDS:
        # A try that began under the hand, as when two seats' buttons are held, is not the one that was meant.
        demonstration.give_up(draft, commands.GiveUp())


def _take_back_press(draft: Draft) -> None:
    """On its way down the button may have opened a round, which must not greet the table next time."""
    playing, steps = draft.game.open_round, undo.to_undo(draft.before.steps)
    if playing and steps and not playing.bids and steps[0].at == playing.pressed_at == playing.opened_at:
        undo.undo(draft, commands.Undo())


def _turn_press_into_extra_minute(draft: Draft) -> None:
    """On its way down the button started the usual hourglass, since it could have been a bid."""
    game, playing = draft.game, draft.game.open_round
    if playing and playing.hourglass and playing.pressed_at is not None and not (playing.bids or game.paused):
        draft.change(phase=Phase.THINKING)
        draft.change_round(pressed_at=None, pressed_by=None)
        bidding.turn_extra_minute(draft)
