// Joining the game by typing a name.

import { send } from "../core/api.js";
import { button, link, NAME_FIELD, nameButton, row, textForm } from "../core/controls.js";
import { h } from "../core/dom.js";
import { playAs, preferences, presentPlayers, screen } from "../core/store.js";
import { language, say } from "../core/words.js";
import { closeSheet, closingButton, openSheet } from "../sheets/sheet.js";

const NAME_ORDER = new Intl.Collator(language, { sensitivity: "accent", ignorePunctuation: true });

export function joinCard() {
  const players = presentPlayers();
  async function join(name) {
    const namesake = players.find((player) => NAME_ORDER.compare(player.name, name.trim()) === 0);
    if (namesake) return askIfReturning(namesake);
    const answer = await send("players", { name });
    if (answer) playAs({ ...answer, name });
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
        h(
          "div.names",
          players.map((player) => nameButton(player, () => playAs(player))),
        ),
      ),
    row(link(say("Use this as the shared screen"), "/table", "screen", { class: "plain" })),
  );
}

/** Someone whose phone has died types their name on another. */
function askIfReturning(player) {
  openSheet(() => ({
    title: say("{name} is already playing", { name: player.name }),
    body: row(
      closingButton(say("This is me"), () => playAs(player), { look: "primary" }),
      button(say("Choose another name"), closeSheet),
    ),
  }));
}
