"""What a table has learnt of its chips, which helps to read the next one."""

from dataclasses import replace

from engine.pieces import Chip
from vision.reading.chips import NO_PRIOR, ChipPrior
from vision.reading.table import Reading

_LEAST_CHANCE = 0.1  # That the reading must give a named chip, or it is another one that lies there.


class ChipMemory:
    def __init__(self) -> None:
        self._earlier = self._learnt = NO_PRIOR
        self.pile: frozenset[Chip] | None = None
        """The chips that may come up, or None for all."""
        self._round: int | None = None
        self._chip: Chip | None = None

    @property
    def prior(self) -> ChipPrior:
        return replace(self._learnt, pile=self.pile)

    def learn(self, round_id: int, chip: Chip, reading: Reading) -> None:
        """The game plays this round for `chip`. A corrected chip undoes what the misread one taught."""
        if (round_id, chip) == (self._round, self._chip):
            return
        if round_id != self._round:
            self._earlier = self._learnt
        self._round, self._chip = round_id, chip
        is_there = reading.chip_chances.get(chip, 0) >= _LEAST_CHANCE
        self._learnt = self._earlier.having_seen(reading, chip) if is_there else self._earlier
