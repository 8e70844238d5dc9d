"""Finds the round's chip: face up in the centre, or on its own target."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from engine.board import Board, Target
from engine.faces import FACES
from engine.pieces import CHIPS, SIZE, VORTEX, Chip, Color
from vision.networks import Print
from vision.reading.flat import FlatBoard
from vision.reading.hues import board_hues, chroma, doubtful_hues, hue_of, spread_hues
from vision.reading.robots import RobotsSeen
from vision.reading.sections import quarter_of
from vision.reading.symbols import Symbols, classify_closely, classify_symbols
from vision.reading.vortex import DOUBTFUL_CHANCE, measure_vortex

if TYPE_CHECKING:
    from vision.reading.table import Reading

# A chip anywhere on the plate is within the network's reach of one of these.
_CENTRE = SIZE / 2 + 0.45 * (np.mgrid[:3, :3].reshape(2, -1).T - 1)
_ROUND_THE_CENTRE = frozenset((x, y) for x in range(6, 10) for y in range(6, 10))
_LEAST_CHANCE_TO_CHECK = 0.04  # Of a chip, for a closer look.
_SAME_CHIP = 0.5  # Cells between two sightings of one chip.
# Nothing is printed in the centre, so a symbol there is a chip even if its rim is lost in the dark.
_FACE_UP = [Print.CHIP, Print.TARGET]
_ON_A_TARGET = 0.08  # The prior odds of a chip on one given target, against those that the network learnt.
_OWN_CHIP = 100.0  # The prior odds of its being that target's own chip, against any one other.
_OUT_OF_PLACE = 0.05  # Cells off the middle, beyond the grid's own error.
_SWIRL_HIDDEN = 0.6  # Cells from a robot's body.
_LEAST_CHROMA_SPREAD = 10  # Levels, within a symbol.
_LEAST_CONTRAST = 100  # Levels, within a symbol.
# For each chip, the one of the same shape that it becomes if green and yellow are mistaken.
_OTHER_INK = {Color.GREEN: Color.YELLOW, Color.YELLOW: Color.GREEN}
_TWINS = [CHIPS.index(Chip(_OTHER_INK.get(chip.color, chip.color), chip.shape)) for chip in CHIPS]
# The chance of that mistake at a doubtful hue, where the network is needlessly sure.
_INK_MISTAKE = 0.25
# The odds for a chip that is still in the pile. Players reshuffle, so they only ever settle a doubt.
_IN_THE_PILE = 5.0


@dataclass(frozen=True)
class ChipPrior:
    """What a table knows of its chips before it looks."""

    pile: frozenset[Chip] | None = None
    """The chips that may come up, or None for all."""
    hues: Mapping[Color, float] = field(default_factory=dict)
    """Of the latest chip of each colour, in degrees past the board's yellow, so that a lamp cancels out."""

    def having_seen(self, reading: Reading, chip: Chip) -> ChipPrior:
        """`chip` is what the reading's chip truly is: it was sure, or the table said so."""
        if reading.chip_hue is None or reading.flaw or not reading.chip or reading.chip.shape != chip.shape:
            return self
        return replace(self, hues={**self.hues, chip.color: reading.chip_hue})

    def weigh(self, chances: np.ndarray) -> np.ndarray:
        """Chances in the order of CHIPS."""
        odds = chances * [_IN_THE_PILE if chip in (self.pile or ()) else 1.0 for chip in CHIPS]
        return odds / odds.sum()


NO_PRIOR = ChipPrior()


class ChipSeen(NamedTuple):
    """See `Reading`."""

    chip: Chip | None
    confidence: float
    legibility: float
    """The share of the printed targets in sight that are read as what they are."""
    place: tuple[float, float] | None = None
    chances: Mapping[Chip, float] = {}
    hue: float | None = None


class _Candidate(NamedTuple):
    presence: float
    """The chance that a chip lies here."""
    chip: Chip
    chances: np.ndarray
    """Which chip it is, in the order of CHIPS."""
    place: np.ndarray


