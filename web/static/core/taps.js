// The second half of a double tap would land on whatever the first has brought up: the next player's verdict, or
// the page under a sheet. So it is dropped, except where tapping fast is the point.

const DOUBLE_TAP_MS = 350;
const DOUBLE_TAP_PIXELS = 16;
const TAPPED_FAST = "input, label, .steering-keys, .pickable, .bar";

let isTouch = false;
let previous;

export function dropDoubleTaps() {
  window.addEventListener("pointerdown", (event) => (isTouch = event.pointerType === "touch"), true);
  window.addEventListener("click", onClick, true);
}

function onClick(event) {
  const isDouble = event.detail > 1 || (isTouch && event.detail > 0 && previous && isClose(previous, event));
  previous = event;
  if (!isDouble || event.target.closest(TAPPED_FAST)) return;
  event.preventDefault();
  event.stopPropagation();
}

/** Not every phone counts taps in `detail`. */
function isClose(first, second) {
  const distance = Math.hypot(second.clientX - first.clientX, second.clientY - first.clientY);
  return second.timeStamp - first.timeStamp < DOUBLE_TAP_MS && distance < DOUBLE_TAP_PIXELS;
}
