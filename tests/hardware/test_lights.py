import sys
from types import SimpleNamespace

import pytest

from hardware.panel import Count, Hourglass, Panel, Paused, Pins, Sound, Status, Volume, ring
from hardware.panel import panel as panel_module
from tests.hardware.bench import BUZZER, STATUS_LED


def bars(table, times):
    seen = []
    for time in times:
        table.run_until(time)
        seen.append(table.bar())
    return seen


def test_the_hourglass_loses_one_led_every_six_seconds(bench):
    table = bench()
    table.panel.show(Hourglass(deadline=60, seconds=60))
    table.run_until(70)
    last_out = [table.pulses(pin)[-1][1] for pin in reversed(table.pins.bar)]
    assert last_out == pytest.approx([*range(6000, 48001, 6000), 53750, 59750], abs=25)
    assert [len(table.pulses(pin)) for pin in table.pins.bar] == [12, 8, 1, 1, 1, 1, 1, 1, 1, 1]


def test_a_pause_blinks_slowly_at_the_time_left(bench):
    table = bench()
    table.panel.show(Paused(seconds_left=20, seconds=60))
    assert bars(table, [0.5, 1.5, 100.5]) == ["####......", "..........", "####......"]


@pytest.mark.parametrize(
    ("moves", "bar"), [(0, ".........."), (3, "###......."), (10, "##########"), (12, "##........")]
)
def test_a_count_lights_one_led_a_move(bench, moves, bar):
    table = bench()
    table.panel.show(Count(moves))
    assert bars(table, [0.1, 0.3, 5]) == [bar] * 3


def test_a_count_with_a_fault_flashes(bench):
    table = bench()
    table.panel.show(Count(2, fault=True))
    assert bars(table, [0.1, 0.3, 0.6]) == ["##........", "..........", "##........"]


@pytest.mark.parametrize(
    ("status", "blinks", "beeps"),
    [
        (Status.STARTING, list(range(0, 2900, 250)), 0),
        (Status.NO_BOARD, [0, 500], 2),
        (Status.NO_CAMERA, [0, 500, 1000], 3),
    ],
)
def test_light_and_sound_tell_the_statuses_apart(bench, status, blinks, beeps):
    table = bench()
    table.panel.signal(status)
    table.panel.signal(status)
    table.run_until(2.9)
    assert [start for start, _ in table.pulses(STATUS_LED)] == pytest.approx(blinks, abs=25)
    assert len(table.pulses(BUZZER)) == beeps


def test_ready_is_steady_and_winks_with_sounds_that_are_not_heard(bench):
    table = bench(volume=Volume.OFF)
    table.panel.signal(Status.READY, sound=False)
    table.run_until(5)
    table.panel.play(Sound.START)
    table.run_until(10)
    assert table.pulses(STATUS_LED) == [(0, 5000), (5300, None)]


def test_the_bar_shows_the_status_only_while_it_has_nothing_else(bench):
    table = bench()
    table.panel.signal(Status.NO_CAMERA)
    table.panel.show(Count(1))
    assert bars(table, [0.1]) == ["#........."]
    table.panel.show(None)
    assert bars(table, [0.2, 0.3]) == ["###.......", ".........."]


class Bus:
    def __init__(self):
        self.pictures = []

    def open(self, bus, device):
        assert (bus, device) == (0, 0)

    def writebytes2(self, data):
        """Decode as a WS2812 does: by the length of each high."""
        assert len(data) <= 4096
        assert min(len(data) - len(data.lstrip(b"\0")), len(data) - len(data.rstrip(b"\0"))) * 8 >= (
            280e-6 * self.max_speed_hz
        )
        highs = [byte.bit_count() / self.max_speed_hz * 1e9 for byte in data.strip(b"\0")]
        assert all(220 <= high <= 380 or 650 <= high <= 950 for high in highs)
        bits = "".join("1" if high > 500 else "0" for high in highs)
        levels = [int(bits[at : at + 8], 2) for at in range(0, len(bits), 8)]
        self.pictures.append(list(zip(levels[1::3], levels[::3], levels[2::3], strict=True)))

    def close(self):
        pass


@pytest.fixture
def bus(monkeypatch, tmp_path):
    bus = Bus()
    monkeypatch.setattr(ring, "DEVICE", tmp_path)
    monkeypatch.setitem(sys.modules, "spidev", SimpleNamespace(SpiDev=lambda: bus))
    return bus


def test_the_ring_gets_each_picture_once_in_its_own_colour_order(bench, bus):
    table = bench(Pins(bar=(), ring_pixels=3, ring_brightness=20))
    table.panel.show(Hourglass(deadline=60, seconds=60))
    table.run_until(50.1)
    table.panel.close()
    green, amber, red, dark = (0, 51, 0), (51, 22, 0), (51, 0, 0), (0, 0, 0)
    assert bus.pictures == [
        [green, green, green],
        [green, green, dark],
        [amber, amber, dark],
        [amber, dark, dark],
        [red, dark, dark],
        [dark, dark, dark],
    ]


def test_the_longest_ring_fits_one_transfer(bench, bus):
    bench(Pins(ring_pixels=ring.MOST_PIXELS)).run_until(0)
    assert [len(picture) for picture in bus.pictures] == [ring.MOST_PIXELS]


def test_a_part_that_fails_is_reported_until_it_works_again(bench, bus, monkeypatch):
    table = bench(Pins(ring_pixels=4))
    with monkeypatch.context() as broken:
        broken.setattr(bus, "writebytes2", lambda data: 1 / 0)
        table.panel.play(Sound.MOVE)
        table.run_until(1)
    assert (list(table.panel.problems), table.pulses(BUZZER)) == (["ring"], [(0, 30)])
    table.run_until(2)
    assert table.panel.problems == {}


def test_parts_that_cannot_be_connected_leave_the_others_working(bench, monkeypatch, tmp_path):
    monkeypatch.setattr(ring, "DEVICE", tmp_path / "absent")
    table = bench(Pins(button=None, bar=(22, BUZZER), ring_pixels=8))
    table.panel.play(Sound.MOVE)
    table.run_until(1)
    assert sorted(table.panel.problems) == ["bar", "ring"]
    assert "raspi-config" in table.panel.problems["ring"]
    assert table.pulses(BUZZER) == [(0, 30)]


def test_a_pi_without_lgpio_says_so_and_is_not_given_mock_pins(monkeypatch):
    monkeypatch.setattr(panel_module, "is_raspberry_pi", lambda: True)
    monkeypatch.setitem(sys.modules, "gpiozero.pins.lgpio", None)
    panel = Panel(print)
    panel.play(Sound.START)
    panel.step()
    panel.close()
    assert (list(panel.problems), panel.pin_factory) == (["pins"], None)
