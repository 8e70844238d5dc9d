import cv2
import numpy as np
import pytest

from calibration import BoardView
from vision.tracking import hands as following
from vision.tracking.detections import Detection
from vision.tracking.hand_patches import Measurement, TopViews
from vision.tracking.hands import HandFollower
from vision.tracking.top_view import CELL, MARGIN, SIDE, Projection

PROJECTION = Projection(BoardView.from_corners([(200, 200), (600, 200), (600, 600), (200, 600)], (800, 800)))
GRIP, OTHER_FINGER = 8 + 8j, 10.6 + 8j


@pytest.fixture(autouse=True)
def measured_odds(monkeypatch):
    """Stands in for the hand network, which agrees with any guess, and gives the first of these odds."""
    odds = [7.0]

    def measure_hand(now, earlier, guess, was_at, lean):
        return Measurement(guess, 0.3, guess - was_at, 0.05, odds[0])

    monkeypatch.setattr(following, "measure_hand", measure_hand)
    return odds


def followed(frames):
    """The hands in the last frame, given each frame's odds by place. The arm itself keeps still."""
    arms = cv2.circle(
        np.zeros((SIDE, SIDE), np.uint8), ((9 + MARGIN) * CELL, (8 + MARGIN) * CELL), 15, 255, -1
    )
    top_views, follower = TopViews(cv2.merge([arms] * 3), np.zeros((SIDE, SIDE, 3), np.uint8)), HandFollower()
    for number, odds in enumerate(frames):
        detections = [
            Detection(place, odds[place], 0.5, 1) for place in sorted(odds, key=odds.get, reverse=True)
        ]
        hands = follower.follow(top_views, arms, detections, number / 15, PROJECTION)
    return [complex(hand.x, hand.y) for hand in hands]


def test_a_hand_does_not_jump_to_another_finger_that_looks_likelier_for_a_moment():
    frames = [{GRIP: 3}] * 5 + [{GRIP: 0.6, OTHER_FINGER: 1.3}] * 2
    assert followed(frames) == [pytest.approx(GRIP, abs=0.1)]


def test_it_goes_over_to_the_other_finger_if_that_lasts():
    frames = [{GRIP: 3}] * 5 + [{OTHER_FINGER: 3}] * 8
    assert followed(frames) == [pytest.approx(OTHER_FINGER, abs=0.1)]


@pytest.mark.parametrize(("odds", "hands"), [(2, 0), (7, 1)])
def test_a_faint_detection_is_a_hand_only_if_the_measurement_bears_it_out(measured_odds, odds, hands):
    measured_odds[0] = odds
    assert len(followed([{GRIP: 0.5}] * 3)) == hands


@pytest.mark.parametrize(("odds", "hands"), [(3, 0), (9, 1)])
def test_a_hand_that_is_no_longer_detected_lasts_only_if_it_is_plainly_measured(measured_odds, odds, hands):
    measured_odds[0] = odds
    assert len(followed([{GRIP: 5}] * 3 + [{}] * 15)) == hands


def test_a_faint_hand_is_followed_only_if_there_is_no_other(measured_odds):
    measured_odds[0], faint = 4.5, {GRIP: 0.5}
    assert followed([faint]) == [GRIP]
    assert followed([{2 + 2j: 5} | faint]) == [2 + 2j]
