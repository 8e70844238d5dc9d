"""The errors of this package."""


class CalibrationError(ValueError):
    """A `code` for programs, and an English sentence with the cause and the cure."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


class NoBoardError(CalibrationError):
    """The picture shows no whole board. `vision.reading.messages` has a sentence for each code."""

    def __init__(self, code: str) -> None:
        super().__init__(code, f"No board was found: {code}.")
