import threading

import pytest

from hardware.panel import BuzzerKind, Panel, Sound, Volume, mock_pins
from tests.hardware.bench import BUZZER

RHYTHMS = {
    Sound.START: [(0, 300)],
    Sound.LAST_TEN: [(0, 70), (200, 270), (400, 470)],
    Sound.TIME_UP: [(0, 1200)],
    Sound.MOVE: [(0, 30)],
    Sound.FAULT: [(0, 350), (430, 1030)],
    Sound.WIN: [(0, 90), (130, 220), (260, 350), (390, 480), (520, 970)],
    Sound.DOUBT: [(0, 300), (420, 500), (620, 920)],
    Sound.READY: [(0, 70), (130, 330)],
    Sound.CHIME: [(0, 60), (560, 620)],
    Sound.HOLD_WARNING: [(0, 50)],
    Sound.HELD: [(0, 400), (460, 530), (590, 660)],
    Sound.STARTING: [(0, 120)],
    Sound.NO_BOARD: [(0, 250), (500, 750)],
    Sound.NO_CAMERA: [(0, 250), (500, 750), (1000, 1250)],
}


def played(table, *sounds):
    for sound in sounds:
        table.panel.play(sound)
    table.run_until(table.now + 10)
    return table.pulses(BUZZER)


@pytest.mark.parametrize("kind", BuzzerKind)
@pytest.mark.parametrize("sound", Sound)
def test_each_sound_has_a_rhythm_of_its_own_on_either_buzzer(bench, kind, sound):
    pulses = played(bench(buzzer=kind), sound)
    assert [other for other, rhythm in RHYTHMS.items() if rhythm == pulses] == [sound]


def test_a_win_rises_and_a_fault_falls(bench):
    table = bench()
    played(table, Sound.FAULT, Sound.WIN)
    assert table.pitches() == [1047, 784, 1047, 1319, 1568, 2093, 2637]


def test_the_pin_is_driven_before_play_returns(bench):
    table = bench()
    table.panel.play(Sound.START)
    assert table.pulses(BUZZER) == [(0, None)]


def test_moves_seen_at_once_tick_one_by_one(bench):
    assert played(bench(), Sound.MOVE, Sound.MOVE, Sound.MOVE) == [(0, 30), (130, 160), (260, 290)]


def test_the_start_cuts_in_and_drops_what_was_waiting(bench):
    table = bench()
    table.panel.play(Sound.WIN)
    table.panel.play(Sound.READY)
    table.run_until(0.1)
    assert played(table, Sound.START) == [(0, 90), (100, 400)]


def test_a_flood_of_sounds_is_over_in_seconds(bench):
    assert played(bench(), *[Sound.MOVE] * 500) == [(at, at + 30) for at in range(0, 3000, 130)]


def test_quiet_keeps_only_what_matters_and_plays_it_softly(bench):
    table = bench(volume=Volume.QUIET)
    assert played(table, Sound.START, Sound.MOVE, Sound.WIN) == [(0, 300)]
    assert [change.level for change in table.factory.pin(BUZZER).changes] == [0.05, 0]


def test_a_quiet_active_buzzer_only_clicks(bench):
    assert played(bench(volume=Volume.QUIET, buzzer=BuzzerKind.ACTIVE), Sound.FAULT) == [(0, 25), (430, 455)]


def test_off_is_silent(bench):
    assert played(bench(volume=Volume.OFF), *Sound) == []


@pytest.mark.parametrize(("kind", "sounding"), [(BuzzerKind.ACTIVE, 0), (BuzzerKind.PASSIVE, 0.5)])
def test_an_inverted_buzzer_rests_high(bench, kind, sounding):
    table = bench(buzzer=kind, inverted=True)
    table.panel.play(Sound.MOVE)
    table.run_until(1)
    changes = [(round(change.time, 3), change.level) for change in table.factory.pin(BUZZER).changes]
    assert changes == [(0, 1), (0, sounding), (0.03, 1)]


def test_its_own_thread_plays_to_the_end_and_stops_on_close():
    factory = mock_pins()
    panel = Panel(print, pin_factory=factory)
    panel.start()
    panel.close()
    assert [change.level for change in factory.pin(BUZZER).changes] == [0.5, 0]
    assert "panel" not in [thread.name for thread in threading.enumerate()]
