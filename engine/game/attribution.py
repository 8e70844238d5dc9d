"""Whose showing it was, from whose turn it is and the side that the arm came from."""

from collections.abc import Sequence
from typing import NamedTuple

from engine.game.places import OTHER_PLACE, SAME_PLACE, degrees_between
from engine.game.state import Conditions, Round, Try
from engine.showings import End, Showing

_EXACT_PLACE = 15.0
"""Degrees. A player whose place is not known may sit beside anyone, so a place alone must match this well."""
_TWO_ARMS = 45.0
"""Degrees from a learnt place within which that player's other arm may lie."""
_SIDES = 4
"""Of a table. With more players, some sit side by side, and one's left arm is where the other's right is."""
_CLEAR_LEAD = 25.0
"""Degrees by which one place must fit better than another to rule that one out."""

_Gaps = dict[int, float]
"""By player, the degrees from the arm to their place, if that is known."""


class Attribution(NamedTuple):
    player: int | None
    """None if the table must be asked."""
    likely: tuple[int, ...] = ()


def attribute(showing: Showing, turn: int | None, earlier: Sequence[Try], played: Round) -> Attribution:
    """`earlier` are this round's tries so far. The answer may be one of their players, who starts again."""
    conditions = played.conditions or Conditions()
    if conditions.options.practice and len(conditions.players) == 1:
        return Attribution(conditions.players[0])
    gaps = _gaps(showing.side, earlier, conditions)
    fitting = _fitting(gaps)
    # Whoever was seen to move robots in this round may be at it again, unless the arms tell otherwise.
    suspects = [
        tried.player
        for tried in earlier
        if tried.replay and tried.moves and tried.player not in gaps and _may_be_same_arm(tried, showing)
    ]
    named_suspects = [player for player in suspects if player is not None]
    likely = tuple(dict.fromkeys([*fitting, *([] if turn is None else [turn]), *named_suspects]))
    if suspects:
        return Attribution(None, likely)
    if turn is not None and _is_turn(showing, turn, gaps, earlier, played):
        return Attribution(turn, likely)
    if len(fitting) == 1:
        player = fitting[0]
        starts_again = any(tried.player == player for tried in earlier) and gaps[player] <= SAME_PLACE
        if starts_again:
            # Over their own bid it could never count, so a way to the target is more likely a neighbour's.
            bid, arrives = played.bid_of(player), showing.end is End.TARGET
            return Attribution(None if arrives and bid and len(showing.moves) > bid.moves else player, likely)
        if turn is None and not played.bids and _is_alone_there(player, gaps, conditions):
            return Attribution(player, likely)
    return Attribution(None, likely)


def _is_alone_there(player: int, gaps: _Gaps, conditions: Conditions) -> bool:
    """Whether the place alone says that it was this player."""
    if any(gap <= _TWO_ARMS for other, gap in gaps.items() if other != player):
        return False
    if len(gaps) == len(conditions.players):
        return gaps[player] <= SAME_PLACE
    return gaps[player] <= _EXACT_PLACE and len(conditions.players) <= _SIDES


def _gaps(side: float | None, earlier: Sequence[Try], conditions: Conditions) -> _Gaps:
    """An arm seen in this very round goes before a learnt place."""
    if side is None:
        return {}
    seen = {tried.player: tried.side for tried in earlier if tried.side is not None}
    places = {player: seen.get(player, conditions.places.get(player)) for player in conditions.players}
    return {player: degrees_between(side, place) for player, place in places.items() if place is not None}


def _fitting(gaps: _Gaps) -> list[int]:
    """The players whose place the arm may have come from, the nearest first."""
    limit = min(OTHER_PLACE, max(SAME_PLACE, min(gaps.values(), default=0) + _CLEAR_LEAD))
    return sorted((player for player, gap in gaps.items() if gap <= limit), key=gaps.__getitem__)


def _may_be_same_arm(tried: Try, showing: Showing) -> bool:
    if tried.side is None or showing.side is None:
        return True
    return degrees_between(tried.side, showing.side) <= OTHER_PLACE


def _is_turn(showing: Showing, turn: int, gaps: _Gaps, earlier: Sequence[Try], played: Round) -> bool:
    """Whether nothing speaks against the player whose turn it is."""
    rivals = [player for player in _fitting(gaps) if player != turn]
    if turn not in gaps:
        return not rivals
    all_are_placed = played.conditions and len(gaps) == len(played.conditions.players)
    if gaps[turn] > (_TWO_ARMS if all_are_placed and not rivals else SAME_PLACE):
        return False
    # Beside a neighbour who has not bid, a way of exactly the moves that were bid tells whose it is.
    bid, goal = played.bid_of(turn), played.goal
    arrives = bool(goal and showing.moves and showing.moves[-1].end == goal.cell)
    is_as_bid = arrives and bid is not None and bid.moves == len(showing.moves)
    in_play = {*(other.player for other in played.bids), *(tried.player for tried in earlier)}
    return not rivals or (is_as_bid and in_play.isdisjoint(rivals))
