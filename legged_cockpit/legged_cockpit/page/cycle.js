// A quadruped from the side, through one gait cycle. The node solves the poses; we play them.

import { on, send } from "./link.js";
import { penFor } from "./pen.js";
import { settingRow } from "./settings.js";
import { byId, fillButtons, press, throttled } from "./widgets.js";

const CYCLE_MS = 2000;
const EXTENT = [130, 112]; // of the drawing, in the solver's units
const SHAPE = { height: 0.5, stride: 0.6, lift: 0.5 };

/** Gives `show(shown)`. */
export function startCycle(robot) {
  const wish = { gait: "walk", ...SHAPE };
  const ask = throttled(() => send("cycle", wish), 100);
  let [poses, phase, isPaused, lastMs] = [[], 0, false, 0];
  let drawn = [];
  let animation;

  function pause(paused) {
    isPaused = paused;
    byId("cycle-pause").setAttribute("aria-pressed", paused);
  }

  function choose(changes) {
    Object.assign(wish, changes);
    press("cycle", wish.gait);
    ask();
  }

  function animate(nowMs) {
    if (!isPaused) {
      phase = (phase + (nowMs - lastMs) / CYCLE_MS) % 1;
      scrubber.set(Number(phase.toFixed(2)));
    }
    lastMs = nowMs;
    const canvas = byId("study-view");
    const index = Math.floor(phase * poses.length) % poses.length;
    const wanted = [poses, index, canvas.clientWidth, canvas.clientHeight];
    if (poses.length && wanted.some((each, part) => each !== drawn[part])) draw(penFor(canvas), poses, index);
    drawn = wanted;
    animation = requestAnimationFrame(animate);
  }

  const scrubber = settingRow({ name: "phase", bounds: [0, 1] }, (value) => {
    phase = value;
    pause(true);
  });
  byId("cycle-sliders").append(scrubber);
  for (const [name, value] of Object.entries(SHAPE)) {
    byId("cycle-sliders").append(settingRow({ name, bounds: [0, 1], default: value }, (chosen) => choose({ [name]: chosen })));
  }
  fillButtons("cycle-gaits", "cycle", robot.cycles, (gait) => choose({ gait }));
  byId("cycle-pause").onclick = () => pause(!isPaused);
  on("cycle", (message) => (poses = message.poses));

  return (shown) => {
    cancelAnimationFrame(animation);
    if (!shown) return;
    choose({});
    animation = requestAnimationFrame(animate);
  };
}

function draw(pen, poses, index) {
  const unit = Math.min(pen.width / EXTENT[0], pen.height / EXTENT[1]);
  const ground = pen.height / 2 + 14 * unit;
  const at = ([x, y]) => [pen.width / 2 + x * unit, ground - y * unit];
  const legs = poses[index];
  const drawLeg = (leg, number) => {
    const name = leg.side === "left" ? "dim" : "text"; // we see its right side
    pen.line(poses.map((pose) => at(pose[number].foot)), "plan", 1, 0.5);
    pen.line([leg.hip, leg.knee].map(at), name, 4.2 * unit);
    pen.line([leg.knee, leg.foot].map(at), name, 2.4 * unit);
    for (const joint of [leg.hip, leg.knee]) pen.dot(at(joint), 1.1 * unit, "panel");
    if (leg.contact) pen.dot(at(leg.foot), 4 * unit, "support", 0.3);
    pen.dot(at(leg.foot), 1.9 * unit, leg.contact ? "support" : name);
  };
  pen.line([[0, ground + 2 * unit], [pen.width, ground + 2 * unit]], "line", 2);
  legs.forEach((leg, number) => leg.side === "left" && drawLeg(leg, number));
  const [front, back] = [legs[0].hip, legs.at(-1).hip];
  pen.line([[back[0] - 2, back[1] + 2], [front[0] + 4, front[1] + 2]].map(at), "accent", 13 * unit);
  pen.dot(at([front[0] + 6.5, front[1] + 4]), 1.3 * unit, "panel");
  legs.forEach((leg, number) => leg.side === "right" && drawLeg(leg, number));

  const [left, width, pitch] = [at([-30, 0])[0], 80 * unit, 6 * unit];
  const top = ground + 11 * unit;
  legs.forEach((leg, number) => {
    const y = top + (number + 0.5) * pitch;
    pen.text(leg.id, [left - 3 * unit, y], { align: "right", size: 12, name: leg.contact ? "text" : "dim" });
    pen.line([[left, y], [left + width, y]], "raised", 0.55 * pitch);
    const isDown = (step) => poses[step]?.[number].contact;
    let landing = 0;
    poses.forEach((_, step) => {
      if (!isDown(step)) landing = step + 1;
      if (!isDown(step) || isDown(step + 1)) return;
      const ends = [landing, step + 1].map((each) => [left + (each / poses.length) * width, y]);
      pen.line(ends, "support", 0.55 * pitch);
    });
  });
  const now = left + (index / poses.length) * width;
  pen.line([[now, top - unit], [now, top + legs.length * pitch + unit]], "text", 2);
}
