import numpy as np
import pytest

from simulation.demonstrations import random_demonstration
from tests.vision.tracking.test_tracker import tracker_for
from vision.tracking import voting
from vision.tracking.background import Background
from vision.tracking.detections import arms_in, grips_in
from vision.tracking.top_view import Projection, beyond_board
from vision.tracking.voting import Voting


@pytest.fixture(scope="module")
def film():
    shown = random_demonstration(4, fps=8, style="continuous", disturbances=[], size=(960, 720))
    images = [image for _, image in shown.frames()]
    projection = Projection(tracker_for(shown, images[0]).view)
    background = Background(projection.top_view(images[0]))
    no_arms = np.zeros(background.picture.shape[:2], np.uint8)
    return projection, [background.levelled(projection.top_view(image), no_arms) for image in images]


def fresh(projection):
    votes = Voting()
    votes.set_surroundings(projection.leans(), np.zeros((0, 2)))
    return votes


def test_looking_only_at_what_changed_finds_the_same_hands_with_less_work(film, monkeypatch):
    projection, top_views = film
    whole = [fresh(projection).cast(top_view, top_views[0]) for top_view in top_views]
    areas, run = [], voting.run_batch
    monkeypatch.setattr(voting, "run_batch", lambda name, x: areas.append(x[0, 0].size) or run(name, x))
    votes, hands = fresh(projection), 0
    for top_view, expected in zip(top_views, whole, strict=True):
        patched = votes.cast(top_view, top_views[0])
        assert (arms_in(patched) != arms_in(expected)).mean() < 0.01
        for grip in (grip for grip in grips_in(expected) if grip.odds > 2 and beyond_board(grip.place) < 0):
            assert abs(grips_in(patched)[0].place - grip.place) < 0.3
            hands += 1
    assert hands > 10
    assert np.mean(areas) < 0.8 * max(areas)


def test_once_nothing_stirs_the_votes_are_those_of_a_whole_look(film):
    projection, top_views = film
    votes = fresh(projection)
    for top_view in (*top_views[:20], top_views[19]):
        patched = votes.cast(top_view, top_views[0])
    assert np.array_equal(patched, fresh(projection).cast(top_views[19], top_views[0]))
