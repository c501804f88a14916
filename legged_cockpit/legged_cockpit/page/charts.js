// The support polygon from above, the footfall diagram, and plots of the margins and the speed.

import { on } from "./link.js";
import { penFor } from "./pen.js";
import { IS_LIGHT } from "./viewer.js";
import { byId, clamp } from "./widgets.js";

const FOOTFALL_SECONDS = 4;
const REDRAW_MS = IS_LIGHT ? 250 : 66;
const LONGEST_GAP = 0.25; // s between two samples that a line may join
const GUTTER = 30; // px, for the labels
const [TIME, CONTACTS, STATIC, ZMP, CAPTURE, SPEED, COMMAND] = [0, 1, 2, 3, 4, 5, 6];

export function startCharts(robot) {
  let samples = [];
  let [support, isDown] = [null, false];
  let drawnAt = 0;
  let asked = false;

  on("plots", (message) => (samples = message.samples));
  on("frame", (frame) => {
    samples.push(...frame.samples);
    while (samples.length && samples[0][TIME] < samples.at(-1)[TIME] - robot.plot_seconds) samples.shift();
    [support, isDown] = [frame.support, frame.is_down];
    if (asked || performance.now() - drawnAt < REDRAW_MS) return;
    asked = true;
    requestAnimationFrame(draw);
  });

  function draw() {
    [asked, drawnAt] = [false, performance.now()];
    const pen = penFor(byId("support"));
    if (support) drawSupport(pen, robot, support);
    else if (isDown) pen.text("not on its feet", [pen.width / 2, pen.height / 2], { align: "center", size: 11 });
    drawFootfalls(penFor(byId("footfalls")), robot.legs, samples);
    const margins = { com: STATIC, zmp: ZMP, capture: CAPTURE };
    plot(penFor(byId("margins")), samples, robot.plot_seconds, margins, 100, 10 * robot.length, true);
    const speeds = { plan: COMMAND, accent: SPEED };
    plot(penFor(byId("speeds")), samples, robot.plot_seconds, speeds, 1, 0.2 * robot.speed_scale, false);
  }
}

/** The robot heads to the right. */
function drawSupport(pen, robot, { polygon, feet, contacts, zmp, capture }) {
  const reach = robot.span + 0.25 * robot.length;
  const scale = Math.min(pen.width / 2 / reach, pen.height / 2 / (0.85 * reach));
  const at = ([ahead, left]) => [
    clamp(pen.width / 2 + ahead * scale, 4, pen.width - 4),
    clamp(pen.height / 2 - left * scale, 4, pen.height - 4),
  ];
  pen.line([[0, pen.height / 2], [pen.width, pen.height / 2]], "line");
  pen.line([[pen.width / 2, 0], [pen.width / 2, pen.height]], "line");
  pen.text("ahead ›", [pen.width, pen.height - 6], { align: "right" });
  pen.area(polygon.map(at), "support", 0.22);
  pen.line([...polygon, ...polygon.slice(0, 1)].map(at), "support", 1.5);
  feet.forEach((foot, leg) => {
    if (!contacts[leg]) pen.ring(at(foot), 3, "dim");
    else if (!robot.sole) pen.dot(at(foot), 4, "support");
  });
  pen.ring(at([0, 0]), 6, "com");
  pen.dot(at(capture), 3.5, "capture");
  if (zmp) pen.dot(at(zmp), 3.5, "zmp");
}

/** A bar is a foot on the ground. The left legs come first. */
function drawFootfalls(pen, legs, samples) {
  const order = legs.map((_, leg) => leg).sort((a, b) => legs[a].short.localeCompare(legs[b].short));
  const x = timeAxis(pen, samples, FOOTFALL_SECONDS);
  const pitch = pen.height / legs.length;
  const thickness = Math.min(0.68 * pitch, 20);
  order.forEach((leg, row) => {
    const top = (row + 0.5) * pitch - thickness / 2;
    const name = legs[leg].short.startsWith("L") ? "support" : "capture";
    pen.text(legs[leg].short, [0, top + thickness / 2]);
    pen.box([GUTTER, top], [pen.width - GUTTER, thickness], "raised", 0.6);
    // A bar lasts until the first sample with the foot up.
    const isDown = (index) => (samples[index]?.[CONTACTS] >> leg) & 1;
    for (const stance of stretches(samples, (_, index) => isDown(index) || (isDown(index - 1) && "last"))) {
      const [from, to] = [Math.max(x(stance[0]), GUTTER), x(stance.at(-1))];
      if (to > from) pen.box([from, top], [to - from, thickness], name, 0.9);
    }
  });
}

function plot(pen, samples, seconds, columns, unit, least, signed) {
  const values = Object.values(columns).flatMap((column) => samples.map((each) => each[column] ?? 0));
  const top = roundUp(Math.max(least, unit * Math.max(...values)));
  const bottom = signed ? -roundUp(Math.max(least, -unit * Math.min(...values))) : 0;
  const x = timeAxis(pen, samples, seconds);
  const y = (value) => 6 + ((top - value) / (top - bottom)) * (pen.height - 12);
  for (const level of [bottom, signed ? 0 : top / 2, top]) {
    pen.line([[GUTTER, y(level)], [pen.width, y(level)]], level ? "line" : "dim", 1, level ? 1 : 0.5);
    const isCrowded = level === 0 && signed && Math.min(y(0) - y(top), y(bottom) - y(0)) < 10;
    if (!isCrowded) pen.text(String(Number(level.toPrecision(3))), [GUTTER - 5, y(level)], { align: "right" });
  }
  for (const [name, column] of Object.entries(columns)) {
    for (const stretch of stretches(samples, (each) => each[column] !== null)) {
      pen.line(stretch.map((each) => [x(each), y(each[column] * unit)]), name, 1.5);
    }
  }
}

/** The unbroken runs of samples that `belongs`, which may call one the "last". Nothing is drawn across a gap. */
function stretches(samples, belongs) {
  const found = [];
  let isOpen = false;
  samples.forEach((sample, index) => {
    const verdict = belongs(sample, index);
    if (verdict && !(isOpen && sample[TIME] - samples[index - 1][TIME] <= LONGEST_GAP)) found.push([]);
    if (verdict) found.at(-1).push(sample);
    isOpen = verdict && verdict !== "last";
  });
  return found;
}

function timeAxis(pen, samples, seconds) {
  const now = samples.at(-1)?.[TIME];
  return (sample) => pen.width - ((now - sample[TIME]) / seconds) * (pen.width - GUTTER);
}

function roundUp(value) {
  const decade = 10 ** Math.floor(Math.log10(value));
  return decade * [1, 2, 3, 5, 10].find((step) => step * decade >= value);
}
