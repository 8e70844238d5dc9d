// The keys for a move: a row of robots, and a row of arrows.

import { DIRECTIONS, turnedDirection } from "../art/geometry.js";
import { robotPicture } from "../art/pieces.js";
import { iconButton } from "../core/controls.js";
import { h } from "../core/dom.js";
import { directionName } from "../core/names.js";
import { preferences } from "../core/store.js";

export function robotKeys(colors, chosen, choose) {
  const key = (color) =>
    h(
      "button.round",
      { key: color, type: "button", "aria-pressed": color === chosen, onclick: () => choose(color) },
      robotPicture(color),
    );
  return h("div.keys", colors.map(key));
}

/** The arrows are those of the board as this screen shows it. `push` gets the table's direction. */
export function arrowKeys(push) {
  const key = (shown) =>
    iconButton(directionName(shown), shown, () => push(turnedDirection(shown, -preferences.turn)));
  return h("div.keys", DIRECTIONS.map(key));
}
