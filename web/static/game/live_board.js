// The board as it stands, on which moves are tapped and robots are set right.

import { boardPicture } from "../art/board.js";
import { afterMoves, cellAt, isCentre, quarterOf, robotAt } from "../art/geometry.js";
import { button, notice, row } from "../core/controls.js";
import { h } from "../core/dom.js";
import { robotName } from "../core/names.js";
import { redraw, screen } from "../core/store.js";
import { say } from "../core/words.js";
import { isBiddingOpen } from "../parts/bids.js";
import { cameraView, hasPicture } from "../parts/camera_view.js";
import { comparison } from "../parts/comparison.js";
import { chooseChip } from "../sheets/chips.js";
import { correctRobots, placeRobot } from "../sheets/corrections.js";
import { photoButtons } from "../sheets/photo.js";
import { correctBoard } from "../sheets/sections.js";
import { pressingQuestion, questionReplay } from "./questions.js";
import { shownWay } from "./stage.js";
import { isTapping, pickMove, steeredRobot } from "./tapped_moves.js";

const isWide = matchMedia("(min-width: 700px) and (orientation: landscape)");

let lifted = {};

export function liveBoard() {
  const { state } = screen;
  const isOver = ["between", "finished"].includes(state.phase) && !isRebuilt(state);
  const asked = !isBiddingOpen() && pressingQuestion();
  return h(
    "section.board-area",
    { "aria-label": say("The board"), "data-answers": isTapping(state) ? state.step : state.scene },
    (asked && questionReplay(asked)) ||
      (isOver && !state.late_bids_open && comparison(state.last_round)) ||
      simulated(state) ||
      standing(state),
  );
}

function isRebuilt({ board, unsure, last_round }) {
  return unsure.includes("board") || JSON.stringify(board) !== JSON.stringify(last_round?.board);
}

/** A visitor to the simulated table has no real board to look at, so a big screen shows them the player's hand. */
function simulated(state) {
  const isWatched = state.simulation && isWide.matches && (state.current_try?.followed || state.showing);
  return isWatched && [cameraView(), !hasPicture() && standing(state)];
}

function standing(state) {
  if (!state.board) return noBoard(state);
  const { board, chip, target, unsure } = state;
  const { moves = [], fault_cell: fault } = shownWay(state) ?? {};
  const displaced = moves.length ? {} : state.displaced;
  const robots = afterMoves(state.robots, moves);
  const steering = isTapping(state);
  const selected = steering ? steeredRobot(state) : liftedRobot(state);
  const onPick = (point) => (steering ? pickMove(point, robots) : pickPiece(point, state));
  const needsRobots = !Object.keys(robots).length && state.camera.state !== "ready";
  const placeButton = button(say("Place the robots"), correctRobots, { look: "primary", symbol: "robot" });
  return [
    boardPicture({
      board,
      chip,
      target,
      robots,
      unsure,
      displaced,
      moves,
      selected,
      steering,
      fault,
      onPick,
    }),
    selected && !steering && liftedNotice(selected),
    needsRobots && h("div.notice.on-board", row(placeButton)),
  ];
}

function liftedNotice(robot) {
  const sentence = say("Tap the cell where this robot really stands: {robot}.", { robot: robotName(robot) });
  const cancel = button(say("Cancel"), () => lift(null));
  return notice(sentence, cancel, { look: "on-board" });
}

function noBoard({ camera }) {
  const isLooking = ["ready", "starting"].includes(camera.state);
  return h(
    "div.card.stack.no-board",
    h("p.prompt", isLooking ? say("The referee is looking for the board.") : say("No board yet")),
    h("p", say("You can play without it and just say who won. With it, the referee checks the moves.")),
    row(
      photoButtons(),
      button(say("Choose the sections"), () => correctBoard(), { symbol: "board" }),
    ),
  );
}

const liftedRobot = ({ round, phase }) =>
  lifted.round === round && lifted.phase === phase ? lifted.robot : null;

function lift(robot) {
  lifted = { robot, round: screen.state.round, phase: screen.state.phase };
  redraw();
}

function pickPiece(point, state) {
  const cell = cellAt(point);
  const [held, robot] = [liftedRobot(state), robotAt(state.robots, cell)];
  if (shownWay(state)?.count || state.phase === "finished") return;
  if (isCentre(cell)) {
    chooseChip();
  } else if (robot) {
    lift(robot === held ? null : robot);
  } else if (held) {
    placeRobot(held, cell);
    lift(null);
  } else if (state.phase === "setup" || state.unsure.includes("board")) {
    correctBoard(quarterOf(cell));
  }
}
