"""Sightings of a scripted player, without pictures."""

from dataclasses import replace
from random import Random

from engine.judging import Hand, SeenRobot, ShowingJudge, Sighting, TryJudge, cell_bits
from engine.notation import read_cell
from engine.pieces import FLOOR, Color, cell_name
from engine.rules import CLASSIC
from tests.engine.solver.arenas import puzzle

GRIP = 0.7 - 0.5j
"""From a held robot to where its hand is reported."""
HAND_RADIUS = 2.2

ROBOTS = "red:C12 blue:N14 green:F14 yellow:P10"
WALLS = "C3S J4E J4S J1E"
TABLE = puzzle(ROBOTS, "red:J4", walls=WALLS)
WAYS = ["red A12 A1 J1 J4", "blue P14, red C4, red J4", "green F1, red C4 J4", "red C16, blue P14, red C4 J4"]
"""Legal ways to that table's target."""


def place_of(cell):
    x, y = read_cell(cell)
    return complex(x + 0.5, y + 0.5)


def verdict_on(puzzle, sightings, bid, rules=CLASSIC, since=None):
    judge = TryJudge(puzzle, rules, bid, since)
    any(map(judge.see, sightings))
    judge.finish()
    return judge.verdict()


class Script:
    """With `hidden`, a hand hides whatever is near it; without, robots show through. Steps chain."""

    def __init__(self, puzzle, *, hidden=False, frame_rate=15, seed=0):
        self.puzzle, self.hidden, self.sightings = puzzle, hidden, []
        self.places = {robot: place_of(cell) for robot, cell in puzzle.robots.items()}
        self.extra_hands, self.markers, self.unseen = [], {}, set()
        self.time, self.side = 0.0, 180.0
        self._interval, self._random = 1 / frame_rate, Random(seed)
        self._hand = self._held = None
        self.wait(0.3)

    def wait(self, seconds):
        for _ in range(round(seconds / self._interval)):
            self._film()
        return self

    def take(self, robot):
        self._held = None
        self._glide(self.places[Color(robot)])
        self._held = Color(robot)
        return self.wait(0.2)

    def to(self, *cells):
        """Take the hand, with what it holds, straight to each cell or place, and stop there briefly."""
        for cell in cells:
            self._glide(cell if isinstance(cell, complex) else place_of(cell))
            self.wait(0.15)
        return self

    def leave(self, seconds=0.8):
        self._held = None
        self._glide(complex(self._hand.real, 19))
        self._hand = None
        return self.wait(seconds)

    def knock_over(self, shift):
        """Let go, so that the robot falls and seems to stand this far from its place."""
        self.places[self._held] += shift
        self._held = None
        return self

    def play(self, moves):
        """Such as "red C1 F1, blue A4": each robot is taken, moved without letting go, and left."""
        for robot, *cells in map(str.split, moves.split(",")):
            self.take(robot).to(*cells).leave()
        return self

    def skip(self, seconds, **cells):
        """No frames come for a while, in which robots get to these cells."""
        self.time += seconds
        self.places |= {Color(robot): place_of(cell) for robot, cell in cells.items()}
        return self

    def reports(self, rules=CLASSIC):
        """Every showing as it was reported, up to the latest frame."""
        judge = ShowingJudge(self.puzzle, rules, "test")
        return [showing for sighting in self.sightings for showing in judge.see(sighting)]

    def showings(self, rules=CLASSIC):
        """The latest report of each."""
        return list({showing.id: showing for showing in self.reports(rules)}.values())

    def verdict(self, bid, rules=CLASSIC):
        """With the last frame held for two more seconds."""
        last = self.sightings[-1]
        held = [replace(last, time=last.time + n / 10) for n in range(1, 21)]
        return verdict_on(self.puzzle, self.sightings + held, bid, rules)

    def without_hands(self, *cells):
        """In the frames so far, the tracker misses the hands: those near these cells, or else all."""
        for index, sighting in enumerate(self.sightings):
            hands = [complex(hand.x, hand.y) for hand in sighting.hands]
            if not cells or any(abs(hand - place_of(cell)) < 3.5 for hand in hands for cell in cells):
                self.sightings[index] = replace(sighting, hands=())
        return self

    def under_head(self, cell, radius, since=0.2):
        """In the frames so far, hides all near this cell."""
        middle = place_of(cell)
        head = cell_bits((x, y) for x, y in FLOOR if abs(complex(x + 0.5, y + 0.5) - middle) < radius + 0.7)

        def hidden(seen):
            robots = (robot for robot in seen.robots if abs(complex(robot.x, robot.y) - middle) > radius)
            hands = (hand for hand in seen.hands if abs(complex(hand.x, hand.y) - GRIP - middle) > radius)
            return replace(seen, robots=tuple(robots), hands=tuple(hands), covered=seen.covered | head)

        self.sightings = [hidden(seen) if seen.time > since else seen for seen in self.sightings]
        return self

    def _glide(self, end):
        start = complex(end.real, 19) if self._hand is None else self._hand
        frames = max(2, round((0.3 + 0.03 * abs(end - start)) / self._interval))
        for frame in range(1, frames + 1):
            share = frame / frames
            self._hand = start + (end - start) * share * share * (3 - 2 * share)
            if self._held:
                self.places[self._held] = self._hand
            self._film()

    def _film(self):
        hands = [hand for hand in (self._hand, *self.extra_hands) if hand is not None]

        def is_under(place):
            return any(abs(place - hand) < HAND_RADIUS for hand in hands)

        things = [(robot, place) for robot, place in self.places.items() if robot not in self.unseen]
        seen_robots = tuple(
            SeenRobot(robot, *self._noisy(place, 0.03), 0.9, 0.05, robot in self.markers)
            for robot, place in (*things, *self.markers.items())
            if not (self.hidden and is_under(place))
        )
        covered = cell_bits(cell for cell in FLOOR if is_under(complex(cell[0] + 0.5, cell[1] + 0.5)))
        seen_hands = tuple(
            Hand(*self._noisy(hand + GRIP, 0.08), side=self.side if hand == self._hand else 90.0)
            for hand in hands
        )
        self.sightings.append(Sighting(self.time, seen_robots, seen_hands, covered))
        self.time += self._interval

    def _noisy(self, place, noise):
        return tuple(round(n + self._random.gauss(0, noise), 2) for n in (place.real, place.imag))


def told(moves):
    return ", ".join(f"{move.robot} {cell_name(move.end)}" for move in moves)
