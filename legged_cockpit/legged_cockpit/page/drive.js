// The keys, the stages and the joystick. The node stops the robot if our heartbeat stops.

import { startJoystick } from "./joystick.js";
import { listenForKeys, onKey } from "./keys.js";
import { on, send } from "./link.js";
import { showNote } from "./notices.js";
import { byId, clamp, fillButtons, press } from "./widgets.js";

const HEARTBEAT_MS = 100;
const KEYS = {
  KeyW: "up", ArrowUp: "up", KeyS: "down", ArrowDown: "down",
  KeyA: "left", ArrowLeft: "left", KeyD: "right", ArrowRight: "right",
  KeyQ: "stepLeft", KeyE: "stepRight", Space: "halt", Escape: "halt",
};

/** Gives `listenTo(window)`, for the scene's frame, `letGo()`, `holdsStick()` and `setBlind(blind)`. */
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
    if (!document.hidden) send("drive", command);
  }

  function setStage(next) {
    stage = clamp(next, 0, names.length - 1);
    press("stage", names[stage]);
    beat();
  }

  function letGo(reason) {
    if (reason && (stage || stick || held.size)) showNote(`The robot stopped, because ${reason}.`);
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
    if (blind) letGo("Study hides it");
  }

  function takeKey({ code, type, repeat }) {
    const action = KEYS[code];
    if (!action || !mayDrive) return false;
    if (type === "keyup") {
      if (held.delete(action === "down" ? "back" : action)) beat();
    } else if (action === "halt") {
      if (!repeat) halt();
    } else if (isBlind) {
      return false;
    } else if (!repeat) {
      if (action === "down" && stage === 0) held.add("back");
      if (action !== "down") held.add(action);
      setStage(stage + (action === "up") - (action === "down"));
    }
    return true;
  }

  function listenTo(target) {
    // A key that is let go in another window never tells us. Focus may only be entering our frame.
    target.addEventListener("blur", () => setTimeout(() => document.hasFocus() || letGo("the page lost the focus")));
    listenForKeys(target);
  }

  const releaseStick = startJoystick(shares[1], (command) => {
    stick = command;
    if (stage || !command) setStage(0);
  });
  fillButtons("stages", "stage", names, (name) => (name === "stop" ? halt() : setStage(names.indexOf(name))));
  onKey(takeKey);
  listenTo(window);
  on("panel", (panel) => (mayDrive = panel.services.includes("set_gait")));
  on("frame", (frame) => frame.held && letGo());
  on("offline", () => letGo());
  document.addEventListener("visibilitychange", () => {
    if (document.hidden) send("away", { cause: "hidden" });
    letGo();
  });
  setInterval(beat, HEARTBEAT_MS);
  setStage(0);
  return { listenTo, letGo, setBlind, holdsStick: () => stick !== null };
}
