"""The camera's side of a running table: it reads the table at rest, follows showings, and tells the game.

`frame_loop` takes each frame to `watching` and to `following`. That passes it through `tracking` and
`judging`, which each run in a child process, and through the recorder of `referee.replays`. `pace`, `status`,
`live_view` and `corners` are what the set-up page shows and sets, and `films` judges an uploaded film.
`choice` says which camera the settings mean, `phone` is a phone as that camera, and `metered` keeps its
latest frame for the owner's checks. `clock` converts the times of a camera with a clock of its own.

Nothing is imported here, so that the tracker's process loads only what it needs.
"""
