// The table's last word: everything that can be set right.

import { boardPicture } from "../art/board.js";
import { cellAt, isCentre, robotAt, sameCell } from "../art/geometry.js";
import { sendInScene } from "../core/api.js";
import { button, row } from "../core/controls.js";
import { h } from "../core/dom.js";
import { ROBOT_COLORS, robotName } from "../core/names.js";
import { presentPlayers, redraw, screen, toast } from "../core/store.js";
import { say } from "../core/words.js";
import { cancelButton, extraMinuteButton } from "../parts/buttons.js";
import { robotKeys } from "../parts/robot_keys.js";
import { chooseChip, retireChips } from "./chips.js";
import { photoButtons } from "./photo.js";
import { askWinner } from "./players.js";
import { filmButton, misreadingButton } from "./report.js";
import { showRounds } from "./round.js";
import { correctBoard } from "./sections.js";
import { closeSheet, closingButton, openRoundSheet, openSheet } from "./sheet.js";

export function showCorrections() {
  openSheet(() => {
    const { state } = screen;
    const isInRound = state.round_seconds !== null;
    return {
      title: say("Correct something"),
      body: h(
        "div.tiles",
        state.phase !== "finished" && button(say("The chip"), chooseChip, { symbol: "chip" }),
        button(say("The robots"), correctRobots, { symbol: "robot" }),
        button(say("The sections"), () => correctBoard(), { symbol: "board" }),
        state.chip && state.board && button(say("The target's cell"), correctTarget, { symbol: "flag" }),
        state.can_take_extra_minute && h("div", { onclick: closeSheet }, extraMinuteButton()),
        state.round_number > 0 &&
          presentPlayers().length > 0 &&
          button(say("Who won?"), () => askWinner(state.round), { symbol: "cup" }),
        state.last_round && button(say("An earlier round"), showRounds, { symbol: "clock" }),
        state.can_cancel && h("div", { onclick: closeSheet }, cancelButton()),
        isInRound &&
          closingButton(say("Shuffle the chip back"), () => sendInScene("round/skip"), { symbol: "shuffle" }),
        button(say("Lost chips"), retireChips, { symbol: "bin" }),
        photoButtons(),
        filmButton(),
        misreadingButton(),
      ),
    };
  });
}

export function placeRobot(color, cell) {
  const isBarrier = screen.state.board?.diagonals.some((diagonal) => sameCell(diagonal.cell, cell));
  if (isCentre(cell)) return toast(say("No robot can stand in the centre."));
  if (isBarrier) return toast(say("No robot can stand on a barrier."));
  return sendInScene("position", { robots: { [color]: cell } });
}

export function correctRobots() {
  const missing = () => ROBOT_COLORS.slice(0, 4).find((color) => !screen.state.robots[color]);
  let selected = screen.state.unsure.find((piece) => ROBOT_COLORS.includes(piece)) ?? missing() ?? "red";
  function select(color) {
    selected = color;
    redraw();
  }
  async function onPick(point) {
    const cell = cellAt(point);
    const standing = robotAt(screen.state.robots, cell);
    if (standing) select(standing);
    else if (await placeRobot(selected, cell)) select(missing() ?? selected);
  }
  openSheet(() => {
    const { board, robots, unsure } = screen.state;
    return {
      title: say("The robots"),
      body: [
        robotKeys(ROBOT_COLORS, selected, select),
        h("p", say("Tap the cell where this robot really stands: {robot}.", { robot: robotName(selected) })),
        boardPicture({ board, robots, unsure, selected, onPick }),
        row(
          robots[selected] &&
            button(say("It is not in the game"), () =>
              sendInScene("position", { robots: { [selected]: null } }),
            ),
          misreadingButton(),
          button(say("Done"), closeSheet, { look: "primary" }),
        ),
      ],
    };
  });
}

export function correctTarget() {
  function onPick(point) {
    if (isCentre(cellAt(point))) return toast(say("No target lies in the centre."));
    closeSheet();
    sendInScene("position", { cell: cellAt(point) });
  }
  openRoundSheet(() => {
    const { board, robots, chip, target } = screen.state;
    return {
      title: say("Tap the target's cell"),
      body: boardPicture({ board, robots, chip, target, onPick }),
    };
  });
}
