// The state and the figures, in words. No figure is shown that is stale, or not valid.

import { on } from "./link.js";
import { spaced, byId, write } from "./widgets.js";

const FIGURES_MS = 150; // digits that change faster cannot be read

export function startReadouts(robot) {
  let writtenAt = 0;
  document.title = `${robot.name} · legged`;
  write("name", robot.name);
  const facts = [`${robot.legs.length} legs`, `${Number(robot.mass.toPrecision(3))} kg`, robot.namespace];
  write("about", facts.filter(Boolean).join(" · "));

  on("frame", (frame) => {
    if (performance.now() - writtenAt < FIGURES_MS) return;
    writtenAt = performance.now();
    writeFigures(frame);
  });
}

export function writeFigures(frame) {
  const centimetres = (metres) => `${metres < 0 ? "−" : "+"}${Math.abs(100 * metres).toFixed(1)}`;
  const measured = (value, digits, unit = "") => {
    if (frame.is_down) return "not valid";
    return typeof value === "number" ? value.toFixed(digits) + unit : "–";
  };
  write("state", frame.state);
  byId("state").dataset.state = frame.state;
  byId("figures").classList.toggle("down", Boolean(frame.is_down));
  write("speed", measured(frame.speed, 2));
  write("gait", spaced(frame.gait ?? "") || "–");
  write("froude", measured(frame.froude, 2));
  write("strategy", frame.strategy ?? "–");
  write("grade", frame.grade?.toLowerCase() || "–");
  write("steps", String(frame.steps ?? "–"));
  write("height", measured(frame.height, 3, " m"));
  write("pace", typeof frame.pace === "number" ? `${frame.pace.toFixed(2)}×` : "–");
  for (const index of [0, 1, 2]) {
    const margin = frame.margins?.[index];
    write(`margin${index}`, typeof margin === "number" ? centimetres(margin) : "–");
  }
  const offset = frame.support?.offset;
  write("offset", offset ? `ZMP ${offset.map(centimetres).join(", ")} cm` : "no ZMP");
}
