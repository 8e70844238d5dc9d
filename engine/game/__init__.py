"""The game: players, rounds, bids, tries and the score. It has no I/O and no clock.

`transition.handle` is the only way in. It takes a `Session`, an event and the time, and returns the next
session, a step for the journal, and sounds.

- What there is: `state` (stored), `session` (also what is only known while running), `options`.
- What comes in: `commands` from people (read by `requests`, checked by `guards`), `events` from the rest.
- Handlers change facts in a `draft`: `players`, `rounds`, `bidding`, `buttons`, `demonstration`, `rulings`,
  `corrections`, `position`, `coach`, `lifecycle`, `timers`, `undo`.
- `outcome.work_out` turns a round's facts into its tries, questions and winner, with `attribution` (whose
  showing), `places` (who sits where) and `rejudging` (after a correction). `settling` stores and announces
  that, and `turns` calls the next player.
- What goes out: `view` and `notices` for the pages, `expectation` for the camera, and `statistics`.
- Helpers: `refusals` and `wording` (shared sentences), `player_names`, and `format_1` (upgrades old rounds).
"""
