"""The `referee` command.

Each command is a module here with `add_arguments(parser)` and `run(options) -> int`. Only the one that is
asked for is imported, so that `check` does not wait for OpenCV or Flask. `output` prints for all of them,
`settings_flags` gives some `--settings` and `--data`, and `puzzles` is what `check` and `solve` share.
The other commands are `serve`, `read`, `verify`, `doctor` and `setup`. `qr_code` draws one in the terminal.
"""

import argparse
import importlib
import io
import os
import sys
from collections.abc import Sequence
from importlib.metadata import version

from engine.errors import RefereeError

COMMANDS = {
    "serve": "run the table",
    "read": "read the board, the robots and the chip in pictures",
    "verify": "judge a demonstration in a video or an exported try",
    "check": "judge typed moves",
    "solve": "find a shortest way",
    "doctor": "test each part of the table, and say how to mend it",
    "setup": "choose the language and host PIN, and print the table's card",
}


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else list(arguments)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    options = _parser(arguments[0] if arguments else None).parse_args(arguments)
    try:
        return int(options.run(options))
    except RefereeError as error:
        print(f"referee {options.command}: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # The reader, such as `head`, has had enough. Python would complain again as it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0


def _parser(wanted: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="referee", description="A camera referee for Ricochet Robots.")
    parser.add_argument("--version", action="version", version=version("ricochet-referee"))
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary.capitalize() + ".")
        if name == wanted:
            module = importlib.import_module(f"{__name__}.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    return parser
