"""A limit on work that needs no clock, so that a try is judged alike on every machine."""


class Budget:
    """Steps of work. The try's own time earns them back, since a try may last as long as it likes."""

    def __init__(self, steps: int) -> None:
        self._most = steps
        self._left = float(steps)

    @property
    def is_spent(self) -> bool:
        return self._left < 0

    def spend(self, steps: int) -> None:
        self._left -= steps

    def earn(self, seconds: float) -> None:
        self._left = min(self._most, self._left + seconds * self._most / 10)
