// A control for each live parameter, made from what its node says of it.

import { on, send } from "./link.js";
import { byId, element, labelled, slider, throttled } from "./widgets.js";

const SEND_MS = 100;
const SETTLE_MS = 1500; // after the user's change, values on their way from the node are old
const PLAYER = "player"; // the node that replays a log: its controls lie over the scene
const ELSEWHERE = ["gait/gait", "simulator/real_time_factor"]; // these have buttons

export function startTuning(robot) {
  let described = "";
  let rows = [];
  let values = {};

  function showValues() {
    for (const { control, row, changedAt } of rows) {
      const value = values[control.node][control.name];
      if (value !== undefined && performance.now() - changedAt >= SETTLE_MS) row.set(value);
    }
  }

  function entry(control) {
    const tell = throttled((value) => send("tune", { node: control.node, name: control.name, value }), SEND_MS);
    const made = { control, changedAt: -Infinity };
    made.row = rowFor(control, (value) => {
      made.changedAt = performance.now();
      tell(value);
    });
    return made;
  }

  function build(controls) {
    const improvises = controls.some((each) => each.choices.includes("improvise"));
    const groupOf = ({ node, name }) => (robot.improvise.includes(name) ? "improvise" : node);
    const wanted = (each) => improvises || groupOf(each) !== "improvise";
    rows = controls.filter((each) => wanted(each) && !ELSEWHERE.includes(`${each.node}/${each.name}`)).map(entry);
    const members = (group) => rows.filter((each) => groupOf(each.control) === group).map((each) => each.row);
    const section = (group) => element("section", {}, element("h2", {}, group), ...members(group));
    const groups = new Set(rows.map((each) => groupOf(each.control)));
    byId("replay").hidden = !groups.delete(PLAYER);
    byId("replay").replaceChildren(...members(PLAYER));
    byId("controls").replaceChildren(...[...groups].map(section));
    byId("save").disabled = !groups.size;
  }

  on("panel", (panel) => {
    if (described !== JSON.stringify(panel.controls)) build(panel.controls);
    [described, values] = [JSON.stringify(panel.controls), panel.values];
    showValues();
  });
  setInterval(showValues, SETTLE_MS); // a value that the node has refused springs back
  byId("save").onclick = () => send("save");
  on("file", ({ text }) => {
    const href = URL.createObjectURL(new Blob([text], { type: "application/yaml" }));
    element("a", { href, download: "legged-params.yaml" }).click();
    URL.revokeObjectURL(href);
  });
}

function rowFor(control, change) {
  const { name, description, kind, bounds, choices } = control;
  if (bounds) return slider({ ...control, whole: kind === "whole" }, change);
  const property = { switch: "checked", text: "value" }[kind] ?? "valueAsNumber";
  const input = choices.length
    ? element("select", { name }, ...choices.map((choice) => element("option", {}, choice)))
    : element("input", { name, type: { switch: "checkbox", text: "text" }[kind] ?? "number" });
  input.onchange = () => change(input[property]);
  return Object.assign(labelled(name, description, input), { set: (value) => (input[property] = value) });
}
