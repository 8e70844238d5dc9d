"""What the commands do, without their flags and printing. `referee` exports the public part.

`reading` takes a picture, `solving` a puzzle and `reports` a report. `judging` takes typed moves, an exported
try or a video, the last through `video_judging`.
"""
