"""Makes the networks in vision/weights from drawings of our own. See docs/reading.md.

The painter here shares only drawing helpers with `simulation`, and aims at variety rather than at looking
right. The networks learn from both, so that they do not come to rely on the habits of either.

`scenes` paints pictures with `layout`, `emblems`, `solids`, `hands`, `paint` and `camera`. `tables` takes
them from the simulation, and `tracking` makes those of play. `samples` cuts patches from them, `supply`
gathers those into batches, and `train` fits one of the `networks`, as `tasks` says.
`fit_judge` fits the judge's costs.
"""
