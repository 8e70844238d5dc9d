// The owner's page, behind the host PIN: the camera, the language, the sound, the card, and the checks.

import { forgetFetched, send } from "../core/api.js";
import { button, choice, link, numberSelect, PIN_FIELD, row, textForm, toggle } from "../core/controls.js";
import { h } from "../core/dom.js";
import { redraw, toast } from "../core/store.js";
import { LANGUAGES, say } from "../core/words.js";
import { backLink, topBar } from "../pages/frame.js";
import { invitation } from "../parts/invitation.js";
import { closeSheet, closingButton, openSheet } from "../sheets/sheet.js";
import { checkList } from "./checks.js";

// Kept only while the page is open.
let pin = null;
let overview = null;
let checks = null;

export function ownerPage() {
  return [topBar(say("Owner's page"), backLink()), overview ? unlocked(overview) : locked(invitation())];
}

function locked(invited) {
  if (!invited) return null;
  const submit = (typed, field) => {
    field.value = "";
    unlock(typed);
  };
  let content = h(
    "p",
    say("No host PIN is set. Set one in the referee's own browser, or with “referee setup”."),
  );
  if (invited.has_pin) content = textForm(say("Host PIN"), say("Open"), submit, PIN_FIELD);
  else if (invited.is_own_browser) {
    content = [
      h("p", say("Choose a host PIN. It guards this page, shutting down, and the history.")),
      newPinForm(),
    ];
  }
  return h("main.card.stack.narrow", h("h1", say("Owner's page")), content);
}

async function unlock(typed) {
  const answer = await send("owner", { pin: typed });
  if (!answer) return;
  [pin, overview] = [typed, answer];
  redraw();
  runChecks();
}

async function runChecks() {
  checks = null;
  redraw();
  checks = (await send("owner/checks", { pin }))?.checks ?? [];
  redraw();
}

async function change(settings) {
  if (await send("owner/settings", { pin, settings })) await unlock(pin);
  redraw();
}

function newPinForm() {
  async function onsubmit(event) {
    event.preventDefault();
    const { first, again } = event.target.elements;
    if (first.value !== again.value) return toast(say("Those two PINs are not the same."));
    if (!(await send("owner/pin", { pin, new_pin: first.value }))) return;
    closeSheet();
    forgetFetched();
    unlock(first.value);
  }
  const field = (label, name) =>
    h(
      "label.field.wide",
      h("span", label),
      h("input", { name, required: true, autocomplete: "new-password", ...PIN_FIELD }),
    );
  return h(
    "form.stack",
    { onsubmit },
    field(say("New PIN (4 to 12 digits)"), "first"),
    field(say("The same again"), "again"),
    h("button.primary", say("Set the PIN")),
  );
}

function unlocked({ settings, cameras, card }) {
  const section = (title, ...content) => h("section.card.stack", { key: title }, h("h2", title), content);
  const volumes = [
    ["normal", say("Normal")],
    ["quiet", say("Quiet")],
    ["off", say("Off")],
  ];
  return h(
    "main.columns",
    section(say("Checks"), checkList(checks), row(button(say("Check again"), runChecks, { symbol: "turn" }))),
    h(
      "div.stack",
      h("p", say("A change holds at once, and after a restart. It pauses a running hourglass.")),
      section(say("Camera"), cameraChoice(settings.camera, cameras)),
      section(
        say("Language and sound"),
        choice(say("Language of the voice and the card"), LANGUAGES, settings.language, (language) =>
          change({ language }),
        ),
        choice(say("Buzzer"), volumes, settings.volume, (volume) => change({ volume })),
        toggle(say("Speak through the referee's own speaker"), settings.speech, (speech) =>
          change({ speech }),
        ),
        row(button(say("Try the sound"), () => send("owner/sound", { pin }), { symbol: "sound" })),
      ),
      section(say("Recording"), recording(settings.record_megabytes)),
      section(
        say("Guests"),
        row(
          link(say("Card to print"), card, "code", { target: "_blank" }),
          button(say("New table code"), confirmNewCode),
          button(say("Change the PIN"), () =>
            openSheet(() => ({ title: say("Change the PIN"), body: newPinForm() })),
          ),
        ),
      ),
    ),
  );
}

function cameraChoice(chosen, attached) {
  const sources = new Map([
    ["auto", say("Automatic")],
    ...attached.map(({ source, name }) => [source, name]),
    ["phone", say("A phone")],
    ["simulated", say("Simulated table")],
    ["none", say("No camera")],
  ]);
  // A file or an address is only shown, the address without its password.
  const all = sources.has(chosen) ? [...sources] : [...sources, [chosen, chosen]];
  const address = { type: "url", placeholder: "rtsp://192.168.1.20/live", spellcheck: "false" };
  return [
    choice(say("Which camera"), all, chosen, (camera) => sources.has(camera) && change({ camera })),
    textForm(say("Or a network camera's address"), say("Use it"), (camera) => change({ camera }), address),
    row(link(say("Camera set-up"), "/setup", "camera")),
  ];
}

function recording(megabytes) {
  const describe = (size) => (size ? say("Up to {size} MB", { size }) : say("Never"));
  return [
    numberSelect(say("Record every showing"), [0, 500, 2000, 10000], megabytes, describe, (size) =>
      change({ record_megabytes: size }),
    ),
    h(
      "p",
      say(
        "Pictures of the board, without names or sound. They stay on the referee, and the oldest make room.",
      ),
    ),
  ];
}

function confirmNewCode() {
  async function renew() {
    if (await send("owner/code", { pin })) toast(say("The table has a new code. Print the card again."));
    forgetFetched();
  }
  openSheet(() => ({
    title: say("New table code"),
    body: [
      h("p", say("All other phones, and every card printed so far, are shut out.")),
      row(
        button(say("Cancel"), closeSheet),
        closingButton(say("Make a new code"), renew, { look: "primary" }),
      ),
    ],
  }));
}
