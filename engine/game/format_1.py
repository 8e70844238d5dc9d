"""Gives a round that was stored in format 1, which kept only tries, the facts that lead to those tries.

This is done only when such a round is played on or corrected. Until then it stands as it was stored.
"""

from dataclasses import replace

from engine.game.outcome import work_out
from engine.game.rejudging import fingerprint
from engine.game.state import (
    TRYING,
    Awarded,
    Conditions,
    Ending,
    Game,
    Phase,
    Round,
    Ruling,
    ShowingRecord,
    Source,
    Try,
)
from engine.moves import Reason
from engine.showings import End, Showing
from engine.verdict import Outcome


def upgraded(played: Round, game: Game) -> Round:
    current, is_last = played.current, played.id == game.round_id
    has_begun = current and (current.moves or current.verdict or current.under_way)
    begun = [*played.tries, *([current] if current and has_begun else [])]
    judged_for = fingerprint(played.puzzle, game.options.rules)
    records = tuple(_record(tried, f"r{played.id}-{n}", judged_for) for n, tried in enumerate(begun))
    has_buzzed = played.tries or (played.ending and played.bids) or (is_last and game.phase in TRYING)
    buzzer = played.all_tries[0].begun_at if played.all_tries else played.opened_at
    facts = replace(
        played,
        showings=records,
        tries=tuple(replace(tried, showing=r.id) for tried, r in zip(played.tries, records, strict=False)),
        current=replace(current, showing=records[-1].id) if current and has_begun else current,
        conditions=Conditions(game.options, tuple(player.id for player in game.present)),
        bidding_ended_at=buzzer if has_buzzed else None,
        extra_ran_out=played.ending is Ending.NO_BID,
        moved_on=not is_last or (game.phase is Phase.FINISHED and game.ended_early),
    )
    is_by_award = played.ending is Ending.SKIPPED or work_out(facts).winner != played.winner
    return replace(facts, awarded=Awarded(played.winner)) if is_by_award else facts


def _record(tried: Try, name: str, judged_for: str) -> ShowingRecord:
    verdict, ruling = tried.verdict, None
    moves = max(tried.moves, verdict.moves if verdict else (), key=len)
    source = (
        Source.TAPS if tried.moves else Source.CAMERA if tried.replay or tried.under_way else Source.TABLE
    )
    if verdict and verdict.reason is Reason.TABLE_DECIDED:
        ruling = Ruling.COUNTS if verdict.outcome is Outcome.SUCCESS else Ruling.FAILED
    elif verdict and verdict.reason in (Reason.GAVE_UP, Reason.OUT_OF_TIME):
        ruling = Ruling(verdict.reason)
    # A verdict that came from the bid is worked out again, since the bid can be corrected.
    is_over_bid = verdict is not None and verdict.reason in (Reason.OVER_BID, Reason.WRONG_ROBOT)
    showing = Showing(
        tried.replay or name,
        tried.begun_at,
        tried.begun_at,
        moves,
        None if ruling or is_over_bid else verdict,
        spent=len(moves) if is_over_bid else 0,
        end=None if source is Source.TAPS else End.CUT,
    )
    return ShowingRecord(showing, source, judged_for, player=tried.player, is_try=True, ruling=ruling)
