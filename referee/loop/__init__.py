"""The game's thread and its links.

`table` builds one game with all its parts. Every event goes into the `inbox`. `game_loop` hands each to the
engine, stores the step, and tells its followers: `panel_link` (sounds, speech, lights), `camera_link` and
`solver_link`. `uploads` takes photographs and films, `game_settings` applies the settings file, and
`clock_checkpoints` keeps the hourglass through a power cut.
"""
