// Past games, and figures for each player.

import { every, fetched } from "../core/api.js";
import { button, link, row, table } from "../core/controls.js";
import { h } from "../core/dom.js";
import { icon } from "../core/icons.js";
import { redraw, screen } from "../core/store.js";
import { language, listed, say, sayCount } from "../core/words.js";
import { deleteHistory } from "../sheets/host.js";
import { describeHandicap } from "../sheets/players.js";
import { gameRecord, roundList } from "../sheets/round.js";
import { backLink, topBar } from "./frame.js";

const GAMES_A_PAGE = 30;
const RECHECK_SECONDS = 5;
const DATE = new Intl.DateTimeFormat(language, { day: "numeric", month: "long", year: "numeric" });

const opened = new Set();
let shownGames = GAMES_A_PAGE;

export function historyPage() {
  // Another screen may delete games, which the state does not show.
  const history = fetched("history", `${screen.state.step} ${every(RECHECK_SECONDS)}`);
  return [
    topBar(say("History"), backLink()),
    h(
      "main.stack.narrow",
      h("h1.spoken", say("History")),
      history && (history.games.length ? contents(history) : nothing()),
    ),
  ];
}

function nothing() {
  return h("p.card", say("No round has been played yet. Your games will appear here."));
}

function contents({ games, players }) {
  function showMore() {
    shownGames += GAMES_A_PAGE;
    redraw();
  }
  return [
    players.length > 0 && figures(players),
    games.slice(0, shownGames).map(gameCard),
    games.length > shownGames && button(say("Older games"), showMore),
    row(
      link(say("Export as JSON"), `/api/history/export.json?language=${language}`, "download", {
        download: "",
      }),
      link(say("Export as CSV"), "/api/history/export.csv", "download", { download: "" }),
      button(say("Delete the history"), deleteHistory, { symbol: "bin" }),
    ),
  ];
}

function figures(players) {
  const columns = [
    [say("Player"), (player) => player.name],
    [say("Games"), (player) => player.games],
    [say("Wins"), (player) => player.wins],
    [say("Chips"), (player) => player.chips],
    [say("First to bid"), (player) => player.first_bids],
    [say("Good tries"), (player) => `${player.successes} / ${player.tries}`],
    [say("Shortest ways"), (player) => player.shortest],
    [say("Suggested handicap"), (player) => describeHandicap(player.suggested)],
  ];
  const titles = columns.map(([title]) => title);
  const rows = players.map((player) => columns.map(([, figure]) => figure(player)));
  return h("div.card.figures", table(titles, rows, { "aria-label": say("Players") }));
}

function gameCard({ game, started, players, winners, round_count }) {
  function ontoggle({ target }) {
    if (target.open) opened.add(game);
    else opened.delete(game);
    redraw();
  }
  const names = players.filter((player) => winners.includes(player.id)).map((player) => player.name);
  const facts = [
    started && DATE.format(new Date(started)),
    sayCount("{count} round", "{count} rounds", round_count),
    ...[...players]
      .sort((one, other) => other.chips - one.chips)
      .map((player) => `${player.name}\u00a0${player.chips}`),
  ];
  return h(
    "details.card.past-game",
    { key: game, ontoggle },
    h(
      "summary",
      h(
        "span.who",
        h(
          "span.name",
          say("Game {number}", { number: game }),
          names.length > 0 && [icon("cup"), listed(names)],
        ),
        " ",
        h("small", facts.filter(Boolean).join(" · ")),
      ),
    ),
    opened.has(game) && roundList(gameRecord(game)),
  );
}
