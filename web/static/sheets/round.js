// A round that was played: its bids, tries and replays. Those of the present game can still be overruled.

import { chipPicture } from "../art/pieces.js";
import { fetched } from "../core/api.js";
import { button, link, row, table } from "../core/controls.js";
import { h } from "../core/dom.js";
import { endingWords, roundName } from "../core/names.js";
import { screen } from "../core/store.js";
import { say } from "../core/words.js";
import { overruleButton } from "../parts/buttons.js";
import { comparison } from "../parts/comparison.js";
import { hasReplay, moveList, replay } from "../parts/moves.js";
import { correctEarlierBid } from "./bid.js";
import { correctEarlierChip } from "./chips.js";
import { askWinner } from "./players.js";
import { reportButton } from "./report.js";
import { closeSheet, openSheet } from "./sheet.js";

/** Undefined while it loads, and null if the game has been deleted. */
export function gameRecord(number) {
  const { game, revision } = screen.state;
  return fetched(`history/${number}`, number === game ? revision : `before ${game}`);
}

const namesIn = (record) => (id) => record.players.find((player) => player.id === id)?.name ?? "?";

/** What the table can do about a try that has its verdict. */
export function verdictButtons(played, attempt, ...more) {
  const tried = played.tries[attempt];
  return [
    hasReplay(tried) && button(say("Replay"), () => showReplay(played, attempt), { symbol: "play" }),
    overruleButton(played, attempt),
    more,
    reportButton(tried),
  ];
}

function showReplay(played, attempt) {
  const tried = played.tries[attempt];
  openSheet(() => ({
    title: say("Replay"),
    body: [
      tryDetails(played, tried),
      h("div", { onclick: closeSheet }, row(overruleButton(played, attempt))),
      row(reportButton(tried), exportLink(tried)),
    ],
  }));
}

function tryDetails(played, tried) {
  return [h("p.verdict", { class: tried.verdict }, tried.message), replay(played, tried), moveList(tried)];
}

function exportLink({ replay: id }) {
  return (
    id &&
    link(say("Save this try"), `/api/replays/${encodeURIComponent(id)}/export`, "download", { download: "" })
  );
}

export function showRounds() {
  openSheet(() => ({ title: say("Rounds of this game"), body: roundList(gameRecord(screen.state.game)) }));
}

export function roundList(record) {
  const line = (played) =>
    h(
      "li",
      { key: played.round },
      h(
        "button.round-line",
        { type: "button", onclick: () => showRound(record.game, played.round) },
        chipPicture(played.chip),
        h(
          "span.who",
          h("span.name", `${played.round_number}. `, endingWords(played, namesIn(record))),
          " ",
          h(
            "small",
            played.bids.map((bid) => `${namesIn(record)(bid.player)}\u00a0${bid.moves}`).join(" · "),
          ),
        ),
      ),
    );
  if (record === null) return h("p", say("This game has been deleted."));
  return record && h("ol.stack", record.rounds.map(line));
}

function showRound(game, round) {
  openSheet(() => {
    const record = gameRecord(game);
    const played = record?.rounds.find((other) => other.round === round);
    return (
      played && {
        title: roundName(played),
        body: roundDetails(played, namesIn(record), game === screen.state.game),
      }
    );
  });
}

function roundDetails(played, name, isPresent) {
  const correctable = (bid) =>
    button(String(bid.moves), () => correctEarlierBid(played.round, bid, name(bid.player)), {
      symbol: "pencil",
      "aria-label": `${bid.moves}, ${say("Correct the bid of {name}", { name: name(bid.player) })}`,
    });
  const bidRow = (bid) => [
    name(bid.player),
    isPresent ? correctable(bid) : bid.moves,
    bid.late ? say("entered late") : say("{count} s", { count: Math.round(bid.seconds) }),
  ];
  return [
    h("p.prompt", endingWords(played, name)),
    played.bids.length > 0 && table([say("Player"), say("Bid"), say("Time")], played.bids.map(bidRow)),
    played.tries.map((tried, attempt) => [
      h("h3", tried.player ? say("Try of {name}", { name: name(tried.player) }) : say("Try")),
      tryDetails(played, tried),
      row(isPresent && overruleButton(played, attempt), reportButton(tried), exportLink(tried)),
    ]),
    comparison(played),
    isPresent &&
      row(
        button(say("Give the chip to someone else"), () => askWinner(played.round), { symbol: "cup" }),
        button(say("Correct the chip"), () => correctEarlierChip(played), { symbol: "chip" }),
      ),
  ];
}
