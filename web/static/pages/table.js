// The screen that everyone shares. The names and what must be tapped now stay in sight, and the rest scrolls.

import { button, iconButton, notice } from "../core/controls.js";
import { h } from "../core/dom.js";
import { isAudible, switchSound } from "../core/sounds.js";
import { preferences, screen } from "../core/store.js";
import { say } from "../core/words.js";
import { biddingButtons, padOwner } from "../game/bidding_panel.js";
import { hintCard } from "../game/hints.js";
import { liveBoard } from "../game/live_board.js";
import { noticeCards, simulationCard } from "../game/notices.js";
import { panel } from "../game/panel.js";
import { bidList, scores } from "../game/players.js";
import { stage } from "../game/stage.js";
import { isTapping } from "../game/tapped_moves.js";
import { tryExtras } from "../game/try_panel.js";
import { isBiddingOpen } from "../parts/bids.js";
import { invitation, invitationCard } from "../parts/invitation.js";
import { showInvitation } from "../sheets/menu.js";
import { gameTools, lastStep, roundTitle, topBar } from "./frame.js";

export function tablePage() {
  const { state } = screen;
  const sound = Boolean(preferences.sound);
  const { urgentCard, isAboutNow, rest } = noticeCards();
  const isGathering =
    !state.last_round && ["setup", "thinking"].includes(state.phase) && invitation()?.urls.length > 0;
  const isTapped = isTapping(state);
  return [
    topBar(
      roundTitle(),
      iconButton(say("Invite"), "code", showInvitation),
      iconButton(say("Sounds and speech"), sound ? "sound" : "mute", () => switchSound(!sound), {
        key: "sound",
        "aria-pressed": sound,
      }),
      gameTools(),
    ),
    h(
      "main.game",
      {
        class: isTapped ? "tapping" : isBiddingOpen() && !padOwner() && "taking-bids",
        "data-answers": state.scene,
      },
      h(
        "div.side",
        stage(),
        h(
          "div.stack.middle",
          isBiddingOpen() ? [bidList(), hintCard(), rest] : [rest, bidList()],
          isTapped && tryExtras(),
          simulationCard(),
          soundOffer(),
          isGathering && invitationCard(),
        ),
        h(
          "div.actions",
          isBiddingOpen() || !isAboutNow
            ? [panel(), isBiddingOpen() && biddingButtons(), urgentCard]
            : [urgentCard, panel()],
        ),
        scores(),
      ),
      liveBoard(),
    ),
    lastStep(),
  ];
}

/** Asked once. After a reload a browser stays silent until the page is touched, so it then asks for a touch. */
function soundOffer() {
  const props = { key: "sound", look: "quiet sound", "data-answers": "sound" };
  if (preferences.sound) return !isAudible() && notice(say("Tap anywhere to hear the referee."), [], props);
  const answers = [
    button(say("Sound on"), () => switchSound(true), { look: "primary", symbol: "sound" }),
    button(say("Stay silent"), () => switchSound(false)),
  ];
  return (
    preferences.sound === null && notice(say("Shall this screen sound the buzzer and speak?"), answers, props)
  );
}
