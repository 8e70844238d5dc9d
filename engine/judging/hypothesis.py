"""One hypothesis: a story, how its moves were seen, and what it has cost."""

from __future__ import annotations

import math
from typing import NamedTuple

from engine.judging import costs
from engine.judging.courses import middle
from engine.judging.evidence import Evidence
from engine.judging.story import Story
from engine.judging.strokes import Grip
from engine.moves import Reason
from engine.pieces import Color


class Observation(NamedTuple):
    """When a move was made, and how well it was seen."""

    start: float
    end: float
    is_watched: bool = False
    """Whether the robot or a hand showed at both ends, and nearly all the way."""
    fits_hand: bool = False
    """Whether one whole hand went just as far."""


class Hypothesis(NamedTuple):
    cost: float
    story: Story
    observations: tuple[Observation, ...] = ()
    stopped_at: float = -math.inf
    grip: Grip = Grip()
    is_paused: bool = False
    """Whether the last move has stopped short, and its robot is still held."""
    has_put_back: bool = False
    """Whether a robot has just been carried to its start."""
    fallen: Color | None = None
    """A robot that was shoved or knocked over, and may show beside its cell or not at all."""
    closed: Hypothesis | None = None
    """This hypothesis as it was when all robots got back, until the judge has reported that."""

    def frame_cost(self, evidence: Evidence) -> float:
        places = self.story.places.items()
        return sum([evidence.standing_cost(robot, place, robot is self.fallen) for robot, place in places])

    def after_frame(self, evidence: Evidence) -> Hypothesis:
        """With the cost of a frame in which no robot moves."""
        after = self._replace(cost=self.cost + self.frame_cost(evidence))
        if self.fallen and evidence.shows_upright(self.fallen, self.story.places[self.fallen]):
            after = after._replace(fallen=None)
        if not self.is_paused or evidence.hand_near(middle(self.story.moves[-1].end)):
            return after
        return after if evidence.shows_arm and not evidence.hands else after.let_go()

    @property
    def letting_go_cost(self) -> float:
        """What turns a pause into a wrong stop."""
        return (costs.WRONG_STOP - costs.PAUSE) * self.is_paused

    def let_go(self) -> Hypothesis:
        return self._replace(cost=self.cost + self.letting_go_cost, is_paused=False)

    def after_move(self, story: Story, robot: Color, observed: Observation, evidence: Evidence) -> Hypothesis:
        old, new = self.story.moves, story.moves
        same = min(len(old), len(new))
        if same and old[same - 1][:4] != new[same - 1][:4]:  # A slide was finished.
            same -= 1
            observed = observed._replace(start=self.observations[same].start)
        after = self._replace(
            story=story,
            observations=self.observations[:same] + (observed,) * (len(new) - same),
            stopped_at=observed.end,
            fallen=None if self.fallen is robot else self.fallen,
        )
        is_over = story.ruling and story.is_all_home and not story.before_slip
        return after.put_back(evidence) if is_over else after

    def put_back(self, evidence: Evidence) -> Hypothesis:
        """All robots are back, and the next showing may begin. One that nobody saw is forgotten."""
        is_reported = self.story.ruling is not None and self.story.ruling.reason is Reason.NOT_SEEN
        was_seen = self.observations and evidence.robot_away_at >= self.observations[0].start
        story = self.story.given_up()
        ended = self._replace(
            story=story, observations=self.observations[: len(story.moves)], stopped_at=evidence.time
        )
        closed = self.closed or (ended if was_seen and not is_reported else None)
        return self.started_again()._replace(closed=closed)

    def started_again(self) -> Hypothesis:
        attempt = self.story.attempt
        return Hypothesis(self.cost, Story.begin(attempt.puzzle, attempt.rules), stopped_at=self.stopped_at)
