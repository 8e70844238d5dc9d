"""Judging demonstrations from what a camera saw. It sees no pixels, and knows no bid and no player.

A `Sighting` says where robots and hands were detected in one frame, and which cells an arm hides. A robot is
hidden at many of its stops, so no frame says what was played. The judge therefore keeps about twenty
*hypotheses*. Each is a *story*, the moves so far, legal or not, with a *cost*, a negative log likelihood.

In every frame a hypothesis pays for each robot that is detected where the story has none, or is missing where
nothing hides it (`evidence`). It may instead pay once for that robot having fallen over.

Hands and robots come to *rests* (`rests`), and what lies between two rests is a *stroke*. Each new rest forks
the hypotheses of the few rests before it, once for each move that the stroke may have been (`forks`). A fork
pays for three things (`costs`):

- the *way*: a legal slide is cheap, and a fault is dear (`ways`);
- the ends: a hand goes just as far as the robot that it holds, wherever its *grip* is (`strokes`);
- the path: in between, the robot or else the hand should be on that way (`paths`).

The cheapest live on (`beam`). A robot that turns up where no stroke took it was *lost*, and the fewest legal
moves are filled in (`lost_robots`). Once all robots are seen at rest, later frames cost each story alike, and
`assessment` compares them. A verdict needs a margin over every story that ends otherwise, and a failure a
wider one. It is also unsure if it rests on a move that was not seen well enough (`visibility`,
`hidden_slides`, `doubts`). A bid is lost all the same if no legal way that short leads through the places
where the robots were seen (`sure_stops`, `fewest_moves`).

`ShowingJudge` does this for a whole round, and begins a new story whenever all robots are back on their
starts. `TryJudge` picks the one try of a recording from those showings. They are in `judge` and
`single_try`. `history` and `markers` remember what earlier frames showed, whatever the story. The other
helpers are `courses` (a push's line), `sides` (of the arm) and `verdicts` (words).

Places are complex numbers x + iy, in cells from the north-west corner. Times are capture times in seconds.
The lengths, speeds, times and margins that all parts share are in `tolerances`.
"""

from engine.judging.judge import JUDGED_RATE, ShowingJudge
from engine.judging.sighting import Hand, SeenRobot, Sighting, cell_bits
from engine.judging.single_try import TryJudge

__all__ = ["JUDGED_RATE", "Hand", "SeenRobot", "ShowingJudge", "Sighting", "TryJudge", "cell_bits"]
