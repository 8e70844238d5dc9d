// Asking things of the table.

import { fetchWithin, refresh } from "./connection.js";
import { me, redraw, screen, toast } from "./store.js";
import { language, say } from "./words.js";

const TRIES = 3;

const underWay = new Map();

function newId() {
  return crypto.getRandomValues(new Uint32Array(3)).join("-");
}

/** Resolves to the answer, or to null once the refusal is on the screen. Impatient taps join the first. */
export function send(path, fields = {}) {
  const asked = JSON.stringify([path, fields]);
  if (!underWay.has(asked)) {
    const body = JSON.stringify({ by: me()?.id, request_id: newId(), ...fields });
    const headers = { "Content-Type": "application/json" };
    const answer = post(`/api/${path}?language=${language}`, { headers, body }, 4000);
    underWay.set(
      asked,
      answer.finally(() => underWay.delete(asked)),
    );
  }
  return underWay.get(asked);
}

/** For what must not fall into the next round if it arrives late. */
export function sendInRound(path, fields = {}) {
  return send(path, { round: screen.state.round, ...fields });
}

export function uploadPhoto(file) {
  const query = new URLSearchParams({ language, request_id: newId(), ...(me() && { by: me().id }) });
  return post(
    `/api/position/photo?${query}`,
    { headers: { "X-Referee-Upload": "photo" }, body: file },
    90000,
  );
}

async function post(url, options, milliseconds) {
  const before = screen.state.revision;
  toast(null);
  for (let tried = 0; tried < TRIES; tried++) {
    try {
      const response = await fetchWithin(milliseconds, url, { method: "POST", ...options });
      const answer = await response.json();
      if (!response.ok) toast(answer.error);
      if (screen.state.revision === before) await refresh();
      return response.ok ? answer : null;
    } catch {
      // The request's id makes it safe to send again.
      await new Promise((resolve) => setTimeout(resolve, 400));
    }
  }
  toast(say("That did not reach the referee. Check the Wi-Fi and try again."));
  return null;
}

const cache = new Map();

/** For views: undefined at first, then the answer, and a newer one whenever `version` changes. */
export function fetched(path, version = "") {
  const entry = cache.get(path) ?? {};
  cache.set(path, entry);
  if (entry.version !== version && !entry.isLoading) {
    Object.assign(entry, { version, isLoading: true });
    load(path, entry);
  }
  return entry.data;
}

async function load(path, entry) {
  try {
    const response = await fetchWithin(60000, `/api/${path}?language=${language}`);
    const answer = await response.json();
    entry.data = response.ok ? answer : undefined;
  } catch {
    await new Promise((resolve) => setTimeout(resolve, 2000));
    entry.version = undefined;
  }
  entry.isLoading = false;
  redraw();
}

export function forgetFetched() {
  for (const entry of cache.values()) entry.version = undefined;
  redraw();
}
