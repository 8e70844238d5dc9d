// One dialog at a time, over the page. Escape and the phone's back key close it.

import { iconButton } from "../core/controls.js";
import { h } from "../core/dom.js";
import { redraw, screen } from "../core/store.js";
import { say } from "../core/words.js";

let view = null;
let opener = null;
let opened = 0;
let focused = 0;

/** `content()` gives `{title, body}` at each redraw, or nothing once the sheet has lost its point. */
export function openSheet(content) {
  if (!view) opener = document.activeElement;
  if (!history.state?.sheet) history.pushState({ sheet: true }, "");
  view = content;
  opened++;
  redraw();
}

/** For a sheet that must not outlive the round. */
export function openRoundSheet(content) {
  const { round } = screen.state;
  openSheet(() => screen.state.round === round && content());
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

export function sheet() {
  const content = view?.();
  if (!content) view = null;
  const onclick = (event) => event.target === event.currentTarget && closeSheet();
  return (
    content &&
    h(
      "div.backdrop",
      { onclick },
      h(
        "div.sheet",
        { key: opened, role: "dialog", "aria-modal": true, "aria-labelledby": "sheet-title", tabindex: -1 },
        h(
          "div.sheet-head",
          h("h2", { id: "sheet-title" }, content.title),
          iconButton(say("Close"), "close", closeSheet),
        ),
        h("div.stack", content.body),
      ),
    )
  );
}

/** Call after drawing: the focus goes into a new sheet, and back to where it came from. */
export function followFocus() {
  if (view && focused !== opened) {
    focused = opened;
    (document.querySelector(".sheet [autofocus]") ?? document.querySelector(".sheet")).focus();
  } else if (!view && opener) {
    opener.focus({ preventScroll: true });
    opener = null;
  }
}

window.addEventListener("popstate", closeSheet);
window.addEventListener("keydown", (event) => event.key === "Escape" && closeSheet());
