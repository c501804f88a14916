// The state, the figures and the notices, in words.

import { on } from "./link.js";
import { byId, spaced, write } from "./widgets.js";

const NOTE_MS = 4000;
const FIGURES_MS = 150; // digits that change faster cannot be read
const ADVICE = {
  fallen: "The robot has fallen.",
  passive: "The joints are passive. Stand clear, then press Stand up.",
  stopped: "Stopped. Press Clear stop, then Stand up.",
  waiting: "Waiting for balance/state…",
  "no signal": "Nothing is arriving on balance/state.",
};

export function startReadouts(robot) {
  let writtenAt = 0;
  let noteTimer;
  let services = [];
  let isPaused = false;
  document.title = `${robot.name} · legged`;
  write("name", robot.name);
  const facts = [`${robot.legs.length} legs`, `${Number(robot.mass.toPrecision(3))} kg`, robot.namespace];
  write("about", facts.filter(Boolean).join(" · "));

  on("panel", (panel) => {
    services = panel.services;
    isPaused = panel.values.simulator.real_time_factor === 0 || panel.values.player.paused;
  });
  on("frame", (frame) => {
    if (performance.now() - writtenAt < FIGURES_MS) return;
    writtenAt = performance.now();
    const state = isPaused ? "paused" : frame.state;
    showState(state);
    const problem = [advice(state, services), ...frame.problems].filter(Boolean).join(" · ");
    write("advice", problem);
    byId("problem").hidden = !problem;
    byId("get-up").hidden = !(state === "fallen" && services.includes("get_up"));
    notice("goal", frame.status);
    if (frame.margins) writeFigures(frame);
  });
  on("note", ({ ok, text }) => {
    notice("note", text);
    byId("note").className = ok ? "" : "refused";
    clearTimeout(noteTimer);
    noteTimer = setTimeout(() => notice("note", ""), NOTE_MS);
  });
}

export function showState(state) {
  write("state", state);
  byId("state").dataset.state = state;
}

function advice(state, services) {
  if (state === "fallen" && services.includes("get_up")) return `${ADVICE.fallen} Stand clear, then press Get up. After any other stop, press Clear stop first.`;
  const needsButtons = state === "passive" || state === "stopped";
  return needsButtons && !services.includes("stand_up") ? "" : ADVICE[state];
}

function notice(id, text) {
  write(id, text ?? "");
  byId(id).hidden = !text;
}

function writeFigures(frame) {
  const centimetres = (metres) => `${metres < 0 ? "−" : "+"}${Math.abs(100 * metres).toFixed(1)}`;
  write("speed", frame.speed.toFixed(2));
  write("gait", spaced(frame.gait) || "–");
  write("froude", frame.froude.toFixed(2));
  write("strategy", frame.strategy);
  write("grade", frame.grade.toLowerCase() || "–");
  write("steps", String(frame.steps));
  write("height", `${frame.height.toFixed(3)} m`);
  write("pace", frame.pace === null ? "–" : `${frame.pace.toFixed(2)}×`);
  frame.margins.forEach((margin, index) => write(`margin${index}`, centimetres(margin)));
  const offset = frame.support.offset;
  write("offset", offset ? `ZMP ${offset.map(centimetres).join(", ")} cm` : "no ZMP");
}
