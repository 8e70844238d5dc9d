// One player's view. What must be tapped now comes straight after the headline, and the rest scrolls.

import { h } from "../core/dom.js";
import { me, screen } from "../core/store.js";
import { biddingButtons } from "../game/bidding_panel.js";
import { hintCard } from "../game/hints.js";
import { joinCard } from "../game/joining.js";
import { liveBoard } from "../game/live_board.js";
import { noticeCards, simulationCard } from "../game/notices.js";
import { panel } from "../game/panel.js";
import { bidList, scores } from "../game/players.js";
import { stage } from "../game/stage.js";
import { isTapping } from "../game/tapped_moves.js";
import { tryExtras } from "../game/try_panel.js";
import { isBiddingOpen } from "../parts/bids.js";
import { gameTools, lastStep, roundTitle, topBar } from "./frame.js";

export function phonePage() {
  const { state } = screen;
  const { urgentCard, isAboutNow, rest } = noticeCards();
  const isTapped = isTapping(state);
  return [
    topBar(roundTitle(), gameTools()),
    h(
      "main.game",
      { class: isTapped && "tapping", "data-answers": state.scene },
      h(
        "div.side",
        !me() && joinCard(),
        stage(),
        // Nothing comes and goes above the numbers, or they would move under a finger.
        isBiddingOpen() || !isAboutNow ? [panel(), urgentCard] : [urgentCard, panel()],
        isBiddingOpen() && [bidList(), biddingButtons(), hintCard()],
        h("div.stack.told", isTapped && tryExtras(), rest, isBiddingOpen() && simulationCard()),
        h("div.stack.below-board", !isBiddingOpen() && [bidList(), simulationCard()], scores()),
      ),
      liveBoard(),
    ),
    lastStep(),
  ];
}
