"""The game, with no clock, no pixels and no I/O but numba's cache of the compiled solver.

The loose modules are the terms that everything else shares:
- the board: `pieces`, `board`, `faces` (the printed ones) and `deal` (random set-ups);
- moving: `rules` (the settings), `moves` (slides, and which are legal) and `pushes` (judging known moves);
- what the camera reports: `sightings` (a table at rest) and `showings` (moves that were shown);
- what is said: `verdict`, `reasons`, `names`, `phrases` (translatable sentences) and `errors`;
- `notation`, which reads and writes these as JSON or typed text.

`game` runs rounds, bids and the score. `judging` turns robots' tracks into showings. `solver` finds a
shortest way.
"""
