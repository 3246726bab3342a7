// One gesture is one action. The second half of a double click or tap is dropped, whatever has come
// under the pointer since, and so are the repeats of a held Enter. A control inside [data-counts]
// (a stepper, Undo, Redo) takes every press.
"use strict";

const DOUBLE_MS = 350;
const DOUBLE_PX = 24;

let lastPress = null;

const timeOf = (event) => performance.timeOrigin + event.timeStamp;
const controlOf = (event) => event.target.closest("button, a, summary");

function isRepeat(event) {
  if (!lastPress) return false;
  const control = controlOf(event);
  if (control === lastPress.control && control.closest("[data-counts]")) return false;
  const soon = timeOf(event) - lastPress.time < DOUBLE_MS;
  const byKey = event.detail === 0;
  if (byKey) return soon && control === lastPress.control;
  // Not every touch screen counts taps, and a system may allow a slower double click than ours.
  const near = Math.hypot(event.clientX - lastPress.x, event.clientY - lastPress.y) < DOUBLE_PX;
  return near && (soon || event.detail === 2 || event.detail === 3);
}

addEventListener("click", (event) => {
  if (isRepeat(event)) {
    event.preventDefault();
    event.stopPropagation();
  } else {
    const control = controlOf(event);
    lastPress = control && { control, time: timeOf(event), x: event.clientX, y: event.clientY };
  }
}, { capture: true });

// The second press would take the focus from wherever the first one sent it.
addEventListener("mousedown", (event) => {
  if (isRepeat(event)) event.preventDefault();
});

addEventListener("keydown", (event) => {
  const mayRepeat = event.target.closest("textarea, [data-counts]");
  if (event.repeat && event.key === "Enter" && !mayRepeat) event.preventDefault();
});

addEventListener("input", () => {
  lastPress = null;
});

// The first click may have led to another page.
addEventListener("pagehide", () => {
  sessionStorage.lastPress = JSON.stringify(lastPress, ["time", "x", "y"]);
});
lastPress = JSON.parse(sessionStorage.lastPress ?? "null");
