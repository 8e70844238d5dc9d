// The camera's view with the reading drawn over it, advice, and corners to drag.

import { boardPicture } from "../art/board.js";
import { STEPS } from "../art/geometry.js";
import { send } from "../core/api.js";
import { button, link, row } from "../core/controls.js";
import { h } from "../core/dom.js";
import { redraw, screen } from "../core/store.js";
import { say } from "../core/words.js";
import { invitationCard } from "../game/joining.js";
import { turnButton } from "../game/live_board.js";
import { cameraWords, warnings } from "../game/notices.js";
import { correctRobots, photoButton } from "../sheets/corrections.js";
import { correctBoard } from "../sheets/sections.js";
import { topBar } from "./frame.js";

const FRAME_MS = 500;
const KEY_STEP = 0.003;
const SOME_CORNERS = [[0.25, 0.15], [0.75, 0.15], [0.75, 0.85], [0.25, 0.85]];

const view = { frame: 0, hasPicture: false, timer: null };
let corners = null;

export function setupPage() {
  const { camera, board, robots, unsure, chip } = screen.state;
  const isFine = camera.state === "ready" && !camera.advice.length;
  return [
    topBar(say("Camera set-up"), link(say("Back to the game"), "/", "left", { class: "back" })),
    h("main.columns",
      h("div.stack",
        h("div.stack", { role: "status" },
          h("h1.verdict", { class: isFine ? "success" : "unsure" }, cameraWords(camera)),
          camera.advice.map((advice) => h("div.notice", { key: advice }, h("p", advice)))),
        warnings(screen.state),
        camera.state !== "none" && cameraView(),
        view.hasPicture && cornerButtons(camera)),
      h("div.stack",
        h("div.caption", h("h2", say("What the referee reads")), board && turnButton()),
        board && boardPicture({ board, robots, unsure, chip }),
        row(
          button(say("Correct the robots"), correctRobots, { symbol: "robot" }),
          button(say("Correct the board"), () => correctBoard(), { symbol: "board" }),
          photoButton()),
        invitationCard())),
  ];
}

/** The next picture is asked for once this one is in, so a slow network only lowers the rate. */
function loadNext(hasPicture) {
  view.hasPicture = hasPicture;
  clearTimeout(view.timer);
  view.timer = setTimeout(() => {
    if (document.hidden) return loadNext(hasPicture);
    view.frame++;
    redraw();
  }, hasPicture ? FRAME_MS : 3 * FRAME_MS);
  redraw();
}

function cameraView() {
  return h("div.camera", { hidden: !view.hasPicture },
    h("img", {
      src: `/api/camera/view?frame=${view.frame}`,
      alt: say("The camera's view, with the reading drawn over it"),
      onload: () => loadNext(true),
      onerror: () => loadNext(false),
    }),
    corners && h("svg.outline", { viewBox: "0 0 1 1", preserveAspectRatio: "none", "aria-hidden": true },
      h("polygon", { points: corners.join(" ") })),
    corners?.map(handle));
}

function edit(changed) {
  corners = changed;
  redraw();
}

function handle([x, y], index) {
  const moveTo = (point) => edit(corners.map((old, at) => (at === index ? point.map((part) => Math.min(Math.max(part, 0), 1)) : old)));
  function onpointermove({ target, pointerId, clientX, clientY }) {
    const box = target.parentNode.getBoundingClientRect();
    if (target.hasPointerCapture(pointerId)) moveTo([(clientX - box.left) / box.width, (clientY - box.top) / box.height]);
  }
  function onkeydown(event) {
    const step = STEPS[event.key.replace("Arrow", "").toLowerCase()];
    if (!step) return;
    event.preventDefault();
    moveTo([x, y].map((part, axis) => part + step[axis] * KEY_STEP * (event.shiftKey ? 10 : 1)));
  }
  return h("button.handle", {
    type: "button",
    "aria-label": say("Corner {number}", { number: index + 1 }),
    style: { left: `${100 * x}%`, top: `${100 * y}%` },
    onpointerdown: (event) => event.target.setPointerCapture(event.pointerId),
    onpointermove,
    onkeydown,
  });
}

function cornerButtons(camera) {
  async function use(chosen) {
    if (await send("camera/corners", { corners: chosen })) edit(null);
  }
  if (corners) {
    return [
      h("p", say("Drag each ring onto an outer corner of the grid of cells. The arrow keys work too.")),
      row(button(say("Use these corners"), () => use(corners), { look: "primary" }), button(say("Cancel"), () => edit(null))),
    ];
  }
  return row(
    button(say("Set the corners by hand"), () => edit(camera.corners ?? SOME_CORNERS), { symbol: "pencil" }),
    camera.manual && button(say("Find the board automatically"), () => use(null), { symbol: "camera" }));
}
