class HardwareError(Exception):
    """A part that cannot be used: a `code` for programs, and an English sentence for people."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message
