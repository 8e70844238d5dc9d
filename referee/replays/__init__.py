"""Recording and storing the replays and exports of showings.

`recorder` keeps a round's latest frames as `footage`, and cuts each showing out of them. `archive` holds
those, has `drawing` and `animation` make their replays, and saves the files in a `store`.
"""
