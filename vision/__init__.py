"""What is on the board: sections, robots, chip, and the robots' paths over time.

`reading` reads one picture, `watching` the table at rest, and `tracking` follows robots and hands.
`networks` runs the networks in `weights/`, and `patches` cuts the small pictures that they are shown.
"""