def read_chip(picture: FlatBoard, board: Board, robots: RobotsSeen, prior: ChipPrior) -> ChipSeen:
    hues = board_hues(picture, board.targets)
    yellow = hues[Color.YELLOW]
    doubtful = doubtful_hues(hues, {color: yellow + past for color, past in prior.hues.items()})
    flat = spread_hues(picture, hues, doubtful)
    scan = classify_symbols(flat, _CENTRE)
    central, in_sight = _in_the_centre(flat, scan), _centre_in_sight(flat, scan, robots)
    candidates, legibility = list(central), 1.0
    if targets := sorted(board.targets):
        on_targets = classify_symbols(flat, np.array([target.cell for target in targets]) + 0.5)
        legibility = _legibility(on_targets, targets)
        candidates += _on_targets(flat, on_targets, targets)
        if all(candidate.presence < 0.5 for candidate in candidates):
            candidates += _on_the_vortex(picture, on_targets, board, robots)
    candidates.sort(key=lambda candidate: -candidate.presence)
    if not candidates or candidates[0].presence < 0.5:
        if any(target.cell in robots.covered for target in board.targets):
            in_sight /= 2
        return ChipSeen(None, in_sight * float(np.prod([1 - c.presence for c in candidates])), legibility)
    best = next((c for c in central if c.presence > 0.5), candidates[0])
    # Faint signs of a second chip mean little beside a plain first one.
    rival = max((c.presence for c in candidates if c.chip != best.chip), default=0.0)
    chances, hue = best.chances, hue_of(picture.symbol_at(best.place))
    if doubtful and hue and doubtful[0] < hue < doubtful[1] and any(best is c for c in central):
        chances = (1 - _INK_MISTAKE) * chances + _INK_MISTAKE * chances[_TWINS]
    chances = prior.weigh(chances)
    return ChipSeen(
        CHIPS[int(chances.argmax())],
        best.presence * float(chances.max()) * (1 - rival**4 / 2),
        legibility,
        tuple(best.place.tolist()),
        dict(zip(CHIPS, chances.tolist(), strict=True)),
        None if hue is None else hue - yellow,
    )


def _legibility(scan: Symbols, targets: list[Target]) -> float:
    right = scan.chips[range(len(targets)), [CHIPS.index(target.chip) for target in targets]]
    in_sight = scan.kinds[:, _FACE_UP].sum(1)
    return float(right @ in_sight / in_sight.sum())


def _centre_in_sight(flat: FlatBoard, scan: Symbols, robots: RobotsSeen) -> float:
    """The chance that no chip hides there."""
    if robots.covered & _ROUND_THE_CENTRE:
        return 0.3
    if (np.abs(_bodies(flat, robots) - SIZE / 2).max(1) < 0.5).any():
        return 0.8
    # From close by, a bare plate is much like a dark sleeve, but a sleeve would cover the cells round it.
    return 1 - float(np.median(scan.kinds[:, Print.HIDDEN])) ** 8


def _bodies(flat: FlatBoard, robots: RobotsSeen) -> np.ndarray:
    """Points of the floor that the robots hide, along their middles."""
    feet = np.array(list(robots.feet.values())).reshape(-1, 2)
    return (feet + flat.camera.lean(feet) * np.linspace(0.3, 1.1, 5)[:, None, None]).reshape(-1, 2)


def _in_the_centre(flat: FlatBoard, scan: Symbols) -> list[_Candidate]:
    presence = scan.kinds[:, _FACE_UP].sum(1)
    places: list[np.ndarray] = []
    for index in np.argsort(-presence):
        place = scan.middles[index]
        is_new = all(np.linalg.norm(place - other) > _SAME_CHIP for other in places)
        if presence[index] > _LEAST_CHANCE_TO_CHECK and is_new and np.abs(place - SIZE / 2).max() < 1.05:
            places.append(place)
    if not places:
        return []
    seen = classify_closely(flat, classify_symbols(flat, np.array(places)).middles)
    candidates = []
    for kinds, _, chips, middle in zip(*seen, strict=True):
        chip = CHIPS[int(chips.argmax())]
        chance = _weighted(kinds[_FACE_UP].sum(), _vividness(flat, middle, chip))
        candidates.append(_Candidate(chance, chip, chips, middle))
    return sorted(candidates, key=lambda c: -c.presence)


