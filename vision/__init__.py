"""What is on the board: sections, robots, chip, and the robots' paths over time."""
