// Reporting a call or a misreading, and filming a try where there is no live camera.

import { boardPicture } from "../art/board.js";
import { send, uploadFilm } from "../core/api.js";
import { button, choice, fileButton, link, row } from "../core/controls.js";
import { h } from "../core/dom.js";
import { redraw, screen, toast } from "../core/store.js";
import { language, say } from "../core/words.js";
import { moveList } from "../parts/moves.js";
import { arrowKeys, robotKeys } from "../parts/robot_keys.js";
import { closeSheet, openSheet } from "./sheet.js";

/** Only a try that the camera filmed can be reported. */
export function reportButton(tried) {
  return (
    tried?.replay &&
    button(say("Report this call"), () => openReport({ showing: tried.replay }), {
      look: "plain",
      symbol: "flag",
    })
  );
}

export function misreadingButton() {
  const report = () => openReport({ misreading: true });
  return (
    screen.state.camera.state === "ready" && button(say("Report this misreading"), report, { symbol: "flag" })
  );
}

/** `subject` is `{showing}`, with a try's `replay`, or `{misreading: true}`. */
async function openReport(subject) {
  const draft = { subject, report: null, isSaving: true, isSeen: false, moves: null, robot: null };
  openSheet(() => (draft.report || draft.isSaving) && reportSheet(draft));
  await save(draft, {});
}

function change(draft, changes) {
  Object.assign(draft, changes);
  redraw();
}

async function save(draft, ruling) {
  change(draft, { isSaving: true });
  const report = await send("reports", { ...draft.subject, ...ruling });
  change(draft, { report: report ?? draft.report, isSaving: false });
}

function reportSheet(draft) {
  const title = draft.subject.misreading ? say("Report this misreading") : say("Report this call");
  if (!draft.report) return { title, body: h("p", say("Making the report…")) };
  if (draft.moves) return { title: say("The true moves"), body: trueMoves(draft), holdsWork: true };
  const { file, bytes } = draft.report;
  const size = (bytes / 1e6).toLocaleString(language, { maximumFractionDigits: 1, minimumFractionDigits: 1 });
  return {
    title,
    holdsWork: true,
    body: [
      preview(draft),
      h(
        "p",
        say("The file holds these pictures and the settings, but no names and no sound. Nothing is sent."),
      ),
      draft.subject.misreading
        ? h(
            "p",
            say("It takes the board, the robots and the chip on this screen as true. Correct them first."),
          )
        : ruling(draft),
      draft.isSeen &&
        !draft.isSaving &&
        link(say("Save the file ({size} MB)", { size }), file, "download", {
          class: "primary",
          download: "",
        }),
    ],
  };
}

function preview(draft) {
  const onload = () => change(draft, { isSeen: true });
  function onerror() {
    closeSheet();
    toast(say("The pictures could not be shown. Try again in a moment."));
  }
  const picture = { src: draft.report.preview, alt: say("The report's pictures"), hidden: !draft.isSeen };
  return h(
    "div.replay",
    h("img", { ...picture, onload, onerror }),
    !draft.isSeen && h("p", say("Making the report…")),
  );
}

function ruling(draft) {
  const { success, moves } = draft.report;
  const outcomes = [
    [true, say("It was right")],
    [false, say("It failed")],
  ];
  const tapMoves = () => change(draft, { moves: [], robot: Object.keys(draft.report.puzzle.robots)[0] });
  const tapped = moves?.split(", ").map((move) => pushOf(...move.split(" ")));
  return [
    choice(say("How did the try really go?"), outcomes, success, (value) =>
      save(draft, { success: value, moves }),
    ),
    tapped && moveList({ moves: tapped }),
    button(say("Tap the true moves"), tapMoves, { symbol: "pencil" }),
  ];
}

const pushOf = (robot, direction) => ({ robot, direction, seen: true });

function trueMoves(draft) {
  const { moves, report } = draft;
  const undo = () => change(draft, { moves: moves.slice(0, -1) });
  function done() {
    draft.moves = null;
    const text = moves.map(({ robot, direction }) => `${robot} ${direction}`).join(", ");
    save(draft, { success: report.success, moves: text });
  }
  return [
    boardPicture({ board: report.puzzle, robots: report.puzzle.robots, target: report.puzzle.target }),
    robotKeys(Object.keys(report.puzzle.robots), draft.robot, (robot) => change(draft, { robot })),
    arrowKeys((direction) => change(draft, { moves: [...moves, pushOf(draft.robot, direction)] })),
    moveList({ moves }),
    row(
      button(say("Undo"), undo, { symbol: "undo", disabled: !moves.length }),
      button(say("Done"), done, { look: "primary" }),
    ),
  ];
}

let isJudgingFilm = false;

export function filmButton() {
  const { board, target, robots, camera, paused } = screen.state;
  if (!(board && target && Object.keys(robots).length) || camera.state === "ready" || paused) return null;
  const label = isJudgingFilm ? say("Judging the film…") : say("Film the try");
  const props = { accept: "video/*", capture: "environment", disabled: isJudgingFilm };
  return fileButton(label, "camera", judgeFilm, props);
}

async function judgeFilm(file) {
  isJudgingFilm = true;
  redraw();
  await uploadFilm(file);
  isJudgingFilm = false;
  redraw();
}
