"""Replaying reports. OpenCV is loaded only when one is opened."""

import os
from pathlib import Path

from engine.errors import InputError
from engine.notation import Json
from referee.files.errors import unreadable
from referee.files.text import first_bytes


def is_report(path: str | Path) -> bool:
    """Whether this is meant as a report or a folder of them, by its name or its first bytes."""
    is_zip = Path(path).suffix.lower() == ".zip" or first_bytes(path, 4) == b"PK\x03\x04"
    return is_zip or os.path.isdir(path)  # noqa: PTH112 (Path.is_dir would raise inside a closed folder)


def reports_in(path: Path) -> list[Path]:
    """The report itself, or those in a folder, zipped or not."""
    try:
        if not path.is_dir() or _is_unzipped(path):
            return [path]
        # A Mac leaves hidden files with the same suffix on other systems' disks.
        inside = [each for each in sorted(path.iterdir()) if not each.name.startswith(".")]
        found = [each for each in inside if (_is_unzipped(each) if each.is_dir() else is_report(each))]
    except OSError as error:
        raise unreadable(error) from error
    if not found:
        raise InputError(
            "not_a_file", "That folder holds no report. Name a video, an exported try or a report."
        )
    return found


def _is_unzipped(folder: Path) -> bool:
    return (folder / "report.json").is_file()


def refuse_options(*options: object) -> None:
    """Raises `InputError` if any of these, which only a video or an exported try takes, is given."""
    if any(option is not None for option in options):
        raise InputError(
            "not_for_reports", "A report brings its own bid, rules and target, and has an export."
        )


def verify_report(path: str | Path) -> Json:
    """Today's verdict or reading, with `agreement`, `summary`, and what the referee `said` at the table."""
    from referee.files.faces import load_faces
    from referee.reports.replaying import replay_report
    from referee.reports.zip_file import read_report
    from referee.settings import load_settings

    report = read_report(path)
    agreement, now, summary = replay_report(report, load_faces(load_settings().server.data))
    return {**now, "agreement": str(agreement), "summary": summary, "said": report.said}
