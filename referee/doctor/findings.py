from dataclasses import dataclass
from enum import StrEnum


class Health(StrEnum):
    OK = "ok"
    WARNING = "warning"
    FAULT = "fault"
    UNTESTED = "untested"


@dataclass(frozen=True)
class Finding:
    part: str
    status: Health
    message: str
    mend: str | None = None
    """What to do about it, unless the message already says."""
