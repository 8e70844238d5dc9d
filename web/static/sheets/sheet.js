// One dialog at a time over the page, and over that a confirmation. Escape and the phone's back key close them.

import { button, iconButton, row } from "../core/controls.js";
import { h } from "../core/dom.js";
import { redraw, screen } from "../core/store.js";
import { say } from "../core/words.js";

let view = null;
let opener = null;
let opened = 0;
let focused = null;
let isGoingBack = false;

/**
 * `content()` gives `{title, body}` at each redraw, or nothing once the sheet has lost its point. With
 * `holdsWork: true` in it, a tap outside leaves the sheet open.
 */
export function openSheet(content) {
  view = content;
  opened++;
  redraw();
}

/** For a sheet that closes when `subject(state)` changes, as when another phone has answered the same thing. */
export function openSheetWhile(subject, content) {
  const first = subject(screen.state);
  openSheet(() => subject(screen.state) === first && content());
}

export function openRoundSheet(content) {
  openSheetWhile(({ game, round }) => `${game} ${round}`, content);
}

export function closeSheet() {
  view = null;
  redraw();
}

export function closing(action) {
  return (...given) => {
    closeSheet();
    action(...given);
  };
}

export const closingButton = (label, action, props) => button(label, closing(action), props);

/** The open dialogs, the lowest first. */
export function dialogs() {
  const content = view?.();
  if (!content) view = null;
  const { confirmation } = screen;
  return [
    content && dialog(`sheet-${opened}`, content, closeSheet, Boolean(confirmation)),
    confirmation && dialog("confirmation", confirmationContent(confirmation), closeTopmost, false),
  ].filter(Boolean);
}

function confirmationContent({ message, answer }) {
  return {
    title: say("Are you sure?"),
    body: [
      h("p", message),
      row(
        button(say("Cancel"), () => answer(false)),
        button(say("Go ahead"), () => answer(true), { look: "bad" }),
      ),
    ],
  };
}

function dialog(id, { title, body, holdsWork }, close, isCovered) {
  const onclick = (event) => event.target === event.currentTarget && !holdsWork && close();
  return h(
    "div.backdrop",
    { key: id, onclick, inert: isCovered, "aria-hidden": isCovered || null },
    h(
      "div.sheet",
      { role: "dialog", "aria-modal": true, "aria-labelledby": id, tabindex: -1 },
      h("div.sheet-head", h("h2", { id }, title), iconButton(say("Close"), "close", close)),
      h("div.stack", body),
    ),
  );
}

function closeTopmost() {
  if (screen.confirmation) screen.confirmation.answer(false);
  else closeSheet();
}

/** Call before drawing, while the focus is still where the player left it. */
export function rememberFocus() {
  if (!focused) opener = document.activeElement;
}

/** Call after drawing. */
export function settleSheet() {
  const topmost = [...document.querySelectorAll(".sheet")].pop() ?? null;
  if (topmost !== focused) {
    focused = topmost;
    (topmost?.querySelector("[autofocus]") ?? topmost ?? opener)?.focus({ preventScroll: true });
  }
  // The browser's history has an entry of ours exactly while a dialog is open, for the back key to take.
  if (isGoingBack || Boolean(topmost) === Boolean(history.state?.sheet)) return;
  isGoingBack = !topmost;
  if (topmost) history.pushState({ sheet: true }, "");
  else history.back();
}

window.addEventListener("popstate", () => {
  if (!isGoingBack) closeTopmost();
  isGoingBack = false;
  redraw();
});
window.addEventListener("keydown", (event) => event.key === "Escape" && closeTopmost());
