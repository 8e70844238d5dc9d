"""Following robots and hands from frame to frame. `Tracker` turns each frame into a `Sighting`.

A frame that fails the `stillness` check is flattened to a small `top_view`, and levelled to the light of the
`background`. A network (`votes`, `voting`) looks at both, and its votes are clustered into `detections`.
`robots` decides which of them are robots, with a `close_up` where it is in doubt, and `feet` checks where
each was set down. `hands` follows each hand, which a second network measures in `hand_patches`, and `sides`
finds where its arm comes from. `opening` finds the frame of a recording from which to start.

Lengths are in cells, and odds are natural logarithms. A constant that is marked as tuned was chosen on
simulated demonstrations, by `benchmarks.demonstrations`.
"""

from vision.tracking.tracker import Tracker

__all__ = ["Tracker"]
