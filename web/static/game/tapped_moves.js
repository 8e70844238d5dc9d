// Moves tapped on the drawn board or on the arrow keys, when no camera follows the try.

import { cellAt, directionTowards, robotAt, sameCell, turnedDirection } from "../art/geometry.js";
import { send } from "../core/api.js";
import { row } from "../core/controls.js";
import { h } from "../core/dom.js";
import { isOffered, preferences, redraw, screen } from "../core/store.js";
import { stateWhenTouched } from "../core/taps.js";
import { say } from "../core/words.js";
import { arrowKeys, robotKeys } from "../parts/robot_keys.js";
import { placeRobot } from "../sheets/corrections.js";
import { closingButton, openSheetWhile } from "../sheets/sheet.js";

const SAME_SPOT_MS = 900; // A second tap there would send the robot straight back.

let steered = {};
let previousPick = {};
let movesByBoardIn = null; // The round in which this screen said that a tap on the board is a move.
let sending = null;

export function isTapping({ current_try: tried, board, target, robots, paused }) {
  const isPlayable =
    board && target && (target.color === "any" ? Object.keys(robots).length : robots[target.color]);
  return Boolean(
    tried && isPlayable && !tried.followed && !tried.verdict && !paused && !isOffered("robots_back"),
  );
}

export function steeredRobot({ round, robots, target }) {
  return [steered.round === round && steered.robot, target.color, ...Object.keys(robots)].find(
    (color) => robots[color],
  );
}

function steer(robot, isFromBoard = false) {
  steered = { round: screen.state.round, robot, isFromBoard };
  redraw();
}

/**
 * Quick taps wait for each other, since each names the step that it follows. Those still waiting are dropped once
 * a move is refused or ends the try.
 */
function tapMove(direction) {
  const { scene, step, current_try: tried } = stateWhenTouched();
  const move = { robot: steeredRobot(screen.state), direction, scene, ask_first: false };
  async function play(after) {
    if (!after || !(await send("try/move", { ...move, step: after.step }))) return null;
    const { state } = screen;
    const isNext = state.scene === scene && state.current_try?.count === after.count + 1;
    return isNext ? { step: state.step, count: after.count + 1 } : null;
  }
  const played = sending ? sending.then(play) : play({ step, count: tried?.count });
  sending = played;
  played.then(() => {
    if (sending === played) sending = null;
  });
}

/** `robots` are the cells as they are drawn. */
export function pickMove(point, robots) {
  const { round, current_try: tried } = screen.state;
  const cell = cellAt(point);
  const isRepeat = sameCell(previousPick.cell, cell) && performance.now() - previousPick.at < SAME_SPOT_MS;
  if (isRepeat) return;
  previousPick = { cell, at: performance.now() };
  if (robotAt(robots, cell)) return steer(robotAt(robots, cell), true);
  const robot = steeredRobot(screen.state);
  const direction = directionTowards(robots[robot], point);
  // A robot and then a cell is also how a misread robot is put right.
  const isAmbiguous =
    steered.round === round && steered.isFromBoard && !tried.count && movesByBoardIn !== round;
  if (isAmbiguous) askMoveOrCorrection(robot, direction, cell);
  else tapMove(direction);
}

function askMoveOrCorrection(robot, direction, cell) {
  const arrow = turnedDirection(direction, preferences.turn);
  const correct = () => placeRobot(robot, cell);
  function move() {
    movesByBoardIn = screen.state.round;
    tapMove(direction);
  }
  openSheetWhile(
    ({ step }) => step,
    () => ({
      title: say("A move, or a correction?"),
      body: row(
        closingButton(say("Play the move"), move, { look: "primary", symbol: arrow }),
        closingButton(say("The robot really stands there"), correct, { symbol: "pencil" }),
      ),
    }),
  );
}

export function steeringKeys(state) {
  return h(
    "div.steering-keys",
    { role: "group", "aria-label": say("Tap the moves"), "data-answers": state.step },
    robotKeys(Object.keys(state.robots), steeredRobot(state), steer),
    arrowKeys(tapMove),
  );
}
