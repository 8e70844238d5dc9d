"""The card that lies on the table: one page to print, with the QR codes that let phones in."""

from dataclasses import dataclass
from importlib.resources import files
from typing import NamedTuple

import jinja2
import segno
from segno.helpers import make_wifi_data

from referee.network import HOTSPOT_ADDRESS, Hotspot, base_url, join_url


class _Words(NamedTuple):
    title: str
    home: str
    scan: str
    fallback: str
    away: str
    join: str
    then: str
    password: str
    no_internet: str
    code: str
    button: str
    hold: str
    off: str
    light: str


_WORDS = {
    "en": _Words(
        title="Join the game",
        home="On the same Wi-Fi as the table",
        scan="Scan, then type your name",
        fallback="If that opens nothing (this address can change)",
        away="On the table’s own Wi-Fi",
        join="1. Join the Wi-Fi",
        then="2. Open the game",
        password="Password",
        no_internet="It has no internet. If your phone asks, stay connected.",
        code="Table code",
        button="Found a way? Press the button and call out your number of moves.",
        hold="Pressed by mistake? Let go, then hold the button for 2 seconds.",
        off="To switch off, hold it for 10 seconds between rounds.",
        light="Light: steady is ready, two blinks no board, three blinks no camera.",
    ),
    "fr": _Words(
        title="Rejoignez la partie",
        home="Sur le même Wi-Fi que la table",
        scan="Scannez, puis entrez votre nom",
        fallback="Si rien ne s’ouvre (cette adresse peut changer)",
        away="Sur le Wi-Fi de la table",
        join="1. Rejoignez le Wi-Fi",
        then="2. Ouvrez le jeu",
        password="Mot de passe",
        no_internet="Il n’a pas Internet. Si votre téléphone le demande, restez connecté.",
        code="Code de la table",
        button="Une solution ? Appuyez sur le bouton et annoncez votre nombre de coups.",
        hold="Appuyé par erreur ? Relâchez, puis maintenez le bouton 2 secondes.",
        off="Pour éteindre, maintenez-le 10 secondes entre deux manches.",
        light="Voyant : fixe, tout est prêt ; deux éclats, pas de plateau ; trois, pas de caméra.",
    ),
    "de": _Words(
        title="Spiel mit",
        home="Im selben WLAN wie der Tisch",
        scan="Scannen, dann Namen eingeben",
        fallback="Falls sich nichts öffnet (diese Adresse kann sich ändern)",
        away="Im eigenen WLAN des Tisches",
        join="1. Mit dem WLAN verbinden",
        then="2. Spiel öffnen",
        password="Passwort",
        no_internet="Es hat kein Internet. Wenn dein Handy fragt, bleib verbunden.",
        code="Tischcode",
        button="Einen Weg gefunden? Drück den Knopf und sag deine Zugzahl an.",
        hold="Aus Versehen gedrückt? Loslassen, dann den Knopf 2 Sekunden halten.",
        off="Zum Ausschalten zwischen zwei Runden 10 Sekunden halten.",
        light="Licht: Dauerlicht heißt bereit, zweimal Blinken kein Spielplan, dreimal keine Kamera.",
    ),
}


@dataclass(frozen=True)
class Card:
    """The name and the hotspot's address hold for good. `address` is the router's choice, and may not."""

    language: str
    table_code: str
    name: str
    port: int
    address: str | None = None
    hotspot: Hotspot | None = None

    def link(self, host: str) -> str:
        return join_url(host, self.port, self.table_code)

    def html(self) -> str:
        template = files("referee").joinpath("card.html").read_text("utf-8")
        wifi = self.hotspot and make_wifi_data(self.hotspot.name, self.hotspot.password, "WPA")
        return jinja2.Template(template, autoescape=True, undefined=jinja2.StrictUndefined).render(
            card=self,
            words=_WORDS[self.language],
            wifi=wifi,
            hotspot_address=HOTSPOT_ADDRESS,
            base_url=base_url,
            qr=_qr_svg,
        )


def _qr_svg(text: str) -> str:
    return segno.make_qr(text, error="m").svg_inline(omitsize=True, light="#fff")
