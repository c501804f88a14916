// The buttons beside the scene. A control is shown only while a node offers its service.

import { on, send } from "./link.js";
import { all, byId, fillButtons, onChoice, press, slider } from "./widgets.js";

const FIRST_PUSH = 0.2; // in sqrt(g L): a step or two for most robots

export function startPanel(robot) {
  let gaits = "";
  let strength = FIRST_PUSH;
  const format = (value) => `${(value * robot.speed_scale).toFixed(2)} m/s`;
  const bounds = [0, robot.strongest_push];
  const strengthSlider = slider({ name: "strength", bounds, format }, (value) => (strength = value));
  strengthSlider.set(strength);
  byId("strength").append(strengthSlider);

  onChoice("call", (service) => send("call", { service }));
  onChoice("push", (way) => {
    const [forward, left] = way.split(",").map((each) => each * strength);
    send("push", { forward, left });
  });
  onChoice("pace", (pace) => send("tune", { node: "simulator", name: "real_time_factor", value: Number(pace) }));
  fillButtons("terrains", "terrain", robot.terrains, (name) => send("terrain", { name }));

  on("panel", ({ services, controls, values, terrain }) => {
    for (const part of all("[data-needs]")) part.hidden = !services.includes(part.dataset.needs);
    byId("emergency").disabled = !services.includes("emergency_stop");
    byId("watching").hidden = services.length > 0;
    const choices = controls.find((each) => each.node === "gait" && each.name === "gait")?.choices ?? [];
    if (gaits !== String(choices)) fillButtons("gaits", "gait", choices, chooseGait);
    gaits = String(choices);
    if (values.gait.gait) press("gait", values.gait.gait);
    press("terrain", terrain);
    press("pace", values.simulator.real_time_factor);
  });
  on("frame", ({ gait }) => {
    for (const button of byId("gaits").children) button.classList.toggle("in-use", button.dataset.gait === gait);
  });
}

function chooseGait(name) {
  press("gait", name);
  send("gait", { name });
}
