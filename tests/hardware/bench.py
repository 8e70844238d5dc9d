"""A panel on mock pins and a clock that only moves when told."""

from hardware.panel import Panel, Pins, SoundOptions, mock_pins

BUTTON, BUZZER, STATUS_LED = 17, 18, 27


class Bench:
    def __init__(self, pins=None, **sound):
        self.now = 0.0
        self.events = []
        self.pins = pins or Pins()
        self.factory = mock_pins(lambda: self.now)
        self.panel = Panel(
            self.events.append,
            self.pins,
            SoundOptions(**sound),
            clock=lambda: self.now,
            pin_factory=self.factory,
        )

    def run_until(self, end):
        """Step just as the panel's thread would."""
        while (due := self.panel.step()) < end:
            assert due > self.now
            self.now = due
        self.now = end
        self.panel.step()

    def down(self, at, pin=BUTTON):
        self.run_until(at)
        self.factory.pin(pin).drive_low()

    def up(self, at, pin=BUTTON):
        self.run_until(at)
        self.factory.pin(pin).drive_high()

    def pulses(self, pin):
        """Every (start, end) in milliseconds for which the pin was driven; the end is None if it still is."""
        found = []
        for time, level, _ in self.factory.pin(pin).changes:
            if level:
                found.append((round(time * 1000), None))
            else:
                found[-1] = found[-1][0], round(time * 1000)
        return found

    def pitches(self):
        return [change.hertz for change in self.factory.pin(BUZZER).changes if change.level]

    def bar(self):
        return "".join("#" if self.factory.pin(pin).state else "." for pin in self.pins.bar)
