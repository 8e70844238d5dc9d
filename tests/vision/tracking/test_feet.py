from engine.pieces import Color
from vision.tracking.feet import Feet

FOOT, TOO_FAR = 4.5 + 1.5j, 4.5 + 0.8j


def close_up_finding(foot, odds=6):
    """It is sure only of a foot that is in the middle of its patch."""
    return lambda _, place, __: (odds if abs(place - foot) < 0.3 else -6, foot)


def test_a_misplaced_robot_is_put_on_its_foot_and_checked_once():
    feet = Feet()
    assert feet.foot(Color.RED, TOO_FAR, True, close_up_finding(FOOT)) == FOOT
    assert feet.foot(Color.RED, TOO_FAR, True, None) == FOOT


def test_a_close_up_that_is_unsure_or_nearly_agrees_moves_nothing():
    assert Feet().foot(Color.RED, TOO_FAR, True, close_up_finding(FOOT, odds=2)) == TOO_FAR
    assert Feet().foot(Color.RED, FOOT, True, close_up_finding(FOOT + 0.2)) == FOOT


def test_the_correction_holds_while_an_arm_passes_and_is_then_checked_again():
    feet = Feet()
    feet.foot(Color.RED, TOO_FAR, True, close_up_finding(FOOT))
    assert feet.foot(Color.RED, TOO_FAR, False, None) == FOOT
    assert feet.foot(Color.RED, TOO_FAR + 1, False, None) == TOO_FAR + 1
    assert feet.foot(Color.RED, TOO_FAR, True, close_up_finding(TOO_FAR)) == TOO_FAR
