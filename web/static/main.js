// Starts a page: draws it from the state, and connects it to the referee.
//
// The scripts are in layers, each of which imports only those before it: core/ (state, requests, drawing),
// art/ (the board and its pieces), parts/ (pieces of a screen), sheets/ (dialogs), game/ (the game screen), and
// the pages: pages/, camera/ and owner/.

import { cameraPage } from "./camera/page.js";
import { connect, onState } from "./core/connection.js";
import { patch, shrinkToFit } from "./core/dom.js";
import { keepAwake } from "./core/keep_awake.js";
import { playNewCues, unlockSound, wakeSound } from "./core/sounds.js";
import { speakNewSentences } from "./core/speech.js";
import { drawWith, page, redraw } from "./core/store.js";
import { guardChanges, watchTaps } from "./core/taps.js";
import { ownerPage } from "./owner/page.js";
import { frame, isOwnChange, scrollToNews } from "./pages/frame.js";
import { historyPage } from "./pages/history.js";
import { phonePage } from "./pages/phone.js";
import { setupPage } from "./pages/setup.js";
import { tablePage } from "./pages/table.js";
import { sendQueuedBids } from "./parts/bid_queue.js";
import { rememberFocus, settleSheet } from "./sheets/sheet.js";

const PAGES = {
  phone: phonePage,
  table: tablePage,
  setup: setupPage,
  history: historyPage,
  camera: cameraPage,
  owner: ownerPage,
};

function draw() {
  rememberFocus();
  patch(document.getElementById("app"), frame(PAGES[page]));
  shrinkToFit(document.querySelector(".headline"));
  scrollToNews();
  settleSheet();
}

drawWith(() => guardChanges(draw, isOwnChange()));
window.addEventListener("resize", redraw);
window.addEventListener("click", unlockSound, true);
window.addEventListener("keydown", unlockSound, true);
watchTaps();
onState(playNewCues);
onState(speakNewSentences);
if (page === "phone" || page === "table") {
  keepAwake();
  onState(sendQueuedBids);
}
wakeSound();
connect();
