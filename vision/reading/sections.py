"""Names the four sections: the known face that fits each best, checked against all that is seen on it."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from engine.board import Board, Diagonal, Face, Target, Wall
from engine.pieces import FLOOR, SIZE, Cell
from vision.networks import probabilities
from vision.reading.prints import EDGES, Item, PrintEvidence

# The log odds, before looking, against one wall or symbol differing from the face that fits best.
_CATALOGUE_TRUST = 6.0
# Log odds from which something counts as plainly seen.
_PLAIN = 3.0
# And from which it counts as seen at all.
_LIKELY = 1.0
# A face has about twelve.
_FEWEST_TELLING_WALLS = 6
_DIFFERENCES_OF_AN_UNKNOWN_FACE = 2
_UNKNOWN_CONFIDENCE = 0.3


class Section(NamedTuple):
    face: Face
    confidence: float


def read_sections(prints: PrintEvidence, known: Mapping[str, Face]) -> list[Section]:
    """Clockwise from the north-west."""
    matches = [_best_match(prints, known.values(), quarter) for quarter in range(4)]
    # A wall on a seam may belong to either side.
    expected = Board.from_faces([match.face for match in matches])
    sections = []
    for quarter, (face, confidence) in enumerate(matches):
        against = _evidence_against(prints, face, quarter, expected.walls)
        if (against > _PLAIN).sum() >= _DIFFERENCES_OF_AN_UNKNOWN_FACE:
            others = expected.walls - set(_items(face, quarter))
            sections.append(Section(_face_as_seen(prints, quarter, others), _UNKNOWN_CONFIDENCE))
            continue
        agreement = np.prod(1 / (1 + np.exp(against[against > 0] - _CATALOGUE_TRUST)))
        sections.append(Section(face, confidence * float(agreement) * _share_seen(prints, face, quarter)))
    return sections


def faces_by_walls(odds: Mapping[Wall, float], known: Mapping[str, Face]) -> dict[int, Face]:
    """By quarter, the faces that their walls alone give away, even if the colours are wrong."""
    return {quarter: face for quarter in range(4) if (face := face_by_walls(odds, known, quarter))}


def face_by_walls(odds: Mapping[Wall, float], known: Mapping[str, Face], quarter: int) -> Face | None:
    seen = {wall for wall in _EDGES[quarter] if odds.get(wall, 0) > _LIKELY}
    face = max(known.values(), key=lambda face: sum(odds.get(wall, 0) for wall in _walls(face, quarter)))
    walls = _walls(face, quarter)
    differences = len(seen - walls) + sum(odds.get(wall, 0) < -_LIKELY for wall in walls)
    return face if len(seen & walls) >= max(_FEWEST_TELLING_WALLS, 1.5 * differences) else None


def mirrored_wall(wall: Wall) -> Wall:
    return Wall(wall.y, wall.x, "S" if wall.side == "E" else "E")


def mirrored_board(board: Board) -> Board:
    """With x and y swapped. The sections keep their faces' ids."""
    return Board(
        frozenset(map(mirrored_wall, board.walls)),
        frozenset(item._replace(cell=item.cell[::-1]) for item in board.diagonals),
        frozenset(item._replace(cell=item.cell[::-1]) for item in board.targets),
        (board.sections[0], *board.sections[:0:-1]),
    )


def faces_of(board: Board, known: Mapping[str, Face]) -> tuple[Face, ...]:
    """Take a board apart again. A seam's wall goes to the unknown face, or to both if both are."""
    named = [known.get(name or "") for name in board.sections]
    taken = {item for quarter, face in enumerate(named) if face for item in _items(face, quarter)}
    printed: set[Item] = {*board.walls, *board.targets, *board.diagonals}
    return tuple(face or _face_of(printed - taken, quarter) for quarter, face in enumerate(named))


def _best_match(prints: PrintEvidence, faces: Iterable[Face], quarter: int) -> Section:
    distinct = list({_items(face, 0): face for face in reversed(list(faces))}.values())
    chances = probabilities(np.array([sum(map(prints.support, _items(face, quarter))) for face in distinct]))
    return Section(distinct[int(chances.argmax())], float(chances.max()))


def _evidence_against(
    prints: PrintEvidence, face: Face, quarter: int, expected_walls: frozenset[Wall]
) -> np.ndarray:
    """For each edge and cell of the section, the log odds that it is not as the face says."""
    items = _items(face, quarter)
    against = [-prints.support(wall) for wall in _walls(face, quarter)]
    against += [prints.walls[wall] for wall in _EDGES[quarter] if wall not in expected_walls]
    printed = {item.cell: item for item in items if not isinstance(item, Wall)}
    for cell in _CELLS[quarter]:
        seen, due = prints.likeliest(cell), printed.get(cell)
        if seen != due:
            against.append((prints.support(seen) if seen else 0) - (prints.support(due) if due else 0))
    return np.array(against)


def _share_seen(prints: PrintEvidence, face: Face, quarter: int) -> float:
    """1 once half of the face's walls are in sight: with fewer, another face could hide there."""
    seen = sum(prints.support(wall) > _LIKELY for wall in _walls(face, quarter))
    return min(1.0, 2 * seen / max(1, len(face.walls)))


def _face_as_seen(prints: PrintEvidence, quarter: int, others: frozenset[Wall]) -> Face:
    walls = {wall for wall in _EDGES[quarter] if prints.walls[wall] > 0} - others
    return _face_of([*walls, *filter(None, map(prints.likeliest, _CELLS[quarter]))], quarter)


def _face_of(items: Iterable[Item], quarter: int) -> Face:
    own = [item.turned(-quarter) for item in items if _lies_in(item, quarter)]
    return Face(
        None,
        None,
        frozenset(item for item in own if isinstance(item, Wall)),
        frozenset(item for item in own if isinstance(item, Target)),
        frozenset(item for item in own if isinstance(item, Diagonal)),
    )


@lru_cache(maxsize=256)
def _items(face: Face, quarter: int) -> frozenset[Item]:
    items: list[Item] = [*face.walls, *face.targets, *face.diagonals]
    return frozenset(item.turned(quarter) for item in items)


def _walls(face: Face, quarter: int) -> set[Wall]:
    return {item for item in _items(face, quarter) if isinstance(item, Wall)}


def _lies_in(item: Item, quarter: int) -> bool:
    return quarter in map(quarter_of, item.cells if isinstance(item, Wall) else [item.cell])


def quarter_of(cell: Cell) -> int:
    """Clockwise from the north-west."""
    return ((0, 3), (1, 2))[cell[0] >= SIZE / 2][cell[1] >= SIZE / 2]


_CELLS = [[cell for cell in FLOOR if quarter_of(cell) == quarter] for quarter in range(4)]
_EDGES = [[wall for wall in EDGES if _lies_in(wall, quarter)] for quarter in range(4)]
