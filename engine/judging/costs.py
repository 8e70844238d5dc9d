"""How unlikely each thing is. A cost is about a negative natural logarithm, and a hypothesis adds them up.

`training.fit_judge` fits them to tries whose truth is known, but for those that it holds as policy.
"""

# What a player does.
GRAB = 0.75  # Taking hold of a robot.
MOVE = 1.8  # Setting off with it.
HASTE = 7.7  # Setting off or stopping at `FAST` speed.
HURRY = 24.0  # For each second by which a move is quicker than `AT_REST`.
PAUSE = 4.6  # A rest in mid-slide. Letting go there makes it a `WRONG_STOP`.
PAUSED_FRAME = 1.1  # A frame of such a rest, if the stroke runs on through it.
LATE_TAKE_BACK = 7.0  # Turning back just one cell before the obstacle.
STRAIGHT_BACK = 3.0
DIRECT_ARRIVAL = 5.0
WRONG_STOP = 8.0  # Stopping short, or passing through an obstacle.
CARRY = 11.5  # Taking a robot off its row and column.
NEAR_MISS = 9.5  # Doing so to the cell beside the end of a slide, as a careless hop does.
PUT_BACK = 7.5  # Carrying a robot to its start.
TUMBLE = 5.4  # Shoving or knocking over a robot, which then shows beside its cell, or is not detected.
TUMBLED_FRAME = 0.18  # A frame for which it lies there while an arm is over the board.
LEFT_LYING_FRAME = 0.74  # A frame without one.
DROPPED_MARKER = 5.0  # A marker that was dragged along and left on the way.

# What the camera gets wrong, each for a frame.
STRAY = 3.0  # A whole robot that is detected where it is not; less for a part.
MISSING = 1.5  # A robot that is not detected where nothing hides it.
MISSING_LONG = 0.22  # The same after a `MOMENT` on its marker, behind another robot, or lying on its side.
NO_HAND = 2.6  # A hand that is off the way of its robot.
NO_HAND_EXCUSED = 1.1  # The same if that hand may be hidden, or the robot itself is seen on its way.

# What it misses of a move.
UNSEEN_WAY = 2.8  # The most for all frames in which the hand is hidden.
UNSEEN_REST = 1.0  # The hand is hidden at its start or end.
NO_HAND_AT_START = 2.5  # The robot is seen to set off, and no hand with it.
OTHER_HAND = 4.0  # The hand at the end does not seem to be that of the start.
LOST = 14.0  # All of it.
LOST_MOVE = 4.0  # More for each move that is then filled in.
