"""Pictures for the network that follows hands and robots: a table before play, and a moment of it.

`moments` draws them with `slanted`, `pieces`, `arms` and `lighting`, and `filmed` cuts them from simulated
demonstrations. `samples` turns one into the network's input and the votes that it should give.
"""
