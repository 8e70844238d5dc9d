// Choosing, correcting and retiring chips.

import { chipPicture } from "../art/pieces.js";
import { send, sendInRound } from "../core/api.js";
import { button, row } from "../core/controls.js";
import { h } from "../core/dom.js";
import { CHIPS, sameChip } from "../core/names.js";
import { screen } from "../core/store.js";
import { say } from "../core/words.js";
import { closing, openRoundSheet, openSheet } from "./sheet.js";

const among = (chips, chip) => chips.some((other) => sameChip(other, chip));

export function chipGrid({ pick, isChosen, allows = () => true }) {
  return h(
    "div.chip-grid",
    CHIPS.map((chip) =>
      h(
        "button",
        {
          type: "button",
          disabled: !allows(chip),
          "aria-pressed": isChosen(chip),
          onclick: () => pick(chip),
        },
        chipPicture(chip),
      ),
    ),
  );
}

function pickFromPile(title, path) {
  openRoundSheet(() => ({
    title,
    body: [
      chipGrid({
        pick: closing((target) => sendInRound(path, { target })),
        isChosen: (chip) => sameChip(chip, screen.state.chip),
        allows: (chip) => among(screen.state.pile, chip),
      }),
      !screen.state.bids.length &&
        row(
          button(
            say("Draw a chip"),
            closing(() => sendInRound("round/draw")),
            { symbol: "shuffle" },
          ),
        ),
    ],
  }));
}

/** Corrects the chip of an open round, and otherwise starts one. */
export const chooseChip = () => pickFromPile(say("Which chip is being played?"), "position");
export const chooseNextChip = () => pickFromPile(say("Which chip is next?"), "round");

export function retireChips() {
  const isRetired = (chip) => among(screen.state.retired, chip);
  openSheet(() => ({
    title: say("Lost chips"),
    body: [
      h(
        "p",
        say("Tap a lost or impossible chip to take it out of this game. Tap it again to bring it back."),
      ),
      h(
        "div.retiring",
        chipGrid({
          pick: (target) => send("chips/retire", { target, retire: !isRetired(target) }),
          isChosen: isRetired,
          allows: (chip) => isRetired(chip) || among(screen.state.pile, chip),
        }),
      ),
    ],
  }));
}
