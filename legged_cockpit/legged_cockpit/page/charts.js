// The support polygon from above, the footfall diagram, and plots of the margins and the speed.

import { on } from "./link.js";
import { penFor } from "./pen.js";
import { IS_LIGHT } from "./viewer.js";
import { byId, clamp } from "./widgets.js";

const PLOT_SECONDS = 6;
const FOOTFALL_SECONDS = 4;
const REDRAW_MS = IS_LIGHT ? 250 : 66;
const GUTTER = 30; // px, for the labels
const [TIME, CONTACTS, STATIC, ZMP, CAPTURE, SPEED, COMMAND] = [0, 1, 2, 3, 4, 5, 6];

export function startCharts(robot) {
  let samples = [];
  let support = null;
  let drawnAt = 0;
  let asked = false;

  on("frame", (frame) => {
    for (const sample of frame.samples ?? []) {
      if (sample[TIME] < samples.at(-1)?.[TIME]) samples = [];
      samples.push(sample);
    }
    while (samples.length && samples[0][TIME] < samples.at(-1)[TIME] - PLOT_SECONDS) samples.shift();
    support = frame.support;
    if (asked || performance.now() - drawnAt < REDRAW_MS) return;
    asked = true;
    requestAnimationFrame(draw);
  });

  function draw() {
    [asked, drawnAt] = [false, performance.now()];
    if (support) drawSupport(penFor(byId("support")), robot, support);
    drawFootfalls(penFor(byId("footfalls")), robot.legs, samples);
    const margins = { com: STATIC, zmp: ZMP, capture: CAPTURE };
    plot(penFor(byId("margins")), samples, margins, 100, 10 * robot.length, true);
    const speeds = { plan: COMMAND, accent: SPEED };
    plot(penFor(byId("speeds")), samples, speeds, 1, 0.2 * robot.speed_scale, false);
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
    let landed = null;
    samples.forEach((sample, index) => {
      const isDown = (sample[CONTACTS] >> leg) & 1;
      if (isDown) landed ??= Math.max(x(sample), GUTTER);
      if (landed === null || (isDown && index < samples.length - 1)) return;
      if (x(sample) > landed) pen.box([landed, top], [x(sample) - landed, thickness], name, 0.9);
      landed = null;
    });
  });
}

function plot(pen, samples, columns, unit, least, signed) {
  const values = Object.values(columns).flatMap((column) => samples.map((each) => each[column]));
  const top = roundUp(Math.max(least, unit * Math.max(...values)));
  const bottom = signed ? -roundUp(Math.max(least, -unit * Math.min(...values))) : 0;
  const x = timeAxis(pen, samples, PLOT_SECONDS);
  const y = (value) => 6 + ((top - value) / (top - bottom)) * (pen.height - 12);
  for (const level of [bottom, signed ? 0 : top / 2, top]) {
    pen.line([[GUTTER, y(level)], [pen.width, y(level)]], level ? "line" : "dim", 1, level ? 1 : 0.5);
    const isCrowded = level === 0 && signed && Math.min(y(0) - y(top), y(bottom) - y(0)) < 10;
    if (!isCrowded) pen.text(String(Number(level.toPrecision(3))), [GUTTER - 5, y(level)], { align: "right" });
  }
  for (const [name, column] of Object.entries(columns)) {
    pen.line(samples.map((each) => [x(each), y(each[column] * unit)]), name, 1.5);
  }
}

function timeAxis(pen, samples, seconds) {
  const now = samples.at(-1)?.[TIME];
  return (sample) => pen.width - ((now - sample[TIME]) / seconds) * (pen.width - GUTTER);
}

function roundUp(value) {
  const decade = 10 ** Math.floor(Math.log10(value));
  return decade * [1, 2, 3, 5, 10].find((step) => step * decade >= value);
}
