from engine.board import Board
from engine.faces import FACES


def catalogue_board(sections):
    """The board made of these faces, clockwise from the north-west."""
    return Board.from_faces([FACES[name] for name in sections])