def _vividness(flat: FlatBoard, place: np.ndarray, chip: Chip) -> float:
    """Odds of up to 1. A symbol sets a colour against silver; a hole or a chip's back does not."""
    pixels = flat.symbol_at(place)
    odds = np.exp(min(0, (chroma(pixels).std() - _LEAST_CHROMA_SPREAD) / 2))
    if chip != VORTEX:
        darkest, lightest = np.percentile(pixels.max(1), (5, 95))
        odds *= np.exp(min(0, (lightest - darkest - _LEAST_CONTRAST) / 12))
    return max(float(odds), 0.03)


def _on_targets(flat: FlatBoard, scan: Symbols, targets: list[Target]) -> list[_Candidate]:
    candidates = []
    for index in np.flatnonzero(scan.kinds[:, Print.CHIP] > _LEAST_CHANCE_TO_CHECK).tolist():
        seen, own = classify_closely(flat, scan.middles[[index]]).row(0), targets[index].chip
        chance, likeness = seen.kinds[Print.CHIP], seen.chips[CHIPS.index(own)]
        presence = _weighted(chance, _ON_A_TARGET)
        if own == VORTEX and likeness > 0.5:
            continue
        if likeness > 0.05:
            odds = seen.chips * [_OWN_CHIP if chip == own else 1 for chip in CHIPS]
            candidates.append(_Candidate(presence, own, odds / odds.sum(), seen.middles))
        else:  # Perhaps a stray chip, perhaps a misreading: it is never the answer, but it is a doubt.
            candidates.append(_Candidate(presence * 0.45, own, seen.chips, seen.middles))
    return candidates


def _on_the_vortex(flat: FlatBoard, scan: Symbols, board: Board, robots: RobotsSeen) -> Iterator[_Candidate]:
    targets = sorted(board.targets)
    for index, (cell, chip) in enumerate(targets):
        seen = scan.row(index)
        if chip != VORTEX or seen.kinds[_FACE_UP].sum() * seen.chips[CHIPS.index(VORTEX)] < 0.5:
            continue
        if (np.linalg.norm(_bodies(flat, robots) - seen.middles, axis=1) < _SWIRL_HIDDEN).any():
            continue
        presence = DOUBTFUL_CHANCE * _is_out_of_place(scan, targets, index)
        # How the swirl is printed is known only for the catalogue's faces, and not in a mirror.
        face = FACES.get(board.sections[quarter_of(cell)] or "")
        if face and {wall.turned(quarter_of(cell)) for wall in face.walls} <= board.walls:
            presence = max(presence, measure_vortex(flat, cell, seen.middles).chance_of_chip)
        yield _Candidate(presence, VORTEX, np.eye(len(CHIPS))[CHIPS.index(VORTEX)], seen.middles)


def _is_out_of_place(scan: Symbols, targets: list[Target], index: int) -> bool:
    """Whether a symbol is farther off its cell's middle than an error in the grid would put it."""
    middles = np.array([target.cell for target in targets]) + 0.5
    shifts = np.linalg.norm(scan.middles - middles, axis=1)
    others = scan.kinds[:, Print.TARGET] > 0.9
    others[index] = False
    return bool(shifts[index] > _OUT_OF_PLACE + 1.5 * np.percentile([0, *shifts[others]], 75))


def _weighted(chance: float, prior_odds: float) -> float:
    return float(chance * prior_odds / (chance * prior_odds + 1 - chance))
