// The card of things to do, which follows the phase.

import { send } from "../core/api.js";
import { button } from "../core/controls.js";
import { h } from "../core/dom.js";
import { redrawIn, screen, toast } from "../core/store.js";
import { say } from "../core/words.js";
import { biddingPanel } from "./bidding_panel.js";
import { resultPanel } from "./result_panel.js";
import { tryPanel } from "./try_panel.js";

const SETTLE_MS = 900;
const PANELS = {
  thinking: biddingPanel,
  bidding: biddingPanel,
  demonstrating: tryPanel,
  resetting: tryPanel,
};

let buzzedAt = -Infinity;

export function noteBuzzer(state, before) {
  if (before?.phase === "bidding" && PANELS[state.phase] === tryPanel) buzzedAt = performance.now();
}

/** A finger that was on its way to a number at the buzzer must not land on what takes the number's place. */
export function isSettling() {
  const left = buzzedAt + SETTLE_MS - performance.now();
  if (left > 0) redrawIn(left + 5);
  return left > 0;
}

export function explainDroppedTap() {
  if (isSettling()) toast(say("Time is up. A bid that was spoken in time can still be entered."));
}

export function panel() {
  const { paused, phase } = screen.state;
  const resume = button(say("Play on"), () => send("pause", { paused: false }), {
    look: "primary big",
    symbol: "play",
  });
  return h("div.panel.card.stack", paused ? resume : (PANELS[phase] ?? resultPanel)());
}
