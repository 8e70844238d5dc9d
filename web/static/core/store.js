// All that the views draw from: the table's state, and what belongs to this screen alone.

export const page = document.documentElement.dataset.page;

export const screen = {
  state: null,
  receivedAt: 0,
  online: true,
  toast: null,
};

export const preferences = { player: null, name: "", theme: "auto", turn: 0, sound: false, ...stored() };

function stored() {
  try {
    return JSON.parse(localStorage.getItem("preferences-1"));
  } catch {
    return {};
  }
}

export function prefer(changes) {
  Object.assign(preferences, changes);
  try {
    localStorage.setItem("preferences-1", JSON.stringify({ ...stored(), ...changes }));
  } catch {
    // With storage switched off, they last until the page is closed.
  }
  redraw();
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

/** What is left now of a time that came with the state. Redraws as each whole second passes. */
export function countdown(seconds) {
  if (screen.state.paused) return seconds;
  const left = Math.max(0, seconds - (performance.now() - screen.receivedAt) / 1000);
  if (left > 0) redrawIn((left % 1) * 1000 + 5);
  return left;
}

let toastTimer;

export function toast(text) {
  screen.toast = text;
  clearTimeout(toastTimer);
  if (text) toastTimer = setTimeout(() => toast(null), 6000);
  redraw();
}

export const playerWith = (id) => screen.state.players.find((player) => player.id === id);
export const nameOf = (id) => playerWith(id)?.name ?? "?";
export const isOffered = (action) => screen.state.notices.some((notice) => notice.actions.includes(action));
export const presentPlayers = () => screen.state.players.filter((player) => player.present);

/** The player whose phone this is. The shared screen is nobody's. */
export function me() {
  const player = page !== "table" && screen.state && playerWith(preferences.player);
  return player?.present ? player : undefined;
}
