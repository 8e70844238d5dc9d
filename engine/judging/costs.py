"""How unlikely each thing is. A cost is about a negative natural logarithm, and a hypothesis adds them up.

`training.fit_judge` fits them to tries whose truth is known, but for those that it holds as policy.
"""

# What a player does.
GRAB = 0.95  # Taking hold of a robot.
MOVE = 1.5  # Setting off with it.
HASTE = 8.1  # Taking hold, turning or letting go at `FAST` speed.
HURRY = 26.0  # For each second by which two stops are closer than `AT_REST`.
LINGER = 1.5  # A frame, for a slide that is still under way at its obstacle.
PAUSE = 4.9  # A rest in mid-slide. The stroke to it fits anywhere, and wins much of this back.
TAKE_BACK = 12.0  # In full from the obstacle, and not at all from a cell before it.
STRAIGHT_BACK = 3.0
DIRECT_ARRIVAL = 5.0
WRONG_STOP = 8.0  # Stopping short, or passing through an obstacle.
CARRY = 12.0  # Taking a robot off its row and column.
CARRY_FRAME = 0.43  # A frame in the air.
CARRY_CELL = 0.24  # A cell through the air.
PUT_BACK_RELIEF = 3.7  # Taken off a carry that ends on the robot's start.
DROPPED_MARKER = 5.0  # A marker that was dragged along and left on the way.
TUMBLE = 12.0  # The most for a robot that is shoved or knocked over, and so seen beside its cell.
TUMBLED_FRAME = 0.1  # A frame for which it lies there while an arm is over the board.
LEFT_LYING_FRAME = 1.0  # A frame without one.

# What the camera gets wrong, each for a frame.
STRAY = 3.0  # A whole robot that is detected where it is not; less for a part.
MISSING = 1.8  # A robot that is not detected where nothing hides it.
MISSING_AT_HOME = 0.86  # The same on its marker, from which it is hard to tell.
MISSING_LONG = 0.21  # There after a `MOMENT`, or behind another robot.
NO_HAND = 4.5  # No hand at a held robot that is under an arm, while a whole hand shows elsewhere.
NO_WHOLE_HAND = 2.0  # The same while only a part of one shows.
NO_HAND_EXCUSED = 0.85  # The same while none shows, arms cross, or the robot itself is seen to move.
PLAINLY_LET_GO = 5.0  # No hand and no arm at a held robot.
BLIND = 0.3  # Holding a robot in a frame that shows nothing.
LOST_FRAME = 2.0  # While a robot is lost. Above `MISSING`, so that the other robots are followed again.

# Losing a robot: it went somewhere, and the hand's path says nothing of how.
LOST = 14.0
LOST_MOVE = 4.0  # For each move that is filled in.
