// Choosing a point on a drawn board: by finger, or with the arrow keys and Enter. Shift and an arrow picks that
// side of the cell.

import { cellName } from "../core/names.js";
import { redraw } from "../core/store.js";
import { say } from "../core/words.js";
import { middle, STEPS, turnedDirection, turnedPoint } from "./geometry.js";

/** Cells of room round the board, for its border. */
export const MARGIN = 0.15;

let cursor = null;

const within = (point, size) => point.map((value) => Math.min(Math.max(value, 0), size - 0.001));

export const cursorCell = (size) => cursor && within(cursor, size).map(Math.floor);

export function pickingProps(onPick, turn, size, label) {
  function onclick(event) {
    const spot = new DOMPoint(event.clientX, event.clientY).matrixTransform(
      event.currentTarget.getScreenCTM().inverse(),
    );
    onPick(within(turnedPoint([spot.x, spot.y], -turn, size), size));
  }

  function onkeydown(event) {
    const direction = event.key.replace("Arrow", "").toLowerCase();
    const cell = cursorCell(size) ?? [0, 0];
    if (direction in STEPS) {
      const step = STEPS[turnedDirection(direction, -turn)];
      if (event.shiftKey) onPick(middle(cell).map((value, axis) => value + 0.4 * step[axis]));
      else cursor = cell.map((index, axis) => index + step[axis]);
    } else if (event.key === "Enter" || event.key === " ") {
      onPick(middle(cell));
    } else {
      return;
    }
    event.preventDefault();
    redraw();
  }

  function onblur() {
    cursor = null;
    redraw();
  }

  const spoken = cursor && {
    "aria-label": say("{board}, cell {cell}", { board: label, cell: cellName(cursorCell(size)) }),
  };
  return { role: "application", tabindex: 0, class: "pickable", onclick, onkeydown, onblur, ...spoken };
}
