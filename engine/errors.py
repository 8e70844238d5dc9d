"""The errors whose messages are shown to people."""

from engine.phrases import Phrase, say

OWN_FAULT = say("The referee has a fault of its own. Try again.")


class RefereeError(Exception):
    """Root of our errors: a `code` for programs, which is never translated, and a sentence for people."""

    def __init__(self, code: str, message: Phrase | str) -> None:
        super().__init__(code, message)
        self.code = code
        self.phrase = message if isinstance(message, Phrase) else Phrase("{text}", {"text": message})

    def __str__(self) -> str:
        return str(self.phrase)


class InputError(RefereeError, ValueError):
    """A file, a typed value or a request that cannot be understood."""


class RefusedError(RefereeError):
    """A well-formed request that the rules do not allow now."""


class FaultError(RefereeError):
    """The referee itself has failed. Nothing was wrong with the request."""
