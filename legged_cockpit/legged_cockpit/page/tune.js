// A control for each live parameter, made from what its node says of it.

import { on, send } from "./link.js";
import { settingRow } from "./settings.js";
import { byId, element, throttled, write } from "./widgets.js";

const SEND_MS = 100;
const SETTLE_MS = 1500; // after the user's change, values on their way from the node are old
const ELSEWHERE = /^(gait\/gait$|simulator\/real_time_factor$|player\/)/; // these have buttons
const NO_SETTINGS = {
  replay: "A replay has no settings to tune or save: it shows a run that is over.",
  live: "There are no settings to tune or save, because neither gait nor balance is running.",
};

const keyOf = ({ node, name }) => `${node}/${name}`;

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
    made.row = settingRow(control, (value) => {
      made.changedAt = performance.now();
      tell(value);
    });
    made.row.dataset.control = keyOf(control);
    return made;
  }

  function build(controls) {
    const improvises = controls.some((each) => each.choices.includes("improvise"));
    const groupOf = ({ node, name }) => (robot.improvise.includes(name) ? "improvise" : node);
    const wanted = (each) => improvises || groupOf(each) !== "improvise";
    rows = controls.filter((each) => wanted(each) && !ELSEWHERE.test(keyOf(each))).map(entry);
    const members = (group) => rows.filter((each) => groupOf(each.control) === group).map((each) => each.row);
    const section = (group) => element("section", {}, element("h2", {}, group), ...members(group));
    const groups = new Set(rows.map((each) => groupOf(each.control)));
    byId("controls").replaceChildren(...[...groups].map(section));
  }

  on("panel", (panel) => {
    const controls = panel.replay ? [] : panel.controls;
    if (described !== JSON.stringify(controls)) build(controls);
    [described, values] = [JSON.stringify(controls), panel.values];
    showValues();
    byId("save").disabled = byId("save-help").hidden = !rows.length;
    write("save-reason", rows.length ? "" : NO_SETTINGS[panel.replay ? "replay" : "live"]);
  });
  on("note", ({ ok, text, about }) => ok || rows.find((each) => keyOf(each.control) === about)?.row.refuse(text));
  setInterval(showValues, SETTLE_MS); // a value that the node has refused springs back
  byId("save").onclick = () => send("save");
  on("file", ({ text }) => {
    const href = URL.createObjectURL(new Blob([text], { type: "application/yaml" }));
    element("a", { href, download: "legged-params.yaml" }).click();
    URL.revokeObjectURL(href);
  });
}
