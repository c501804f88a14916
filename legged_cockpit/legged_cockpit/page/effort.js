// What the last few seconds have cost: in all, and for each joint against its torque limit.

import { on } from "./link.js";
import { byId, element, spaced, write } from "./widgets.js";

const NEAR_LIMIT = 0.95;

export function startEffort() {
  let [reading, isStale] = [{}, false];

  function show() {
    const { joints, seconds, missing, cost_of_transport: cost, power, heat } = isStale ? {} : reading;
    const watts = (value) => (typeof value === "number" ? `${rounded(value)} W` : "–");
    for (const id of ["cost", "effort-cost"]) write(id, cost?.toFixed(2) ?? "–");
    for (const id of ["heat", "effort-heat"]) write(id, watts(heat));
    write("effort-power", watts(power));
    const noCost = cost === null ? " There is a cost of transport only while the robot gets somewhere." : "";
    write("effort-about", joints ? `Over the last ${seconds.toFixed(1)} s.${noCost}` : (missing ?? "Nothing is measured."));
    byId("torques").hidden = !joints;
    if (byId("effort-about").offsetParent) byId("joints").replaceChildren(...Object.entries(joints ?? {}).map(row));
  }

  function setStale(stale) {
    if (stale !== isStale) show((isStale = stale));
  }

  on("effort", (message) => show((reading = message)));
  on("frame", (frame) => setStale(frame.state === "no signal"));
  on("offline", () => setStale(true));
  return show;
}

function row([name, { rms_torque: rms, peak_torque: peak, torque_limit: limit }]) {
  const cells = [rms, peak, limit].map((value) => element("td", {}, value === null ? "–" : rounded(value)));
  const made = element("tr", {}, element("th", { scope: "row" }, spaced(name.replace(/_joint$/, ""))), ...cells);
  for (const [part, value] of Object.entries({ rms, peak })) {
    made.style.setProperty(`--${part}`, `${limit ? Math.min((100 * value) / limit, 100) : 0}%`);
  }
  made.classList.toggle("at-limit", Boolean(limit) && peak >= NEAR_LIMIT * limit);
  return made;
}

function rounded(value) {
  return value.toFixed(value < 1 ? 2 : value < 100 ? 1 : 0);
}
