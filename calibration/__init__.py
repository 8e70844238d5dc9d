"""Where the board is in a picture, and where the camera hangs. It knows the grid, but not the faces.

`find_board` gives a `BoardView` (`view`), which maps between pixels and cells. `finding` tries:

1. `outlines`: the board's outline, which is quick;
2. or else `seeds`, small patches that repeat, `growing` one into a lattice, and `placing` the board on it;
3. then `refining`, which fits each section and checks the result, and `pose` for the camera's place.

If that fails, `diagnosis` names the cause. If it succeeds, `advice` says what to improve. `flicker` and
`smear` measure two faults of a picture. Through a video, `following` keeps the view on the board, by
`landmarks` for small moves and `jumps` for large ones.

All of them share `geometry`, `pyramid` (the grey picture at halving sizes), `cells` (matching each cell
with the average one), `fitting` (least squares) and `errors`. Lengths are in cells unless a name says pixels.
Thresholds were chosen on the drawn scenes of `benchmarks/calibration.py`, and checked on photographs.
"""

from calibration.advice import Advice, check_view
from calibration.errors import CalibrationError, NoBoardError
from calibration.finding import SURE, find_board, snap_to_grid
from calibration.following import BoardFollower
from calibration.pose import CameraPose
from calibration.smear import smear_length
from calibration.view import BoardView

__all__ = [
    "SURE",
    "Advice",
    "BoardFollower",
    "BoardView",
    "CalibrationError",
    "CameraPose",
    "NoBoardError",
    "check_view",
    "find_board",
    "smear_length",
    "snap_to_grid",
]
