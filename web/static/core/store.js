// All that the views draw from: the table's state, and what belongs to this screen alone.

import { loadStored, saveStored } from "./storage.js";

const PREFERENCES_KEY = "preferences-1";
const TOAST_MS = 6000;

export const prefersDark = matchMedia("(prefers-color-scheme: dark)");
export const page = document.documentElement.dataset.page;

export const screen = {
  state: null,
  receivedAt: 0,
  online: true,
  isShutDown: false,
  toast: null,
  confirmation: null,
};

/** `sound` is null until this screen has been asked. */
export const preferences = {
  player: null,
  key: null,
  name: "",
  theme: "auto",
  turn: 0,
  sound: null,
  ...loadStored(PREFERENCES_KEY),
};

export function prefer(changes) {
  Object.assign(preferences, changes);
  saveStored(PREFERENCES_KEY, { ...loadStored(PREFERENCES_KEY), ...changes });
  applyTheme();
  redraw();
}

export function applyTheme() {
  const automatic = prefersDark.matches ? "dark" : "light";
  document.documentElement.dataset.theme = preferences.theme === "auto" ? automatic : preferences.theme;
}

let draw = () => {};
let isDue = false;

export function drawWith(view) {
  draw = view;
  redraw();
}

export function redraw() {
  if (isDue) return;
  isDue = true;
  queueMicrotask(() => {
    isDue = false;
    draw();
  });
}

let wakeAt = Infinity;
let waker;

/** For a view that changes with time alone. An idle page does not redraw. */
export function redrawIn(milliseconds) {
  if (performance.now() + milliseconds >= wakeAt) return;
  wakeAt = performance.now() + milliseconds;
  clearTimeout(waker);
  waker = setTimeout(() => {
    wakeAt = Infinity;
    redraw();
  }, milliseconds);
}

/** How far the game's clock has run since the state came. */
export function secondsSinceState() {
  return screen.state.paused ? 0 : (performance.now() - screen.receivedAt) / 1000;
}

/** What is left now of a time that came with the state. Redraws as each whole second passes. */
export function countdown(seconds) {
  const left = Math.max(0, seconds - secondsSinceState());
  if (left > 0 && !screen.state.paused) redrawIn((left % 1) * 1000 + 5);
  return left;
}

const MOST_AT_ONCE = 3; // A screen that was away does not catch up on all that it missed.

/** The sounds or sentences of a state that the one before did not have. The first state has none. */
export function newItems(items, earlier = items) {
  return items.filter(({ id }) => !earlier.some((old) => old.id === id)).slice(-MOST_AT_ONCE);
}

let toastTimer;

export function toast(text) {
  screen.toast = text;
  clearTimeout(toastTimer);
  if (text) toastTimer = setTimeout(() => toast(null), TOAST_MS);
  redraw();
}

/** Asks over whatever is on the screen. Resolves to whether the player goes ahead. */
export function askToConfirm(message) {
  screen.confirmation?.answer(false);
  return new Promise((resolve) => {
    function answer(goesAhead) {
      screen.confirmation = null;
      redraw();
      resolve(goesAhead);
    }
    screen.confirmation = { message, answer };
    redraw();
  });
}

export const playerWith = (id) => screen.state.players.find((player) => player.id === id);
export const nameOf = (id) => playerWith(id)?.name ?? "?";
/** The notices that are not also among the state's `questions`. */
export const plainNotices = () => screen.state.notices.filter((notice) => !notice.question);
export const isOffered = (action) => plainNotices().some((notice) => notice.actions.includes(action));
export const presentPlayers = () => screen.state.players.filter((player) => player.present);

/** The player whose phone this is. The shared screen is nobody's. */
export function me() {
  const player = page !== "table" && screen.state && playerWith(preferences.player);
  if (!player?.present) return undefined;
  // Another table gives out the same ids. A phone that has stored no key yet goes by the name.
  const isSame = preferences.key ? player.key === preferences.key : player.name === preferences.name.trim();
  return isSame ? player : undefined;
}

export function playAs({ id, key, name }) {
  prefer({ player: id, key, name });
}
