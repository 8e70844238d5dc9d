// Setting the position from a photograph.

import { uploadPhoto } from "../core/api.js";
import { fileButton } from "../core/controls.js";
import { redraw } from "../core/store.js";
import { say } from "../core/words.js";
import { closeSheet } from "./sheet.js";

let isUploading = false;

/** With `capture` a phone opens its camera, and without it Android offers only the gallery. So there are both. */
export function photoButtons() {
  return [
    photoButton(),
    matchMedia("(pointer: coarse)").matches &&
      !isUploading &&
      uploadButton(say("Choose a photograph"), "board"),
  ];
}

export function photoButton() {
  const label = isUploading ? say("Reading the photograph…") : say("Photograph the board");
  return uploadButton(label, "camera", "environment");
}

function uploadButton(label, symbol, capture) {
  return fileButton(label, symbol, upload, { accept: "image/*", capture, disabled: isUploading });
}

async function upload(file) {
  isUploading = true;
  redraw();
  if (await uploadPhoto(file)) closeSheet();
  isUploading = false;
  redraw();
}
