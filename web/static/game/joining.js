// Getting in: the QR code, and typing a name.

import { fetched, send } from "../core/api.js";
import { button, link, row, textForm } from "../core/controls.js";
import { h } from "../core/dom.js";
import { prefer, preferences, presentPlayers, redrawIn, screen } from "../core/store.js";
import { say } from "../core/words.js";
import { closeSheet, closing, openSheet } from "../sheets/sheet.js";

const RECHECK_MS = 30000;

export const NAME_FIELD = { maxlength: 24, autocapitalize: "words", spellcheck: "false", enterkeyhint: "go" };

export function joinCard() {
  const players = presentPlayers();
  async function join(name) {
    const namesake = players.find((player) => player.name.toLowerCase() === name.trim().toLowerCase());
    if (namesake) return askIfReturning(namesake);
    const answer = await send("players", { name });
    if (answer) prefer({ player: answer.id, name });
  }
  return h(
    "div.card.stack.join",
    screen.state.simulation &&
      h("p", say("This table is simulated. Join and bid: a drawn hand then shows the way to the referee.")),
    textForm(say("Your name"), say("Join"), join, { ...NAME_FIELD, value: preferences.name }),
    players.length > 0 &&
      h(
        "details",
        h("summary", say("I am already playing")),
        row(players.map(({ id, name }) => button(name, () => prefer({ player: id, name })))),
      ),
    row(link(say("Use this as the shared screen"), "/table", "screen", { class: "plain" })),
  );
}

/** Someone whose phone has died types their name on another. */
function askIfReturning({ id, name }) {
  const carryOn = closing(() => prefer({ player: id, name }));
  openSheet(() => ({
    title: say("{name} is already playing", { name }),
    body: row(
      button(say("This is me"), carryOn, { look: "primary" }),
      button(say("Choose another name"), closeSheet),
    ),
  }));
}

/** The referee's addresses change as networks come and go. */
export function invitation() {
  redrawIn(RECHECK_MS);
  return fetched("invitation", Math.floor(performance.now() / RECHECK_MS));
}

function qrCode({ urls }) {
  const src = `/api/invitation.svg?for=${encodeURIComponent(new URL(urls[0]).host)}`;
  return h("img.qr", { src, alt: say("QR code to join the table") });
}

export function invitationCard() {
  const invited = invitation();
  if (!invited) return null;
  if (!invited.urls.length) {
    return h(
      "div.card.stack",
      h("p", say("Only this computer can reach the referee. To let phones in, start it like this:")),
      h("code", "referee serve --host 0.0.0.0"),
    );
  }
  return h(
    "div.card.invitation",
    qrCode(invited),
    h(
      "div.stack",
      h("p.prompt", say("Scan to join")),
      h(
        "p",
        say("Or open {address} on the same Wi-Fi, and type the table code:", {
          address: new URL(invited.urls[0]).host,
        }),
      ),
      h("code", invited.code.replace(/(.{4})(?=.)/g, "$1 ")),
    ),
  );
}
