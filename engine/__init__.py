"""The game: board, moves, judging, bidding, score and solver. No I/O, no clock, no pixels."""
