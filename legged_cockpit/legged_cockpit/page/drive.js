// The keys, the stages and the joystick. The node stops the robot if our heartbeat stops.

import { on, send } from "./link.js";
import { byId, clamp, fillButtons, press } from "./widgets.js";

const HEARTBEAT_MS = 100;
const DEAD_ZONE = 0.12; // of the joystick's travel
const KEYS = {
  KeyW: "up", ArrowUp: "up", KeyS: "down", ArrowDown: "down",
  KeyA: "left", ArrowLeft: "left", KeyD: "right", ArrowRight: "right",
  KeyQ: "stepLeft", KeyE: "stepRight", Space: "halt",
};

/** Gives `listenTo(window)`, for the scene's frame, `letGo()` and `setBlind(blind)`. */
export function startDriving(robot) {
  const names = ["stop", ...robot.stages.map((each) => each.name)];
  const shares = [0, ...robot.stages.map((each) => each.speed / robot.stages.at(-1).speed)];
  const held = new Set();
  let stage = 0;
  let stick = null;
  let mayDrive = false;
  let isBlind = false;

  function beat() {
    const axis = (plus, minus) => held.has(plus) - held.has(minus);
    const forward = held.has("back") ? -shares[1] : shares[stage];
    const keys = { forward, left: axis("stepLeft", "stepRight"), turn: axis("left", "right") };
    const command = stick ?? keys;
    if (command.forward || command.turn) byId("hint").hidden = true;
    send("drive", command);
  }

  function setStage(next) {
    stage = clamp(next, 0, names.length - 1);
    press("stage", names[stage]);
    beat();
  }

  function letGo() {
    held.clear();
    releaseStick();
    setStage(0);
  }

  function halt() {
    send("halt");
    letGo();
  }

  /** Nobody drives a robot that they cannot see. */
  function setBlind(blind) {
    isBlind = blind;
    if (blind) letGo();
  }

  function onKey(event) {
    const action = KEYS[event.code];
    if (!action) return;
    event.stopImmediatePropagation(); // viser would fly its camera
    if (event.type === "keyup") {
      held.delete(action === "down" ? "back" : action);
      return beat();
    }
    const isForControl = event.code.startsWith("Arrow") && event.target.matches?.("input, select");
    if (!mayDrive || isBlind || isForControl || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    if (event.repeat) return;
    if (action === "halt") return halt();
    if (action === "down" && stage === 0) held.add("back");
    if (action !== "down") held.add(action);
    setStage(stage + (action === "up") - (action === "down"));
  }

  function listenTo(target) {
    for (const type of ["keydown", "keyup"]) target.addEventListener(type, onKey, true);
    // A key that is let go in another window never tells us. Focus may only be entering our frame.
    target.addEventListener("blur", () => setTimeout(() => document.hasFocus() || letGo()));
  }

  const releaseStick = startJoystick((position) => {
    stick = position && stickCommand(position, shares[1]);
    if (stage) setStage(0);
  });
  fillButtons("stages", "stage", names, (name) => (name === "stop" ? halt() : setStage(names.indexOf(name))));
  listenTo(window);
  on("panel", (panel) => (mayDrive = panel.services.includes("set_gait")));
  on("frame", (frame) => frame.held && letGo());
  on("offline", letGo);
  document.addEventListener("visibilitychange", letGo);
  setInterval(() => document.hidden || beat(), HEARTBEAT_MS);
  setStage(0);
  return { listenTo, letGo, setBlind };
}

/** The angle steers and the distance sets the speed, finely near the middle. */
function stickCommand([right, up], backward) {
  const length = Math.hypot(right, up);
  const distance = clamp((length - DEAD_ZONE) / (1 - DEAD_ZONE), 0, 1);
  if (!distance) return { forward: 0, left: 0, turn: 0 };
  const forward = up > 0 ? distance ** 1.5 : distance * backward;
  return { forward: (forward * up) / length, left: 0, turn: (-Math.sqrt(distance) * right) / length };
}

/** Tells `move` of [right, up] in the unit circle, or of null. Gives a way to let it go. */
function startJoystick(move) {
  const pad = byId("joystick");
  let pointer = null;

  function place(position) {
    const travel = 0.33 * pad.clientWidth;
    pad.firstChild.style.translate = position ? `${position[0] * travel}px ${-position[1] * travel}px` : "";
    move(position);
  }

  function follow(event) {
    if (event.pointerId !== pointer) return;
    const { left, top, width } = pad.getBoundingClientRect();
    const offset = [(2 * (event.clientX - left)) / width - 1, 1 - (2 * (event.clientY - top)) / width];
    place(offset.map((each) => each / Math.max(1, Math.hypot(...offset))));
  }

  function release() {
    pointer = null;
    place(null);
  }

  pad.onpointerdown = (event) => {
    pad.setPointerCapture((pointer = event.pointerId));
    follow(event);
  };
  pad.onpointermove = follow;
  pad.onlostpointercapture = release;
  return release;
}
