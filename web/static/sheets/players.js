// Adding, choosing and changing players.

import { fetched, send, sendInScene } from "../core/api.js";
import {
  button,
  choice,
  NAME_FIELD,
  nameButton,
  notice,
  numberSelect,
  range,
  row,
  textForm,
} from "../core/controls.js";
import { h } from "../core/dom.js";
import { countMoves, countSeconds, roundName } from "../core/names.js";
import { me, page, playAs, playerWith, presentPlayers, redraw, screen } from "../core/store.js";
import { say } from "../core/words.js";
import { closeSheet, closing, closingButton, openSheet, openSheetWhile } from "./sheet.js";

function nameButtons(choose, players = presentPlayers()) {
  const pick = closing(choose);
  const key = (player) => nameButton(player, () => pick(player), { class: "big" });
  return h("div.names", players.map(key));
}

export function askWho(title, choose, players) {
  openSheet(() => ({ title, body: nameButtons(choose, players) }));
}

/** The next chip may be up before anyone thinks of the last, so a round that nobody has played is never preselected. */
export function askWinner(round) {
  const { state } = screen;
  const isOpenRound = round === state.round && state.round_seconds !== null;
  const isUnplayed = isOpenRound && state.phase === "thinking" && !state.tries.length;
  const rounds = isOpenRound ? [state.last_round, state].filter((played) => played) : [];
  const lastPlayed =
    state.last_round?.ending === "skipped" && !state.last_round.bids.length ? null : state.last_round;
  let chosen = isUnplayed ? lastPlayed?.round : round;
  function choose(other) {
    chosen = other;
    redraw();
  }
  const award = (player) => sendInScene("round/award", { of_round: chosen, player: player?.id });
  const option = (played) => [played.round, roundName(played)];
  const scores = ({ game, players }) =>
    JSON.stringify([game, players.flatMap((player) => player.won.map((won) => [player.id, won.round]))]);
  openSheetWhile(scores, () => ({
    title: say("Who won the chip?"),
    body: [
      (isUnplayed || rounds.length > 1) && choice(say("The chip"), rounds.map(option), chosen, choose),
      isUnplayed && chosen === round && h("p", say("Nobody has bid in this round yet.")),
      isUnplayed && !chosen && h("p", say("Tap the round that was won.")),
      chosen && [
        nameButtons(award),
        row(closingButton(say("Nobody: shuffle it back"), () => award(null), { symbol: "shuffle" })),
      ],
    ],
  }));
}

export function addPlayers() {
  async function add(name, field) {
    if ((await send("players", { name })) && field.value === name) field.value = "";
  }
  openSheet(() => ({
    title: say("Players"),
    body: [
      textForm(say("Name of a new player"), say("Add"), add, { ...NAME_FIELD, autofocus: true }),
      h(
        "div.tiles",
        presentPlayers().map(({ id, name }) => button(name, () => editPlayer(id), { symbol: "pencil" })),
      ),
    ],
  }));
}

export function editPlayer(id) {
  const leave = () => send("players/leave", { player: id });
  async function rename(name) {
    if (await send("players/rename", { player: id, name })) closeSheet();
  }
  openSheet(() => {
    const player = playerWith(id);
    return (
      player?.present && {
        title: player.name,
        body: [
          textForm(say("Name"), say("Rename"), rename, { ...NAME_FIELD, value: player.name }),
          screen.state.settings.handicaps && handicap(player),
          numberSelect(
            say("Own button at seat"),
            range(0, 20),
            player.seat ?? 0,
            (seat) => seat || say("None"),
            (seat) => send("players/seat", { player: id, seat: seat || null }),
          ),
          row(
            page !== "table" && player !== me() && closingButton(say("This is me"), () => playAs(player)),
            closingButton(say("Leave the game"), leave, { look: "bad" }),
          ),
        ],
      }
    );
  });
}

function handicap({ id, name, delay, extra_moves }) {
  const set = (changes) => send("players/handicap", { player: id, delay, extra_moves, ...changes });
  const orNone = (describe) => (count) => (count ? describe(count) : say("None"));
  const figures = fetched("history", screen.state.round)?.players;
  const suggested = figures?.find((past) => past.name.toLowerCase() === name.toLowerCase())?.suggested;
  const differs = suggested && (suggested.delay !== delay || suggested.extra_moves !== extra_moves);
  return [
    h("h3", say("Handicap")),
    numberSelect(
      say("Wait before bidding"),
      [0, 5, 10, 15, 20, 30, 45, 60, 90, 120],
      delay,
      orNone(countSeconds),
      (value) => set({ delay: value }),
    ),
    numberSelect(say("Added to the bid's rank"), range(0, 10), extra_moves, orNone(countMoves), (value) =>
      set({ extra_moves: value }),
    ),
    differs &&
      notice(say("Past games suggest: {handicap}", { handicap: describeHandicap(suggested) }), [
        button(say("Use that"), () => set(suggested), { look: "primary" }),
      ]),
  ];
}

export function describeHandicap({ delay, extra_moves }) {
  const parts = [
    delay && say("waits {count} s", { count: delay }),
    extra_moves && say("rank +{count}", { count: extra_moves }),
  ];
  return parts.filter(Boolean).join(" · ") || say("None");
}
