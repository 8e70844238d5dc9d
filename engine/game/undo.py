"""Taking the last step back with all that followed from it, and taking it again."""

from collections.abc import Sequence
from dataclasses import replace

from engine.errors import RefusedError
from engine.game import commands
from engine.game.bidding import close_bidding
from engine.game.draft import Draft
from engine.game.position import corrected_sight
from engine.game.session import Session, Step
from engine.game.state import Game, Hourglass, Source
from engine.phrases import Phrase, say


def to_undo(steps: Sequence[Step]) -> Sequence[Step]:
    """The last step that someone chose to take, and those after it."""
    chosen = [index for index, step in enumerate(steps) if step.undoable]
    return steps[chosen[-1] :] if chosen else ()


def to_redo(session: Session) -> Phrase | None:
    note = session.undos[-1].note if session.undos else None
    undone = note.values.get("step") if note else None
    return undone if isinstance(undone, Phrase) else None


def undo(draft: Draft, _: commands.Undo) -> None:
    steps = to_undo(draft.before.steps)
    if not steps:
        raise RefusedError("nothing_to_undo", say("There is nothing to undo."))
    draft.describe(say("Undone: {step}", step=steps[0].note or ""), undoable=False)
    draft.undoes, draft.showing = len(steps), steps[0].showing
    if draft.showing:
        # The camera cannot unsee a showing, so taking back the call on it means that it was no try.
        draft.change_live(undone_showings=draft.live.undone_showings | {draft.showing})
    _go_back(draft, steps)


def redo(draft: Draft, _: commands.Redo) -> None:
    note = to_redo(draft.before)
    if note is None:
        raise RefusedError("nothing_to_redo", say("There is nothing to redo."))
    undoing = draft.before.undos[-1]
    draft.describe(note)
    draft.redoes, draft.showing = True, undoing.showing
    draft.change_live(undone_showings=draft.live.undone_showings - {undoing.showing})
    _go_back(draft, [undoing, *(step for step in draft.before.steps if step.at > undoing.at)])


def _go_back(draft: Draft, steps: Sequence[Step]) -> None:
    """Return to the game as it was before the first of these steps."""
    old = draft.game
    draft.game = draft.settled = steps[0].before
    # Ids are never used twice: a phone may still hold the one that is taken back.
    draft.change(paused=old.paused, last_player_id=old.last_player_id, last_round_id=old.last_round_id)
    sight = corrected_sight(draft.game, draft.live)
    if draft.game.round_id != old.round_id and sight:
        draft.change_live(used_chip=sight.chip, centre=(sight.chip,))
    _keep_what_was_seen(draft, old)
    playing = draft.game.open_round
    if playing and (hourglass := playing.hourglass):
        moments = [*((step.before, step.at) for step in steps), (old, draft.now)]
        left = [same.ends_at - at for game, at in moments if (same := _same_hourglass(game, hourglass))][-1]
        draft.change_round(hourglass=replace(hourglass, ends_at=draft.now + left))
        if left <= 0:
            close_bidding(draft)
    if playing and playing.current and playing.current != old.current_try:
        draft.change_round(current=replace(playing.current, begun_at=draft.now))
        if record := playing.current_record:
            draft.put_record(playing.id, record, called_at=draft.now)


def _keep_what_was_seen(draft: Draft, old: Game) -> None:
    """What the camera has reported since still happened. Only the table's words about it are taken back."""
    for seen in old.rounds[-2:]:
        played = draft.game.round(seen.id)
        if played is None:
            continue
        for record in seen.showings:
            known, is_undone = played.record(record.id), record.id in draft.live.undone_showings
            if record.source is Source.CAMERA and (is_undone or (known and known.showing.end is None)):
                kept = replace(known, showing=record.showing) if known else record
                draft.put_record(played.id, replace(kept, is_try=False) if is_undone else kept)


def _same_hourglass(game: Game, wanted: Hourglass) -> Hourglass | None:
    hourglass = game.open_round.hourglass if game.open_round else None
    is_same = hourglass and (hourglass.turned_at, hourglass.extra) == (wanted.turned_at, wanted.extra)
    return hourglass if is_same else None
