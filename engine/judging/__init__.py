"""Judging demonstrations from what a camera saw. It sees no pixels, and knows no bid and no player.

A `Sighting` says where robots and hands were detected in one frame, and which cells an arm hides. A robot is
hidden at many of its stops, so no frame says what was played. The judge therefore keeps about twenty
*hypotheses*. Each is a *story* (the moves so far, legal or not) and what the hand is doing now: nothing, or
holding, sliding or carrying one robot. It may also say that the camera has lost a robot.

Every frame forks each hypothesis into all that the hand may have done next (`actions`), and each fork pays a
*cost*, a negative log likelihood (`costs`), for three things:

- what the player did: a legal move is cheap, a fault is dear;
- the robots: one that is detected where the story has none, or is missing where nothing hides it;
- the hand: in each frame it should be at the held robot, give or take the *grip*, and a *stroke* from one
  rest to the next should be as long as the move (`strokes`).

The cheapest forks live on (`beam`), and if a robot turns up where none of them has it, the frames since it
was last seen are retraced. Once all robots are seen at rest, later frames cost each story alike, and
`assessment` compares them. A verdict needs a margin over every story that ends otherwise, and a failure a
wider one. It is also unsure if it rests on a move that was guessed, that touches missing frames, that may
have been none (`round_trips`) or that may have had another before it (`first_shifts`). `history` remembers
where each robot was seen, whatever the story.

`ShowingJudge` does this for a whole round, and begins a new story whenever all robots are back on their
starts. `TryJudge` picks the one try of a recording from those showings. They are in `judge` and
`single_try`, and the types in `sighting`, `story` and `hypothesis`. The helpers are `evidence` (how a frame
fits a robot's place), `courses` (a push's line), `lost_robots`, `sides` (of the arm) and `verdicts` (words).

Places are complex numbers x + iy, in cells from the north-west corner. Times are capture times in seconds.
The lengths, speeds, times and margins that all parts share are in `tolerances`.
"""

from engine.judging.judge import JUDGED_RATE, ShowingJudge
from engine.judging.sighting import Hand, SeenRobot, Sighting, cell_bits
from engine.judging.single_try import TryJudge

__all__ = ["JUDGED_RATE", "Hand", "SeenRobot", "ShowingJudge", "Sighting", "TryJudge", "cell_bits"]
