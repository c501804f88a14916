// The buttons beside the scene. A control is shown only while a node offers its service.

import { on, send } from "./link.js";
import { settingRow } from "./settings.js";
import { all, byId, fillButtons, onChoice, press } from "./widgets.js";

const FIRST_PUSH = 0.2; // in sqrt(g L): a step or two for most robots

export function startPanel(robot) {
  let gaits = "";
  let mayStop = false;
  const [usual, most] = [FIRST_PUSH, robot.strongest_push].map((each) => Math.floor(100 * each * robot.speed_scale) / 100);
  let strength = usual;
  byId("strength").append(settingRow({ name: "strength", unit: "m/s", bounds: [0, most], default: usual }, (value) => (strength = value)));

  onChoice("call", (service) => send("call", { service }));
  onChoice("push", (way) => {
    const [forward, left] = way.split(",").map((each) => (each * strength) / robot.speed_scale);
    send("push", { forward, left });
  });
  onChoice("pace", (pace) => send("tune", { node: "simulator", name: "real_time_factor", value: Number(pace) }));
  fillButtons("terrains", "terrain", robot.terrains, (name) => send("terrain", { name }));

  on("panel", ({ services, controls, values, terrain, replay }) => {
    for (const part of all("[data-needs]")) part.hidden = !services.includes(part.dataset.needs);
    mayStop = services.includes("emergency_stop");
    byId("watching").hidden = services.length > 0 || Boolean(replay);
    byId("replaying").hidden = !replay;
    const choices = controls.find((each) => each.node === "gait" && each.name === "gait")?.choices ?? [];
    if (gaits !== String(choices)) fillButtons("gaits", "gait", choices, chooseGait);
    gaits = String(choices);
    if (values.gait.gait) press("gait", values.gait.gait);
    press("terrain", terrain);
    press("pace", values.simulator.real_time_factor);
  });
  on("offline", () => (byId("emergency").disabled = true));
  on("frame", ({ gait }) => {
    byId("emergency").disabled = !mayStop;
    for (const button of byId("gaits").children) button.classList.toggle("in-use", button.dataset.gait === gait);
  });
}

function chooseGait(name) {
  press("gait", name);
  send("gait", { name });
}
