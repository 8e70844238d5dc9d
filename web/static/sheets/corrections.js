// The table's last word: everything that can be set right, and the steps so far.

import { boardPicture } from "../art/board.js";
import { cellAt, isCentre, robotAt } from "../art/geometry.js";
import { icon } from "../art/icons.js";
import { send, sendInRound, uploadPhoto } from "../core/api.js";
import { button, row } from "../core/controls.js";
import { h } from "../core/dom.js";
import { ROBOT_COLORS, robotName } from "../core/names.js";
import { presentPlayers, redraw, screen } from "../core/store.js";
import { say } from "../core/words.js";
import { cancelButton } from "../game/bidding_panel.js";
import { robotKeys } from "../game/robot_keys.js";
import { chooseChip, retireChips } from "./chips.js";
import { askWinner } from "./players.js";
import { showRounds } from "./round.js";
import { correctBoard } from "./sections.js";
import { closeSheet, closing, openRoundSheet, openSheet } from "./sheet.js";

let isUploading = false;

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
        state.round_number > 0 &&
          presentPlayers().length > 0 &&
          button(say("Who won?"), () => askWinner(state.round), { symbol: "cup" }),
        state.last_round && button(say("An earlier round"), showRounds, { symbol: "clock" }),
        state.can_cancel && h("div", { onclick: closeSheet }, cancelButton()),
        isInRound &&
          button(
            say("Shuffle the chip back"),
            closing(() => sendInRound("round/skip")),
            { symbol: "shuffle" },
          ),
        button(say("Lost chips"), retireChips, { symbol: "bin" }),
        photoButton(),
      ),
    };
  });
}

export function photoButton() {
  async function onchange({ target: field }) {
    if (!field.files.length) return;
    isUploading = true;
    redraw();
    if (await uploadPhoto(field.files[0])) closeSheet();
    isUploading = false;
    field.value = "";
    redraw();
  }
  return h(
    "label.button",
    icon("camera"),
    isUploading ? say("Reading the photograph…") : say("Photograph the board"),
    h("input.spoken", { type: "file", accept: "image/*", disabled: isUploading, onchange }),
  );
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
    else if (!isCentre(cell) && (await send("position", { robots: { [selected]: cell } })))
      select(missing() ?? selected);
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
            button(say("It is not in the game"), () => send("position", { robots: { [selected]: null } })),
          button(say("Done"), closeSheet, { look: "primary" }),
        ),
      ],
    };
  });
}

export function correctTarget() {
  const onPick = closing((point) => sendInRound("position", { cell: cellAt(point) }));
  openRoundSheet(() => {
    const { board, robots, chip, target } = screen.state;
    return {
      title: say("Tap the target's cell"),
      body: boardPicture({ board, robots, chip, target, onPick }),
    };
  });
}

export function stepLine({ message, by }) {
  return [message, " ", by && h("span.by", `(${by})`)];
}

export function undoButton() {
  const { undo } = screen.state;
  return button(say("Undo"), () => send("undo"), { symbol: "undo", disabled: !undo, title: undo });
}

export function showSteps() {
  openSheet(() => ({
    title: say("What happened"),
    body: [
      screen.state.undo && h("div.notice", h("p", screen.state.undo), row(undoButton())),
      h(
        "ol.steps",
        screen.state.log.map((step) => h("li", stepLine(step))),
      ),
    ],
  }));
}
