"""Taking the last step back, with all that followed from it."""

from collections.abc import Sequence
from dataclasses import replace

from engine.errors import RefusedError
from engine.game import commands
from engine.game.bidding import close_bidding
from engine.game.draft import Draft
from engine.game.position import corrected_sight
from engine.game.session import Step
from engine.game.state import Game, Hourglass
from engine.phrases import say


def to_undo(steps: Sequence[Step]) -> Sequence[Step]:
    """The last step that someone chose to take, and those after it."""
    chosen = [index for index, step in enumerate(steps) if step.undoable]
    return steps[chosen[-1] :] if chosen else ()


def undo(draft: Draft, _: commands.Undo) -> None:
    steps, old = to_undo(draft.steps), draft.game
    if not steps:
        raise RefusedError("nothing_to_undo", say("There is nothing to undo."))
    draft.record(say("Undone: {step}", step=steps[0].note or ""), undoable=False)
    draft.undoes = len(steps)
    # Ids are never used twice: a phone may still hold the one that is taken back.
    draft.game = steps[0].before
    draft.change(paused=old.paused, last_player_id=old.last_player_id, last_round_id=old.last_round_id)
    sight = corrected_sight(draft.game, draft.live)
    if draft.game.round_id != old.round_id and sight:
        draft.change_live(used_chip=sight.chip)
    playing = draft.game.open_round
    if playing and (hourglass := playing.hourglass):
        moments = [*((step.before, step.at) for step in steps), (old, draft.now)]
        left = [same.ends_at - at for game, at in moments if (same := _same_hourglass(game, hourglass))][-1]
        draft.change_round(hourglass=replace(hourglass, ends_at=draft.now + left))
        if left <= 0:
            close_bidding(draft)
    if playing and playing.current and playing.current != old.current_try:
        draft.change_round(current=replace(playing.current, begun_at=draft.now))


def _same_hourglass(game: Game, wanted: Hourglass) -> Hourglass | None:
    hourglass = game.open_round and game.open_round.hourglass
    return (
        hourglass
        if hourglass and (hourglass.turned_at, hourglass.extra) == (wanted.turned_at, wanted.extra)
        else None
    )
