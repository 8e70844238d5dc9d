// Robots, targets, chips and the hourglass. Each piece is one cell wide, drawn round the origin.

import { h } from "../core/dom.js";
import { chipName, letterOf, robotName } from "../core/names.js";
import { say } from "../core/words.js";

function polygon(radii, corners, down = 0) {
  const points = Array.from({ length: corners }, (_, index) => {
    const [angle, radius] = [(2 * Math.PI * index) / corners, radii[index % radii.length]];
    return `${(radius * Math.sin(angle)).toFixed(3)} ${(down - radius * Math.cos(angle)).toFixed(3)}`;
  });
  return `M${points.join("L")}Z`;
}

const disc = (radius) =>
  `M${-radius} 0a${radius} ${radius} 0 1 0 ${2 * radius} 0a${radius} ${radius} 0 1 0 ${-2 * radius} 0`;

// The outline of each shape, and the heavenly body inside it.
const SHAPES = {
  circle: [disc(0.34), "M.05-.22A.225.225 0 1 0 .21.09A.18.18 0 0 1 .05-.22"],
  triangle: [polygon([0.42], 3, 0.08), polygon([0.19, 0.11], 16, 0.08)],
  square: ["M-.3-.3h.6v.6h-.6z", `${disc(0.15)}M-.27.1L-.25.15L.27-.1L.25-.15z`],
  hexagon: [polygon([0.36], 6), polygon([0.24, 0.1], 10)],
};
const SHELL =
  "M-.4.36V-.06a.4.4 0 0 1 .8 0V.36q0 .1-.1.1h-.6q-.1 0-.1-.1zM0-.46v-.07m-.05-.05a.05.05 0 1 0 .1 0a.05.05 0 1 0-.1 0";
const SPIRAL = "M0 0a.04.04 0 0 1 .08 0a.1.1 0 0 1-.2 0a.155.155 0 0 1 .31 0a.21.21 0 0 1-.42 0";

/** Browsers lay out tiny fonts badly, so text is drawn large and scaled down. */
export function lettering(text, size, x = 0, y = 0, look = "") {
  const fitted = String(text).length > 1 ? size * 0.8 : size;
  return h("text", { class: look, y: 7, transform: `translate(${x} ${y}) scale(${fitted / 20})` }, text);
}

/** A letter or a number on a disc of the surrounding group's colour. */
export const badge = (text, r, size) => [h("circle.badge", { r }), lettering(text, size, 0, 0, "letter")];

function symbol({ color, shape }) {
  if (shape === "vortex")
    return h("g.any", h("path.shape", { d: disc(0.35) }), h("path.spiral", { d: SPIRAL }));
  const [outline, body] = SHAPES[shape];
  return h("g", { class: color }, h("path.shape", { d: outline }), h("path.body", { d: body }));
}

export function targetArt(chip) {
  return [symbol(chip), chip.color !== "any" && lettering(letterOf(chip.color), 0.3, 0.29, -0.29, "tag")];
}

export function chipArt(chip) {
  return [
    h("circle.disc", { r: 0.48 }),
    chip ? h("g", { transform: "scale(.88)" }, symbol(chip)) : lettering("?", 0.55, 0, 0, "unknown"),
    chip &&
      chip.color !== "any" &&
      h(
        "g",
        { class: chip.color, transform: "translate(.33 .33)" },
        badge(letterOf(chip.color), 0.155, 0.22),
      ),
  ];
}

export function robotArt(color) {
  return h(
    "g.robot",
    { class: color },
    h("path.shadow", { d: SHELL }),
    h("path.shell", { d: SHELL }),
    h("path.visor", { d: "M-.14-.22h.28" }),
    h("path.eyes", { d: "M-.11-.22h.001M.11-.22h.001" }),
    lettering(letterOf(color), 0.56, 0, 0.17, "letter"),
  );
}

export function chipPicture(chip) {
  const label = chip ? chipName(chip) : say("Unknown chip");
  return h("svg.piece", { viewBox: "-.5 -.5 1 1", role: "img", "aria-label": label }, chipArt(chip));
}

export function robotPicture(color) {
  return h(
    "svg.piece",
    { viewBox: "-.6 -.68 1.2 1.2", role: "img", "aria-label": robotName(color) },
    robotArt(color),
  );
}

/** `share` of the sand is still on top. */
export function hourglassPicture(share, isRunning) {
  const glass = "M7 5h26c0 17-10 19-10 25s10 8 10 25H7c0-17 10-19 10-25S7 22 7 5z";
  const sand = (top, bottom) =>
    h("path.sand", { d: `M0 ${top}H40V${bottom}H0z`, "clip-path": "url(#glass)" });
  return h(
    "svg.hourglass",
    { viewBox: "0 0 40 60", "aria-hidden": true },
    h("clipPath", { id: "glass" }, h("path", { d: glass })),
    sand(30 - 21 * Math.sqrt(share), 30),
    sand(55 - 15 * (1 - share), 55),
    isRunning && h("path.trickle", { d: "M20 30V55" }),
    h("path.glass", { d: `${glass}M3 4h34M3 56h34` }),
  );
}
