// Holding the pointer on the ground sets a goal. A click does nothing, and a drag turns the view.

import { send } from "./link.js";
import { byId, throttled } from "./widgets.js";

const HOLD_MS = 350;
const GOAL_MS = 250; // each goal costs a search for a route
const TREMOR = 8; // px that a held pointer may stray

export function startPointer(camera, driving) {
  const aim = throttled((event) => send("goal", camera.rayAt(event.clientX, event.clientY)), GOAL_MS);
  const listen = (type, act) => camera.window.addEventListener(type, act, true);
  let pressed = null;
  let isAiming = false;
  let timer;

  function release() {
    clearTimeout(timer);
    if (isAiming) camera.lock(false);
    [pressed, isAiming] = [null, false];
  }

  function beginAiming() {
    if (driving.holdsStick()) return;
    isAiming = true;
    camera.lock(true);
    driving.letGo();
    aim(pressed);
  }

  listen("pointerdown", (event) => {
    release();
    if (event.button || !event.isPrimary || byId("throttle").hidden || driving.holdsStick()) return;
    pressed = event;
    // On a busy page a timer can overtake the release of a mere click. Input comes before a frame.
    timer = setTimeout(() => requestAnimationFrame(() => pressed === event && beginAiming()), HOLD_MS);
  });
  listen("pointermove", (event) => {
    if (isAiming) aim(event);
    else if (pressed && Math.hypot(event.x - pressed.x, event.y - pressed.y) > TREMOR) release();
  });
  listen("pointerup", release);
  listen("pointercancel", release);
  listen("contextmenu", (event) => event.preventDefault());
}
