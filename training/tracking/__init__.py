"""Pictures for the two networks that follow play.

A *moment* is a table before play and during it. `moments` draws them with `slanted`, `pieces`, `arms` and
`lighting`, and `filmed` cuts them from simulated demonstrations. `samples` turns one into the input of the
`following` network, and the votes that it should give.

A *hand pair* is one hand in two frames, for the `hands` network. `moved_pairs` makes them from moments,
`filmed_pairs` from demonstrations, and `tracked_pairs` from where the tracker errs in those. `hand_pairs`
turns one into a sample.
"""
