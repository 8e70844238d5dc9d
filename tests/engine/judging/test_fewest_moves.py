from engine.judging.fewest_moves import fewest_moves
from engine.notation import read_cell
from engine.pieces import Color
from engine.rules import CLASSIC, OFFICIAL
from tests.engine.solver.arenas import puzzle


def test_the_moves_to_each_stop_add_up():
    table = puzzle("red:C12 blue:K14", "red:J4", walls="C3S K3S")
    stops = [(Color.BLUE, read_cell("K4")), (Color.RED, read_cell("J4"))]
    assert fewest_moves(table, CLASSIC, stops) == 3


def test_the_direct_shot_is_no_way_but_the_turn_that_official_rules_ask_for_is_not_counted():
    table, stops = puzzle("red:C12", "red:C4", walls="C3S"), [(Color.RED, read_cell("C4"))]
    assert fewest_moves(table, CLASSIC, stops) > 1
    assert fewest_moves(table, OFFICIAL, stops) == 1
