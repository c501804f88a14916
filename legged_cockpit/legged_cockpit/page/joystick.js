// The joystick. The first finger on it drives, and it takes no notice of others.

import { byId, clamp } from "./widgets.js";

const DEAD_ZONE = 0.12; // of its travel

/** Tells `move` of each command, or of null. `backward` is the share of a full pull. Gives a way to let go. */
export function startJoystick(backward, move) {
  const pad = byId("joystick");
  let pointer = null;

  function place(position) {
    const travel = 0.33 * pad.clientWidth;
    pad.firstChild.style.translate = position ? `${position[0] * travel}px ${-position[1] * travel}px` : "";
    move(position && commandAt(position, backward));
  }

  function offsetOf(event) {
    const { left, top, width } = pad.getBoundingClientRect();
    return [(2 * (event.clientX - left)) / width - 1, 1 - (2 * (event.clientY - top)) / width];
  }

  function follow(event) {
    const offset = offsetOf(event);
    if (event.pointerId === pointer) place(offset.map((each) => each / Math.max(1, Math.hypot(...offset))));
  }

  function release() {
    if (pointer === null) return;
    pointer = null;
    place(null);
  }

  pad.onpointerdown = (event) => {
    // A touch on the margin round it would ask for full speed.
    if (pointer !== null || event.button || Math.hypot(...offsetOf(event)) > 1) return;
    pad.setPointerCapture((pointer = event.pointerId));
    follow(event);
  };
  pad.onpointermove = follow;
  pad.onlostpointercapture = (event) => event.pointerId === pointer && release();
  pad.oncontextmenu = (event) => event.preventDefault();
  return release;
}

/** The angle steers and the distance sets the speed, finely near the middle. */
function commandAt([right, up], backward) {
  const length = Math.hypot(right, up);
  const distance = clamp((length - DEAD_ZONE) / (1 - DEAD_ZONE), 0, 1);
  if (!distance) return { forward: 0, left: 0, turn: 0 };
  const forward = up > 0 ? distance ** 1.5 : distance * backward;
  return { forward: (forward * up) / length, left: 0, turn: (-Math.sqrt(distance) * right) / length };
}
