"""`referee setup`: choose the language and the host PIN, and make the table's card."""

import argparse
import getpass
import sys
from pathlib import Path

from engine.errors import InputError
from hardware.machine import is_raspberry_pi
from referee.access.card import Card, table_card
from referee.access.credentials import Credentials, check_pin_form
from referee.cli.output import add_json_flag, print_json
from referee.cli.qr_code import print_qr_code
from referee.cli.settings_flags import add_settings_flags, chosen_settings
from referee.files.atomic import write_atomically
from referee.files.errors import writing
from referee.settings import LANGUAGES, ServerOptions, Settings, save_settings
from referee.settings.loading import read_language
from referee.settings.places import find_settings_file, personal_file
from referee.settings.syntax import Key, plain_name


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--language", help="of the card and the announcements: " + ", ".join(LANGUAGES))
    parser.add_argument("--pin", help="the host PIN, 4 to 12 digits; - reads it from standard input")
    parser.add_argument("--new-code", action="store_true", help="shut out all phones and printed cards")
    parser.add_argument(
        "--set", action="append", default=[], metavar="SECTION.KEY=VALUE", help="change a setting in the file"
    )
    parser.add_argument("--no-questions", action="store_true", help="keep whatever is not given as a flag")
    add_settings_flags(parser)
    add_json_flag(parser)


def run(options: argparse.Namespace) -> int:
    path = options.settings = options.settings or find_settings_file() or personal_file()
    changes = dict(map(_read_change, options.set))
    asking = sys.stdin.isatty() and not (options.no_questions or options.json or changes or options.new_code)
    pin = sys.stdin.readline() if options.pin == "-" else options.pin
    if pin is not None:
        check_pin_form(pin)
    if options.language is not None:
        changes["language",] = read_language(options.language, "The language")
    elif asking and pin is None:
        changes["language",] = _ask_language(chosen_settings(options).language if path.exists() else "en")
    if changes or not path.exists():
        save_settings(path, changes)

    settings = chosen_settings(options)
    credentials = Credentials(settings.server.data)
    if pin is None and asking and not (options.language and credentials.has_pin):
        pin = _ask_pin(credentials.has_pin)
    if pin is not None:
        credentials.set_pin(pin)
    if options.new_code:
        credentials.renew_code()

    card = table_card(settings, credentials.table_code, settings.server.port)
    card_file = settings.server.data / "card.html"
    with writing(card_file):
        write_atomically(card_file, card.html())
    if options.json:
        print_json(
            {
                "table_code": card.table_code,
                "url": card.link(card.name),
                "has_pin": credentials.has_pin,
                "language": card.language,
                "card": str(card_file),
                "settings": str(path),
            }
        )
    else:
        _describe(card, card_file, settings, credentials.has_pin)
    return 0


def _read_change(text: str) -> tuple[Key, str]:
    name, equals, value = text.partition("=")
    key = tuple(map(plain_name, name.split(".")))
    if not equals or len(key) > 2 or not all(part.isidentifier() for part in key):
        raise InputError(
            "bad_setting", f"--set takes a change such as sound.volume=quiet, not {text[:60]!r}."
        )
    return key, value.strip()


def _ask_language(present: str) -> str:
    choices = ", ".join(f"{code} for {name}" for code, name in LANGUAGES.items())
    while True:
        try:
            return str(read_language(input(f"Language ({choices}) [{present}]: ") or present, "The language"))
        except InputError as error:
            print(error)
        except EOFError:
            raise InputError("no_answer", "No language was given.") from None


def _ask_pin(has_one: bool) -> str | None:
    keep = ", or nothing to keep the present one" if has_one else ""
    while True:
        try:
            pin = getpass.getpass(
                f"Host PIN, for shutting down and deleting history (4 to 12 digits{keep}): "
            )
            if has_one and not pin:
                return None
            check_pin_form(pin)
            if getpass.getpass("Once more: ") == pin:
                return pin
            print("Those were not the same.")
        except InputError as error:
            print(error)
        except EOFError:
            raise InputError("no_answer", "No PIN was given.") from None


def _describe(card: Card, card_file: Path, settings: Settings, has_pin: bool) -> None:
    # The address, since older Android phones do not know .local names.
    link = card.link(card.address or card.name)
    print_qr_code(link)
    print(f"Scan this, or open {link}")
    if card.address:
        print(f"If the router changes that address: {card.link(card.name)}")
    if card.hotspot:
        print(f"Away from known networks: Wi-Fi {card.hotspot.name}, password {card.hotspot.password}")
    if settings.server.host == ServerOptions().host and not is_raspberry_pi():
        print("Phones get in once you tap “Let phones in”, or with: referee serve --host 0.0.0.0")
    if not has_pin:
        print("There is no host PIN, so no page can shut down or delete history. Set one with --pin.")
    print(f"The settings are in {settings.path}; the referee reads them as it starts.")
    print(f"The card to print is {card_file}")
