// The pendulum walker from above, heading right. The node runs it.

import { on, send } from "./link.js";
import { penFor } from "./pen.js";
import { settingRow } from "./settings.js";
import { byId, onChoice, press, throttled } from "./widgets.js";

const EXTENT = [1.7, 1.2]; // m that are always in view
const GRID = 0.25; // m
const TRAIL = 120; // states
const PRINTS = 12;
const FIRST_PUSH = 0.4; // m/s

/** Gives `show(shown)`. */
export function startPendulum(robot) {
  const tell = (action, fields) => send("pendulum", { action, ...fields });
  const settings = {};
  const tune = throttled(() => tell("tune", { settings }), 100);
  let [trail, prints, strength, isShown] = [[], [], FIRST_PUSH, false];
  let animation;

  const push = { name: "push", unit: "m/s", bounds: [0, 3], default: FIRST_PUSH };
  byId("pendulum-strength").append(settingRow(push, (value) => (strength = value)));
  for (const parameter of robot.pendulum) {
    byId("pendulum-sliders").append(settingRow(parameter, (value) => tune((settings[parameter.name] = value))));
  }
  onChoice("action", tell);
  onChoice("shove", (way) => tell("push", { push: way.split(",").map((each) => each * strength) }));

  on("pendulum", (state) => {
    const last = trail.at(-1);
    if (state.time < last?.time) [trail, prints] = [[], []];
    if (state.steps > last?.steps) prints = [...prints.slice(-PRINTS), last.other_foot];
    if (state.time !== last?.time) trail = [...trail.slice(-TRAIL), state];
    press("action", state.strategy === "fallen" ? "" : state.walking ? "walk" : "stand");
    byId("pendulum").dataset.strategy = state.strategy;
    cancelAnimationFrame(animation);
    animation = requestAnimationFrame(() => isShown && draw(penFor(byId("study-view")), state, trail, prints));
  });

  return (shown) => {
    if (shown !== isShown) tell(shown ? "watch" : "leave");
    isShown = shown;
  };
}

function draw(pen, state, trail, prints) {
  const scale = Math.min(pen.width / EXTENT[0], pen.height / EXTENT[1]);
  const recent = trail.slice(-25);
  const middle = [state.com[0], recent.reduce((sum, each) => sum + each.com[1], 0) / recent.length];
  const at = ([x, y]) => [0.55 * pen.width + (x - middle[0]) * scale, 0.56 * pen.height - (y - middle[1]) * scale];
  const sole = [state.settings.sole_length * scale, state.settings.sole_width * scale];
  const foot = (centre, ...style) => pen.box(at(centre).map((each, axis) => each - sole[axis] / 2), sole, ...style);
  const hasFallen = state.strategy === "fallen";

  const [origin, pitch] = [at([0, 0]), GRID * scale];
  for (let x = origin[0] % pitch; x < pen.width; x += pitch) pen.line([[x, 0], [x, pen.height]], "raised");
  for (let y = origin[1] % pitch; y < pen.height; y += pitch) pen.line([[0, y], [pen.width, y]], "raised");
  prints.forEach((print, age) => foot(print, "footprint", (0.3 * (age + 1)) / prints.length));
  if (!hasFallen) {
    pen.area(state.polygon.map(at), "support", 0.22);
    pen.line([...state.polygon, state.polygon[0]].map(at), "support", 1.5);
  }
  foot(state.stance_foot, "support", 0.8);
  foot(state.other_foot, state.next_foothold ? "footprint" : "support", state.next_foothold ? 0.35 : 0.8);
  if (state.next_foothold) foot(state.next_foothold, "plan", 1, 2);
  pen.line([state.zmp, state.com].map(at), "dim", 2);
  for (const [field, name, radius] of [["com", "com", 11], ["capture_point", "capture", 6], ["zmp", "zmp", 5]]) {
    pen.line(trail.map((each) => at(each[field])), name, 1.5, 0.55);
    pen.dot(at(state[field]), radius, hasFallen && field === "com" ? "bad" : name);
  }

  const pair = (values, unit) => `${values.map((each) => each.toFixed(2).replace("-0.00", "0.00")).join(", ")} ${unit}`;
  const feet = state.next_foothold ? [state.stance_foot] : [state.stance_foot, state.other_foot];
  const centre = [0, 1].map((axis) => feet.reduce((sum, each) => sum + each[axis], 0) / feet.length);
  const offset = (point) => (hasFallen ? "not valid" : pair(point.map((each, axis) => each - centre[axis]), "m"));
  const title = hasFallen ? "Fallen: the step was out of reach" : `Strategy: ${state.strategy}`;
  pen.text(title, [18, 26], { name: hasFallen ? "bad" : "text", size: pen.width < 400 ? 14 : 17, weight: 600 });
  [
    ["com", "Velocity", pair(state.velocity, "m/s")],
    ["zmp", state.next_foothold ? "ZMP in the sole" : "ZMP between the feet", offset(state.zmp)],
    ["capture", "Capture point", offset(state.capture_point)],
    ["dim", "Steps", String(state.steps)],
    ["dim", "Largest push, standing", pair(state.largest_push, "m/s")],
    ...(hasFallen ? [["text", "Press Walk or Stand to start again.", ""]] : []),
  ].forEach(([name, label, value], row) => {
    pen.text(label, [18, 54 + 19 * row], { name, size: 12 });
    pen.text(value, [275, 54 + 19 * row], { name: "text", size: 12, align: "right" });
  });
}
