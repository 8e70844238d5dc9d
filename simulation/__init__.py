"""A simulated table in our own artwork: pictures, hands and faults, for the demo, tests and training."""
