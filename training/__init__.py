"""Makes the networks in vision/weights from drawings of our own. See docs/reading.md.

The painter here shares nothing with `simulation` on purpose: the simulation then tests the networks on
pictures of a kind that they have never met. It aims at variety, not at looking right.
"""
