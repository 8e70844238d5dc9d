"""The few lengths, speeds, times and margins by which the judge tells things apart."""

FRAME = 1 / 15  # Seconds. Speeds and costs are for a frame of this length, and longer frames pay more.

# Lengths, in cells.
JITTER = 0.22  # By which a robot or a hand that keeps still seems to move.
OFF_CENTRE = 0.4  # By which players set a robot down beside its cell's middle.
SAME_CELL = 0.6  # Within which a place belongs to the cell with that middle.
SAME_STROKE = 0.8  # Within which a hand has gone just as far as a robot.
NEXT_CELL = 1.45  # Within which it belongs to a neighbouring cell, also across a corner.
GRIP_REACH = 2.1  # Within which a robot and a resting hand may be at one place, while the grip is unknown.
HAND_REACH = 2.8  # From where a hand is reported to any robot that it may hold.
HIDDEN_REACH = 5.0  # From where a hand goes out of sight to where it may rest.
LIFT = 1.45  # By which a robot is lifted, at most.

# Speeds, in cells a frame.
STILL = 0.2  # Up to which a hand rests.
SLOW = 0.65  # Up to which it slows down enough to turn a robot.
FAST = 1.4  # From which it only passes by.
TOP_SPEED = 4.0  # 1.7 m/s, a brisk reach.

# Times, in seconds.
INSTANT = 0.15  # The least in which anything is done.
AT_REST = 0.33  # For which a robot must be seen standing. Players also leave this much between two stops.
MOMENT = 0.5  # In which a hand settles on a robot, or lifts it and sets off.
HIDDEN_MOVE = 0.65  # In which a hand goes out of sight, slides a robot, and shows again.
TWO_MOVES = 1.0  # In which a hand that already holds a robot can slide it away and back.
LONG = 2.0  # Players pause for less between two moves, and several moves fit in it.

# By how much the best hypothesis must beat every one that ends otherwise, as a cost. These are policy.
SUCCESS_MARGIN = 4.0
FAILURE_MARGIN = 6.0
HIDDEN_FAULT_MARGIN = 10.0  # If only the hand, and not the robot, was seen where the fault ends.
