// All that a normal round does not need.

import { sendInScene } from "../core/api.js";
import { button, choice, link, row, toggle } from "../core/controls.js";
import { h } from "../core/dom.js";
import { switchSound } from "../core/sounds.js";
import { localVoice } from "../core/speech.js";
import { me, page, prefer, preferences, screen } from "../core/store.js";
import { LANGUAGES, language, say } from "../core/words.js";
import { invitationCard } from "../parts/invitation.js";
import { shutDown } from "./host.js";
import { addPlayers, editPlayer } from "./players.js";
import { showSettings } from "./settings.js";
import { closeSheet, closing, closingButton, openSheet, openSheetWhile } from "./sheet.js";

export function showMenu() {
  openSheet(() => ({ title: say("Menu"), body: [game(screen.state), thisScreen(), places()] }));
}

export function showInvitation() {
  openSheet(() => ({ title: say("Invite"), body: invitationCard() }));
}

function game({ paused, phase, round_number }) {
  const isOn = round_number > 0 && phase !== "finished";
  const pause = closing(() => sendInScene("pause", { paused: !paused }));
  return h(
    "div.tiles",
    isOn && button(paused ? say("Play on") : say("Pause"), pause, { symbol: paused ? "play" : "pause" }),
    button(say("Invite"), showInvitation, { symbol: "code" }),
    button(say("Players"), addPlayers, { symbol: "people" }),
    me() && button(say("Rename or leave"), () => editPlayer(me().id), { symbol: "pencil" }),
    button(say("Rules and settings"), showSettings, { symbol: "sliders" }),
    isOn && closingButton(say("End the game"), () => sendInScene("game/end"), { symbol: "flag" }),
    button(say("New game"), chooseNewGame, { symbol: "turn" }),
  );
}

function chooseNewGame() {
  const begin = (keep_players) => closing(() => sendInScene("game/new", { keep_players }));
  openSheetWhile(
    ({ game: number }) => number,
    () => ({
      title: say("New game"),
      body: [
        h("p", say("The scores start again from zero.")),
        row(
          button(say("Same players"), begin(true), { look: "primary" }),
          button(say("New players"), begin(false)),
        ),
      ],
    }),
  );
}

function chooseLanguage(code) {
  // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API needs HTTPS
  document.cookie = `language=${code}; path=/; max-age=31536000; samesite=lax`;
  // The menu has an entry in the browser's history, which goes first.
  window.addEventListener("popstate", () => location.replace(location.pathname));
  closeSheet();
}

function thisScreen() {
  const themes = [
    ["auto", say("Automatic")],
    ["light", say("Light")],
    ["dark", say("Dark")],
  ];
  return [
    h("h3", say("This screen")),
    choice(say("Language"), LANGUAGES, language, chooseLanguage),
    choice(say("Theme"), themes, preferences.theme, (theme) => prefer({ theme })),
    toggle(say("Sounds and speech"), Boolean(preferences.sound), switchSound),
    preferences.sound &&
      !localVoice() &&
      h("small", say("This device has no English voice of its own, so it only plays the sounds.")),
  ];
}

function places() {
  return h(
    "div.tiles",
    page !== "phone" && link(say("Player's view"), "/", "phone"),
    page !== "table" && link(say("Shared screen"), "/table", "screen"),
    page !== "history" && link(say("History"), "/history", "clock"),
    page !== "setup" && link(say("Camera set-up"), "/setup", "camera"),
    link(say("Use this phone as the camera"), "/camera", "phone"),
    link(say("Owner's page"), "/owner", "key"),
    button(say("Shut down"), shutDown, { symbol: "power" }),
  );
}
