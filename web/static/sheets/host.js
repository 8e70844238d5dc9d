// What needs the host's PIN.

import { forgetFetched, send } from "../core/api.js";
import { disconnect } from "../core/connection.js";
import { link, PIN_FIELD, row, textForm } from "../core/controls.js";
import { h } from "../core/dom.js";
import { toast } from "../core/store.js";
import { say } from "../core/words.js";
import { invitation } from "../parts/invitation.js";
import { closeSheet, openSheet } from "./sheet.js";

function askPin(title, explanation, path, done) {
  async function submit(pin, field) {
    field.value = "";
    if (!(await send(path, { pin }))) return;
    closeSheet();
    done();
  }
  openSheet(() => ({
    title,
    body:
      invitation()?.has_pin === false
        ? [h("p", say("No host PIN is set yet.")), row(link(say("Owner's page"), "/owner", "key"))]
        : [h("p", explanation), textForm(say("Host PIN"), title, submit, { ...PIN_FIELD, autofocus: true })],
  }));
}

export function shutDown() {
  const explanation = say("The game is kept, and goes on at the next start.");
  askPin(say("Shut down"), explanation, "shutdown", disconnect);
}

export function deleteHistory() {
  const explanation = say(
    "This deletes all finished games and their replays for good. A game under way stays.",
  );
  askPin(say("Delete the history"), explanation, "history/delete", () => {
    forgetFetched();
    toast(say("The history is deleted."));
  });
}
