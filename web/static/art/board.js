// The drawn board, or one face of it.

import { h } from "../core/dom.js";
import { cellName, letterOf, robotName } from "../core/names.js";
import { preferences } from "../core/store.js";
import { say } from "../core/words.js";
import { middle, STEPS, turnedPoint } from "./geometry.js";
import { cursorCell, MARGIN, pickingProps } from "./picking.js";
import { badge, chipArt, lettering, robotArt, targetArt } from "./pieces.js";

const EMPTY = { walls: [], diagonals: [], targets: [] };

/**
 * All is optional. `size` is 8 for a face. `moves` are drawn as numbered trails, `displaced` robots get an arrow
 * home, `fault` is a cell to circle, `steering` shows four arrows round the `selected` robot, and `onPick` is
 * given the point, in cells, that was tapped or chosen with the keys.
 */
export function boardPicture(scene) {
  const { board, robots = {}, target, moves = [], displaced = {}, unsure = [], selected, fault } = scene;
  const { size = 16, turn = preferences.turn, label = say("The board") } = scene;
  const pen = penFor(turn, size);
  const [floor, print] = printed(board ?? EMPTY, turn, size);
  const cursor = scene.onPick && cursorCell(size);
  const props = scene.onPick ? pickingProps(scene.onPick, turn, size, label) : { role: "img" };
  const frame = `${-MARGIN} ${-MARGIN} ${size + 2 * MARGIN} ${size + 2 * MARGIN}`;
  return h(
    "svg.board",
    { viewBox: frame, "aria-label": describe(label, robots, target), ...props },
    floor,
    target && pen.at("g.goal", target.cell, h("circle", { r: 0.95 })),
    print,
    scene.chip && h("g", { transform: "translate(8 8) scale(1.75)" }, chipArt(scene.chip)),
    moves.map((move) => trail(pen, move)),
    Object.entries(displaced).map(
      ([color, cell]) => robots[color] && wayHome(pen, color, cell, robots[color]),
    ),
    moves.map((move, index) => moveNumber(pen, move, index + 1)),
    Object.entries({ ...robots, ...displaced }).map(([color, cell]) =>
      h(
        "g.standing",
        { key: `${color} ${turn}`, style: { transform: pen.shift(cell) } },
        color === selected && h("circle.selected", { r: 0.75 }),
        robotArt(color),
        unsure.includes(color) &&
          h("g.doubt", h("circle", { cx: 0.45, cy: -0.45, r: 0.28 }), lettering("?", 0.45, 0.45, -0.45)),
      ),
    ),
    scene.steering && robots[selected] && steering(pen, robots[selected]),
    fault && pen.at("g.fault", fault, h("circle", { r: 0.9 })),
    cursor && pen.at("g.cursor", cursor, h("rect", { x: -0.5, y: -0.5, width: 1, height: 1 })),
  );
}

function describe(label, robots, target) {
  const places = Object.entries(robots).map(([color, cell]) => `${robotName(color)} ${cellName(cell)}`);
  return [label, ...places, target && say("target {cell}", { cell: cellName(target.cell) })]
    .filter(Boolean)
    .join(", ");
}

function penFor(turn, size) {
  const point = (at) => turnedPoint(at, turn, size);
  return {
    point,
    line: (...points) => `M${points.map((at) => point(at).join(" ")).join("L")}`,
    shift: (cell) => `translate(${point(middle(cell)).join("px, ")}px)`,
    at: (selector, cell, ...art) =>
      h(selector, { transform: `translate(${point(middle(cell)).join(" ")})` }, art),
  };
}

// The print is most of the drawing and seldom changes, and `patch` skips a node that it has seen.
const prints = new Map();

function printed({ walls, diagonals, targets }, turn, size) {
  const key = JSON.stringify([walls, diagonals, targets, turn, size]);
  if (prints.size > 100) prints.clear();
  if (!prints.has(key)) prints.set(key, layers(walls, diagonals, targets, penFor(turn, size), size));
  return prints.get(key);
}

function layers(walls, diagonals, targets, pen, size) {
  const indices = [...Array(size).keys()];
  const square = (x, y, side) => `${pen.line([x, y], [x + side, y], [x + side, y + side], [x, y + side])}z`;
  const darker = indices.flatMap((x) => indices.filter((y) => (x + y) % 2).map((y) => square(x, y, 1)));
  const wall = ([x, y, side]) => pen.line(side === "E" ? [x + 1, y] : [x, y + 1], [x + 1, y + 1]);
  const isWhole = size === 16;
  const border = isWhole ? square(0, 0, 16) : pen.line([8, 0], [0, 0], [0, 8]);
  const floor = h(
    "g",
    h("path.floor", { d: square(0, 0, size) }),
    h("path.chequers", { d: darker.join("") }),
    isWhole && h("path.seams", { d: "M8 0v16M0 8h16" }),
  );
  const print = h(
    "g.print",
    targets.map((target) => pen.at("g", target.cell, targetArt(target))),
    diagonals.map((diagonal) => barrier(pen, diagonal)),
    h("path.plate", { d: square(7, 7, isWhole ? 2 : 1) }),
    h("path.walls", { d: walls.map(wall).join("") + border }),
  );
  return [floor, print];
}

function barrier(pen, { cell: [x, y], color, slope }) {
  const [left, right] = slope === "/" ? [0.88, 0.12] : [0.12, 0.88];
  return h(
    "g",
    { class: color },
    h("path.barrier", { d: pen.line([x + 0.12, y + left], [x + 0.88, y + right]) }),
    pen.at("g", [x, y], badge(letterOf(color), 0.22, 0.32)),
  );
}

function trail(pen, move) {
  const look = move.seen ? move.robot : `${move.robot} unseen`;
  return h("path.trail", { class: look, d: pen.line(...move.path.map(middle)) });
}

/** Just after the move's start, so that a way there and back shows both numbers. */
function moveNumber(pen, { robot, path }, number) {
  const [from, next = from] = path;
  const length = Math.hypot(next[0] - from[0], next[1] - from[1]) || 1;
  const place = from.map(
    (start, axis) => start + ((next[axis] - start) / length) * (path.length > 2 ? 0.8 : 0.3),
  );
  return h("g", { class: robot }, pen.at("g", place, badge(number, 0.33, 0.48)));
}

function arrow(pen, from, to, gap) {
  const [[x, y], [endX, endY]] = [from, to].map((cell) => pen.point(middle(cell)));
  const [angle, length] = [Math.atan2(endY - y, endX - x), Math.hypot(endX - x, endY - y) - gap];
  const transform = `translate(${x} ${y}) rotate(${(angle * 180) / Math.PI})`;
  return h("path.arrow", { transform, d: `M.6 0H${length}m-.35-.35l.35.35l-.35.35` });
}

function wayHome(pen, color, cell, home) {
  return h(
    "g",
    { class: color },
    pen.at(
      "g",
      home,
      h("rect.home", { x: -0.4, y: -0.4, width: 0.8, height: 0.8, rx: 0.12 }),
      lettering(letterOf(color), 0.5, 0, 0, "tag"),
    ),
    arrow(pen, cell, home, 0.5),
  );
}

function steering(pen, [x, y]) {
  return h(
    "g.steering",
    Object.values(STEPS).map(([dx, dy]) => arrow(pen, [x, y], [x + dx, y + dy], -0.45)),
  );
}
