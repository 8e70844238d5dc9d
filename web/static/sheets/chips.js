// Choosing, correcting and retiring chips.

import { chipPicture } from "../art/pieces.js";
import { send, sendInScene } from "../core/api.js";
import { row } from "../core/controls.js";
import { h } from "../core/dom.js";
import { CHIPS, sameChip } from "../core/names.js";
import { screen } from "../core/store.js";
import { say } from "../core/words.js";
import { closing, closingButton, openSheet, openSheetWhile } from "./sheet.js";

const among = (chips, chip) => chips.some((other) => sameChip(other, chip));

export function chipGrid({ pick, isChosen, allows = () => true }) {
  const key = (chip) =>
    h(
      "button",
      { type: "button", disabled: !allows(chip), "aria-pressed": isChosen(chip), onclick: () => pick(chip) },
      chipPicture(chip),
    );
  return h("div.chip-grid", CHIPS.map(key));
}

function pickFromPile(title, path) {
  openSheetWhile(
    ({ round, chip }) => JSON.stringify([round, chip]),
    () => ({
      title,
      body: [
        chipGrid({
          pick: closing((target) => sendInScene(path, { target })),
          isChosen: (chip) => sameChip(chip, screen.state.chip),
          allows: (chip) => among(screen.state.pile, chip),
        }),
        !screen.state.bids.length &&
          row(closingButton(say("Draw a chip"), () => sendInScene("round/draw"), { symbol: "shuffle" })),
      ],
    }),
  );
}

/** Corrects the chip of an open round, and otherwise starts one. */
export const chooseChip = () => pickFromPile(say("Which chip is being played?"), "position");
export const chooseNextChip = () => pickFromPile(say("Which chip is next?"), "round");

/** For a round that is over. */
export function correctEarlierChip({ round, chip }) {
  openSheet(() => ({
    title: say("Which chip was played?"),
    body: chipGrid({
      pick: closing((target) => sendInScene("position", { target, of_round: round })),
      isChosen: (other) => sameChip(other, chip),
    }),
  }));
}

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
