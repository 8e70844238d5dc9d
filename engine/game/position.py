"""Where the pieces are: the camera's sight, with the table's corrections laid over it."""

from collections.abc import Mapping
from dataclasses import replace

from engine.board import Board
from engine.game.draft import Draft
from engine.game.events import CameraChanged
from engine.game.session import Live
from engine.game.state import Corrections, Game, Phase, Position, Round
from engine.pieces import CHIP_COLORS, ROBOT_COLORS, Cell, Chip, Color
from engine.showings import End, is_tidying
from engine.sightings import TableSeen


def corrected_sight(game: Game, live: Live) -> TableSeen | None:
    sight, corrections = live.sight, game.corrections
    if sight is None or corrections is None:
        return sight
    return _with_pieces(sight, corrections.meant, corrections.pieces - _changed(sight, corrections))


def _changed(sight: TableSeen, corrections: Corrections) -> set[str]:
    """The pieces that the camera no longer reads as it did when they were corrected."""
    before, meant = corrections.seen, corrections.meant
    changed: set[str] = {
        robot
        for robot, cell in sight.robots.items()
        if cell != before.robots.get(robot)
        and not (robot in sight.unsure and cell == meant.robots.get(robot))
    }
    if sight.chip != before.chip:
        changed.add("chip")
    if sight.board.sections != before.board.sections:
        changed.add("board")
    return changed


def _with_pieces(base: TableSeen, source: TableSeen, pieces: frozenset[str]) -> TableSeen:
    taken = {robot: cell for robot, cell in source.robots.items() if robot in pieces}
    kept = {r: cell for r, cell in base.robots.items() if r not in pieces and cell not in taken.values()}
    return TableSeen(
        (source if "board" in pieces else base).board,
        kept | taken,
        (source if "chip" in pieces else base).chip,
        base.unsure - pieces,
    )


def present_position(game: Game, live: Live) -> Position:
    """What a round would start from. A robot out of sight, as while markers are moved, is in doubt."""
    sight = corrected_sight(game, live)
    if sight is None:
        return game.position
    return position_in(sight, removed=game.corrections.pieces if game.corrections else frozenset())


def position_in(sight: TableSeen, removed: frozenset[str] = frozenset()) -> Position:
    """A coloured robot that is not seen is in doubt, unless the table has `removed` it."""
    missing = {robot for robot in CHIP_COLORS if robot not in sight.robots and robot not in removed}
    return Position(sight.board, dict(sight.robots), (sight.unsure - {"chip"}) | missing)


def displaced(game: Game, live: Live) -> dict[Color, Cell]:
    """The robots that surely stand off their start cells, and where."""
    sight, played = corrected_sight(game, live), game.last_round
    if sight is None or played is None:
        return {}
    start = played.start.robots
    return {r: at for r, at in sight.robots.items() if r not in sight.unsure and start.get(r, at) != at}


def robots_are_back(game: Game, live: Live) -> bool:
    """A robot that has just been moved must be seen surely: a doubtful one on its start may be its marker."""
    sight, played = corrected_sight(game, live), game.rounds[-1]
    if sight is None:
        return False
    moved = {move.robot for record in played.showings[-1:] for move in record.showing.moves}
    newly_unsure = sight.unsure - played.start.unsure
    return played.start.robots.items() <= sight.robots.items() and moved.isdisjoint(newly_unsure)


def take_sight(draft: Draft, sight: TableSeen) -> None:
    """Take a new sight, and drop each correction whose piece has surely moved. Doubt only suspends one."""
    draft.change_live(sight=sight, last_sight=sight, sees_board=True)
    if corrections := draft.game.corrections:
        pieces = corrections.pieces - (_changed(sight, corrections) - sight.unsure)
        draft.change(corrections=replace(corrections, pieces=pieces) if pieces else None)


def change_camera(draft: Draft, event: CameraChanged) -> None:
    if not event.sees_board:
        if draft.game.open_round is None:
            draft.change(position=present_position(draft.game, draft.live))
        draft.change_live(sight=None, last_sight=None, showing=None)
    draft.change_live(sees_board=event.sees_board)


def add_correction(
    draft: Draft,
    *,
    board: Board | None = None,
    robots: Mapping[Color, Cell | None] | None = None,
    chip: Chip | None = None,
) -> None:
    """Lay the table's word over what the camera last read."""
    seen, earlier, robots = draft.live.last_sight, draft.game.corrections, robots or {}
    if seen is None:
        return
    pieces: set[str] = {*robots}
    if board:
        pieces.add("board")
    if chip:
        pieces.add("chip")
    meant = TableSeen(board or seen.board, {r: cell for r, cell in robots.items() if cell}, chip)
    if earlier:
        standing = earlier.pieces - pieces
        seen, meant = _with_pieces(seen, earlier.seen, standing), _with_pieces(meant, earlier.meant, standing)
        pieces |= standing
    draft.change(corrections=Corrections(seen, meant, frozenset(pieces)))


def set_start(draft: Draft, start: Position) -> None:
    """Change the open round's start, and the target's cell with the board."""
    playing = draft.round
    goal = playing.goal if start.board == playing.start.board else start.goal(playing.chip)
    if (start, goal) != (playing.start, playing.goal):
        draft.change_round(start=start, goal=goal)


def follow_position(draft: Draft) -> None:
    """Store a new layout, and complete a round's start cells while nobody has moved a robot in play."""
    game, playing = draft.game, draft.game.open_round
    if draft.live.sight is None:
        return
    now = present_position(game, draft.live)
    if playing is None:
        if now.board != game.position.board and ("board" not in now.unsure or game.position.board is None):
            draft.change(position=now)
    elif game.phase in (Phase.THINKING, Phase.BIDDING):
        is_new_layout = now.board != playing.start.board and "board" not in now.unsure
        if playing.start.board is None or (is_new_layout and not playing.bids):
            set_start(draft, now)
        else:
            in_play = _robots_in_play(playing, draft.live)
            set_start(draft, _completed(playing.start, now, game.position, in_play))


def _robots_in_play(playing: Round, live: Live) -> set[Color]:
    """Those that a showing has taken from their starts, if it began with a legal move."""
    showing = live.showing or (playing.showings[-1].showing if playing.showings else None)
    puzzle = playing.puzzle
    if showing is None or puzzle is None or showing.end is End.PUT_BACK or is_tidying(showing, puzzle):
        return set()
    return {move.robot for move in showing.moves}


def _completed(start: Position, now: Position, left: Position, in_play: set[Color]) -> Position:
    robots, unsure = dict(start.robots), set(start.unsure)
    for robot in ROBOT_COLORS:
        cell = now.robots.get(robot)
        if cell is None and robot in unsure and robot not in now.unsure:
            robots.pop(robot, None)
            unsure.discard(robot)
        if cell is None or robot in now.unsure or any(at == cell for r, at in robots.items() if r != robot):
            continue
        # Back where the last round left it: it had only been set aside while its marker was moved.
        is_back = cell == left.robots.get(robot)
        if is_back or robot not in robots or robot in unsure - in_play:
            robots[robot] = cell
            unsure.discard(robot)
    if "board" in unsure and "board" not in now.unsure:
        return Position(now.board, robots, frozenset(unsure - {"board"}))
    return Position(start.board, robots, frozenset(unsure))
