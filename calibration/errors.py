"""Why a board could not be placed."""


class CalibrationError(ValueError):
    """A `code` for programs, and an English sentence with the cause and the cure."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message


class NoBoardError(CalibrationError):
    """The picture shows no whole board. `code` is a key of `NO_BOARD_MESSAGES`."""

    def __init__(self, code: str, message: str | None = None) -> None:
        super().__init__(code, message or NO_BOARD_MESSAGES[code])


NO_BOARD_MESSAGES = {
    "no_board": "No board is in the picture. Point the camera at the board, from above.",
    "partial_board": "Only part of the board is in sight. Get all four sections in the picture, uncovered.",
    "other_game": "This grid is not a Ricochet Robots board. Lay out the four sections of 8 by 8 cells.",
    "too_dark": "The picture is too dark to find the board. Switch on a lamp, or uncover the lens.",
    "too_bright": "The picture is too bright to find the board. Dim the lamp, or move it aside.",
    "blurred": "The picture is too blurred to find the board. Focus the camera and hold it still.",
    "too_small": "The picture is too small to show the cells. Use one of at least 640 by 480 pixels.",
}
