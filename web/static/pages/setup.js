// The camera's view with the reading drawn over it, advice, and corners to drag.

import { boardPicture } from "../art/board.js";
import { STEPS } from "../art/geometry.js";
import { fetched, send } from "../core/api.js";
import { button, link, notice, row } from "../core/controls.js";
import { h } from "../core/dom.js";
import { redraw, screen } from "../core/store.js";
import { say } from "../core/words.js";
import { cameraWords, warnings } from "../game/notices.js";
import { turnButton } from "../parts/buttons.js";
import { cameraView, hasPicture } from "../parts/camera_view.js";
import { cameraInvitation, invitation, invitationCard } from "../parts/invitation.js";
import { correctRobots } from "../sheets/corrections.js";
import { photoButton } from "../sheets/photo.js";
import { correctBoard } from "../sheets/sections.js";
import { backLink, topBar } from "./frame.js";

const KEY_STEP = 0.003;
const SOME_CORNERS = [
  [0.25, 0.15],
  [0.75, 0.15],
  [0.75, 0.85],
  [0.25, 0.85],
];

let corners = null;
let grip = [0, 0];

export function setupPage() {
  const { camera, board, robots, unsure, chip } = screen.state;
  const isFine = camera.state === "ready" && !camera.advice.length;
  const needsCamera =
    camera.source === "simulated" || !["ready", "no_board", "starting"].includes(camera.state);
  return [
    topBar(say("Camera set-up"), backLink()),
    h(
      "main.columns",
      h(
        "div.stack",
        h(
          "div.stack",
          { role: "status" },
          h("h1.verdict", { class: isFine ? "success" : "unsure" }, cameraWords(camera)),
          camera.advice.map((advice) => notice(advice, [], { key: advice })),
        ),
        warnings(screen.state),
        needsCamera && cameraOffers(camera),
        hasPicture() && cornerButtons(camera),
        camera.state !== "none" && cameraView(corners && outline()),
      ),
      h(
        "div.stack",
        h("div.caption", h("h2", say("What the referee reads")), board && turnButton()),
        board && boardPicture({ board, robots, unsure, chip }),
        row(
          button(say("Correct the robots"), correctRobots, { symbol: "robot" }),
          button(say("Correct the board"), () => correctBoard(), { symbol: "board" }),
          photoButton(),
        ),
        !needsCamera && cameraOffers(camera),
        invitation()?.urls.length > 0 && invitationCard(),
      ),
    ),
  ];
}

function cameraOffers({ source, state }) {
  const webcams = fetched("camera/webcams", source)?.cameras ?? [];
  const useWebcam = ({ source, name }) =>
    button(say("Use {camera}", { camera: name }), () => send("camera/webcam", { source }), {
      symbol: "camera",
    });
  return h(
    "div.card.stack.offers",
    h("h2", say("Use a phone as the camera")),
    source === "simulated" &&
      h("p", say("The simulated table then gives way to a real game on your own board.")),
    cameraInvitation(),
    row(
      webcams.map(useWebcam),
      link(say("Film with this device"), "/camera", "phone"),
      source === "phone" &&
        state === "absent" &&
        button(say("Do without the phone"), () => send("camera/phone/stop")),
      link(say("Owner's page"), "/owner", "sliders"),
    ),
  );
}

const inPicture = (point) => point.map((part) => Math.min(Math.max(part, 0), 1));

function outline() {
  const frame = { viewBox: "0 0 1 1", preserveAspectRatio: "none", "aria-hidden": true };
  return [h("svg.outline", frame, h("polygon", { points: corners.join(" ") })), corners.map(handle)];
}

function edit(changed) {
  corners = changed;
  redraw();
}

function pointerAt({ target, clientX, clientY }) {
  const box = target.parentNode.getBoundingClientRect();
  return [(clientX - box.left) / box.width, (clientY - box.top) / box.height];
}

function handle([x, y], index) {
  const moveTo = (point) => edit(corners.map((old, at) => (at === index ? inPicture(point) : old)));
  // The ring keeps its distance from the finger, which would otherwise hide the corner.
  function onpointerdown(event) {
    event.target.setPointerCapture(event.pointerId);
    grip = pointerAt(event).map((part, axis) => part - [x, y][axis]);
  }
  function onpointermove(event) {
    if (event.target.hasPointerCapture(event.pointerId))
      moveTo(pointerAt(event).map((part, axis) => part - grip[axis]));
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
    onpointerdown,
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
      row(
        button(say("Use these corners"), () => use(corners), { look: "primary" }),
        button(say("Cancel"), () => edit(null)),
      ),
    ];
  }
  return row(
    button(say("Set the corners by hand"), () => edit((camera.corners ?? SOME_CORNERS).map(inPicture)), {
      symbol: "pencil",
    }),
    camera.manual && button(say("Find the board automatically"), () => use(null), { symbol: "camera" }),
  );
}
