// Requests to the referee. Bids have a queue of their own: parts/bid_queue.js.

import { fetchWithin, refresh } from "./connection.js";
import { askToConfirm, me, redraw, redrawIn, screen, toast } from "./store.js";
import { stateWhenTouched } from "./taps.js";
import { language, say } from "./words.js";

const ATTEMPTS = 3;
const RETRY_MS = 400;
const COMMAND_TIMEOUT_MS = 4000;
const PHOTO_TIMEOUT_MS = 90000;
const FILM_TIMEOUT_MS = 600000;
const MOST_FILM_BYTES = 150 * 2 ** 20; // web/limits.py
const LOAD_TIMEOUT_MS = 60000;
const RELOAD_MS = 2000;
// These refusals speak of fields and formats. They mean a fault of the page, which no player can mend.
const PROGRAMMERS_CODES = [
  "bad_request",
  "invalid_json",
  "invalid_value",
  "missing_field",
  "not_found",
  "not_json",
  "unknown_setting",
  "wrong_method",
];

const underWay = new Map();

export const newRequestId = () => crypto.getRandomValues(new Uint32Array(3)).join("-");
export const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** The routes of this screen's commands whose result is not yet on it. */
export const commandsUnderWay = () =>
  [...underWay.values()].filter((sent) => !sent.isAsking).map((sent) => sent.path);

/**
 * Resolves to the answer, or to null if nothing happened and the player has been told. Impatient taps join the
 * first. What would end a game or erase play is confirmed first, unless `ask_first` is given as false.
 */
export function send(path, fields = {}) {
  const key = JSON.stringify([path, fields]);
  if (!underWay.has(key)) {
    const sent = { path, isAsking: false };
    sent.answer = command(sent, { ask_first: true, ...fields }).finally(() => underWay.delete(key));
    underWay.set(key, sent);
  }
  return underWay.get(key).answer;
}

/** For a control that belongs to this moment of the round. If that has passed, the referee says who was first. */
export function sendInScene(path, fields = {}) {
  const { round, scene } = stateWhenTouched();
  return send(path, { round, scene, ...fields });
}

/** For a control that builds on the latest step, whoever took it. */
export function sendAtStep(path, fields = {}) {
  return send(path, { step: stateWhenTouched().step, ask_first: false, ...fields });
}

async function command(sent, fields) {
  const body = { by: me()?.id, request_id: newRequestId(), ...fields };
  const reply = await withRetries(() => postJson(sent.path, body, COMMAND_TIMEOUT_MS));
  if (reply?.answer.code !== "confirm") return answerOf(reply);
  sent.isAsking = true;
  const goesAhead = await askToConfirm(reply.answer.error);
  sent.isAsking = false;
  return goesAhead ? command(sent, { ...fields, ask_first: false }) : null;
}

export async function uploadPhoto(file) {
  const query = new URLSearchParams({ language, request_id: newRequestId(), ...(me() && { by: me().id }) });
  const options = { headers: { "X-Referee-Upload": "photo" }, body: file };
  return answerOf(await withRetries(() => post(`/api/position/photo?${query}`, options, PHOTO_TIMEOUT_MS)));
}

/** A film is too large to be sent again unasked. Its verdict arrives in the state, as any showing's does. */
export async function uploadFilm(file) {
  if (file.size > MOST_FILM_BYTES)
    return toast(say("That film is too large. Film only the try, at a lower quality."));
  toast(null);
  const query = new URLSearchParams({ language, round: screen.state.round });
  const options = { headers: { "X-Referee-Upload": "film" }, body: file };
  return answerOf(await post(`/api/films?${query}`, options, FILM_TIMEOUT_MS));
}

/** One attempt. Resolves to `{status, ok, answer}`, or to null if no answer came. */
export function postJson(path, body, milliseconds) {
  const options = { headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  return post(`/api/${path}?language=${language}`, options, milliseconds);
}

async function post(url, options, milliseconds) {
  try {
    const response = await fetchWithin(milliseconds, url, { method: "POST", ...options });
    return { status: response.status, ok: response.ok, answer: await response.json() };
  } catch {
    return null;
  }
}

/** The request's id makes it safe to send again. */
async function withRetries(attempt) {
  const { revision } = screen.state;
  toast(null);
  for (let made = 0; made < ATTEMPTS; made++) {
    const reply = await attempt();
    if (reply && screen.state.revision === revision) await refresh();
    if (reply) return reply;
    await sleep(RETRY_MS);
  }
  return null;
}

function answerOf(reply) {
  if (reply?.ok) return reply.answer;
  if (reply) showRefusal(reply.answer);
  else toast(say("The referee did not answer. Check the Wi-Fi, and look whether it counted."));
  return null;
}

export function showRefusal({ code, error }) {
  const isForProgrammers = PROGRAMMERS_CODES.includes(code);
  if (isForProgrammers) console.error(`The page sent a bad request: ${error}`);
  toast(isForProgrammers ? say("That did not work. Reload the page, and try again.") : error);
}

const cache = new Map();

/** For views: undefined at first, then the answer or null for a refusal. Loads again when `version` changes. */
export function fetched(path, version = "") {
  const entry = cache.get(path) ?? {};
  cache.set(path, entry);
  if (entry.version !== version && !entry.isLoading) {
    Object.assign(entry, { version, isLoading: true });
    load(path, entry);
  }
  return entry.data;
}

/** A `version` for what can change without the game's state. It changes every so many seconds. */
export function every(seconds) {
  const milliseconds = seconds * 1000;
  redrawIn(milliseconds - (performance.now() % milliseconds) + 5);
  return Math.floor(performance.now() / milliseconds);
}

async function load(path, entry) {
  try {
    const response = await fetchWithin(LOAD_TIMEOUT_MS, `/api/${path}?language=${language}`);
    if (response.status >= 500) throw new Error("The referee is busy, which is no refusal.");
    const answer = await response.json();
    entry.data = response.ok ? answer : null;
  } catch {
    await sleep(RELOAD_MS);
    entry.version = undefined;
  }
  entry.isLoading = false;
  redraw();
}

export function forgetFetched() {
  for (const entry of cache.values()) entry.version = undefined;
  redraw();
}
