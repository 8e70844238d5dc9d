import json
from contextlib import suppress

import pytest

from engine.errors import RefereeError
from engine.game import commands as c
from engine.game import events
from engine.game.timers import next_alarm
from engine.pieces import CHIPS
from tests.engine.game.random_play import random_play


def check(play):
    play.send(events.Tick())
    game, state = play.game, play.state
    json.dumps(state, default=str)
    won = [played.chip for played in game.rounds if played.winner is not None]
    known = [chip for chip in won if chip]
    assert sorted([*known, *game.retired, *game.pile]) == sorted(CHIPS)
    assert sum(player["chips"] for player in state["players"]) + len(game.retired) + game.chips_left == 17
    assert 0 <= game.chips_left <= len(game.pile)
    assert all(played.ending for played in game.rounds[:-1])
    playing = game.open_round
    assert (playing is not None) == (game.phase in ("thinking", "bidding", "demonstrating", "resetting"))
    assert (game.current_try is not None) == (game.phase == "demonstrating")
    assert len(set(map(tuple, state["robots"].values()))) == len(state["robots"])
    assert (alarm := next_alarm(play.session)) is None or alarm > play.now - 1e-6
    if playing:
        assert playing.chip is None or playing.chip in game.pile
        assert game.phase != "bidding" or playing.hourglass
        assert len({bid.player for bid in playing.bids}) == len(playing.bids)
        tried = [attempt.player for attempt in playing.tries if attempt.player]
        assert len(set(tried)) == len(tried)
    if game.phase == "finished":
        most = max(game.chips_of(player.id) for player in game.players) if game.players else 0
        assert all(game.chips_of(winner) == most for winner in game.winners)


@pytest.mark.parametrize("seed", range(12))
def test_chips_are_never_made_or_lost_and_any_game_can_be_played_to_its_end(seed):
    for play in random_play(seed, 400):
        check(play)
    with suppress(RefereeError):
        play.do(c.Join, name="Ann")
    play.do(c.SetPaused, paused=False)
    for _ in range(40):
        if play.phase != "finished":
            if not play.game.open_round:
                play.do(c.DrawChip)
            play.do(c.Award, player=play.game.present[0].id)
            check(play)
    assert play.phase == "finished"
