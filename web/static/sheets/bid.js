// Entering and correcting anyone's bid.

import { send, sendInScene } from "../core/api.js";
import { button, row } from "../core/controls.js";
import { h } from "../core/dom.js";
import { nameOf, playerWith, screen } from "../core/store.js";
import { say } from "../core/words.js";
import { bidOf, bidPad, enterBid, isBiddingOpen, isLocked, takesBids, waitWords } from "../parts/bids.js";
import { numberPad } from "../parts/number_pad.js";
import { askWho } from "./players.js";
import { closing, closingButton, openRoundSheet, openSheet } from "./sheet.js";

/** It stays open past the buzzer: the bid was spoken in time, and is marked as entered late. */
export function bidFor({ id }, opening = false) {
  openRoundSheet(() => {
    const player = playerWith(id);
    if (!takesBids() || !player?.present) return null;
    const { name } = player;
    const pick = closing((moves) => enterBid(player, moves, { opening, late: true }));
    const note =
      waitWords(player) ||
      (isLocked(player) && say("Whoever bids first may not bid again.")) ||
      (!isBiddingOpen() && say("Only for a bid that was spoken before the buzzer."));
    return {
      title: opening ? say("Opening bid of {name}", { name }) : say("Bid of {name}", { name }),
      body: [
        note && h("p", note),
        bidPad(player, pick),
        bidOf(player) &&
          row(button(say("Correct a wrong number"), () => correctBid(id), { symbol: "pencil" })),
      ],
    };
  });
}

/** On a screen that is not the player's own: says that they pressed the button, and asks for their number. */
export function claimPress(player) {
  if (bidOf(player)) enterBid(player, bidOf(player).moves, { opening: true, late: true });
  else bidFor(player, true);
}

export function spokenBidButton() {
  return button(say("Enter a spoken bid"), () => askWho(say("Who bid before the buzzer?"), bidFor), {
    symbol: "plus",
  });
}

/** A bid of the round being played, also one that has been tried. */
export function correctBid(id) {
  openRoundSheet(() => {
    const bid = bidOf({ id });
    if (!bid) return null;
    const remove = () => sendInScene("bids/remove", { player: id });
    const removeButton = closingButton(say("Remove the bid"), remove, { look: "bad", symbol: "bin" });
    return bidCorrection(screen.state.round, bid, nameOf(id), !bid.tried && row(removeButton));
  });
}

export function correctEarlierBid(round, bid, name) {
  openSheet(() => bidCorrection(round, bid, name));
}

function bidCorrection(round, { player, moves: chosen }, name, more) {
  const correct = (moves) =>
    moves !== chosen && send("bids/correct", { player, moves, table: true, of_round: round });
  return {
    title: say("Correct the bid of {name}", { name }),
    body: [numberPad({ name: `correction ${player}`, chosen, pick: closing(correct) }), more],
  };
}
