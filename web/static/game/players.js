// The bids in their order, and the players with their chips.

import { chipPicture } from "../art/pieces.js";
import { button } from "../core/controls.js";
import { h } from "../core/dom.js";
import { icon } from "../core/icons.js";
import { countChips } from "../core/names.js";
import { me, nameOf, page, presentPlayers, screen } from "../core/store.js";
import { say, sayCount } from "../core/words.js";
import { isPressUnclaimed, takesBids, unconfirmedMoves } from "../parts/bids.js";
import { bidFor, claimPress, correctBid } from "../sheets/bid.js";
import { addPlayers, describeHandicap, editPlayer } from "../sheets/players.js";

const isCrowded = (items) => items.length > 4;
const bidLabel = (moves, name) => [h("b", moves), " ", h("span.name", name), " "];

export function bidList() {
  const { bids, current_try: tried, first_bidder } = screen.state;
  const leader = tried?.player ?? bids.find((bid) => !bid.tried)?.player;
  const item = (bid) =>
    h(
      "li",
      { key: bid.player },
      h(
        "button.bid",
        {
          type: "button",
          class: bid.tried ? "tried" : bid.player === leader && "leading",
          onclick: () => correctBid(bid.player),
        },
        bidLabel(bid.moves, nameOf(bid.player)),
        bid.player === first_bidder && [icon("hourglass"), h("span.spoken", say("first bidder"))],
        bid.late && h("small", say("entered late")),
        bid.tried && [" ", icon("close"), h("span.spoken", say("failed"))],
      ),
    );
  const sending = presentPlayers().filter(unconfirmedMoves).map(sendingBid);
  return h(
    "section.bids",
    {
      hidden: !bids.length && !sending.length && !(me() && screen.state.phase === "bidding"),
      "data-answers": screen.state.round,
    },
    h("h2.spoken", say("Bids")),
    h("ol", { class: isCrowded(bids) && "crowded" }, sending, bids.map(item)),
  );
}

function sendingBid(player) {
  const label = [bidLabel(unconfirmedMoves(player), player.name), h("small", say("sending…"))];
  return h("li", { key: `sending ${player.id}` }, h("span.button.bid.sending", label));
}

export function scores() {
  const { players, phase, chips_to_win: goal, chips_left: left } = screen.state;
  // Until the end each name keeps its place, so that it can be tapped without looking.
  const ordered = phase === "finished" ? [...players].sort((one, other) => other.chips - one.chips) : players;
  const race = goal
    ? say("First to {count}", { count: goal })
    : sayCount("{count} chip left", "{count} chips left", left);
  return h(
    "section.scores",
    { "data-answers": screen.state.game },
    h(
      "div.caption",
      h("h2", say("Scores")),
      h("span", race),
      button(say("Add a player"), addPlayers, { look: "plain", symbol: "plus" }),
    ),
    h(
      "ul",
      {
        class: `${isCrowded(players) ? "crowded" : ""} ${offersPress() ? "claiming" : ""}`,
        "data-count": players.length,
      },
      ordered.map(playerTile),
    ),
  );
}

const offersPress = () =>
  page === "table" && takesBids() && isPressUnclaimed() && !screen.state.settings.practice;

function playerTile(player) {
  const { state } = screen;
  const hasPressed = state.opening_wanted && state.pressed_by === player.id;
  const isActive = state.current_try?.player === player.id || state.winners.includes(player.id) || hasPressed;
  const mayBid = takesBids() && player.present;
  const onclick = () => (mayBid ? bidFor(player, hasPressed) : editPlayer(player.id));
  return h(
    "li",
    { key: player.id },
    h(
      "button.player",
      { type: "button", class: isActive && "active", disabled: !player.present, onclick },
      h(
        "span.who",
        h("span.name", player.name),
        " ",
        h(
          "span.won",
          { "aria-hidden": true },
          player.won.map((won) => chipPicture(won.chip)),
        ),
        h("small", remarks(player, state)),
      ),
      h("b.chips", { "aria-hidden": true }, player.chips),
      h("span.spoken", " ", countChips(player.chips)),
    ),
    mayBid &&
      offersPress() &&
      button(h("span", say("I pressed")), () => claimPress(player), {
        key: "claim",
        symbol: "hourglass",
        look: "claim",
        title: say("I pressed"),
        "aria-label": `${say("I pressed")}, ${player.name}`,
      }),
  );
}

function remarks(player, { settings, agreed }) {
  return [
    player === me() && say("you"),
    !player.present && say("has left"),
    settings.handicaps && (player.delay || player.extra_moves) && describeHandicap(player),
    agreed.includes(player.id) && say("ready"),
  ]
    .filter(Boolean)
    .join(" · ");
}
