// The row of one setting: its value, which can be typed, its range and default, and a way to reset it.

import { clamp, element, numberIn, spaced } from "./widgets.js";

const WIDEST_LINEAR = 200; // a slider whose ends differ by more is logarithmic
const NOTCHES = 200;

/** Gives the row, with `set(value)` to show a value from elsewhere, and `refuse(reason)`. */
export function settingRow(setting, change) {
  const { name, description, kind = "number", bounds, choices = [], unit = "", default: usual } = setting;
  const error = element("small", { className: "error", role: "alert", hidden: true });
  const refuse = (reason) => Object.assign(error, { textContent: reason, hidden: !reason });
  const choose = (value) => {
    refuse("");
    set(value);
    change(value);
  };
  const inputs = [];
  if (kind === "switch") inputs.push(plain(element("input", { type: "checkbox", name }), "checked", choose));
  else if (choices.length) inputs.push(plain(menu(name, choices), "value", choose));
  else if (kind === "text") inputs.push(plain(element("input", { type: "text", name }), "value", choose));
  else inputs.push(numberBox(setting, choose, refuse), ...(bounds ? [slider(setting, choose)] : []));

  const reset = element("button", { className: "restore", ariaLabel: `Reset ${spaced(name)}`, onclick: () => choose(usual) }, "Reset");
  function set(value) {
    for (const input of inputs) input.show(value);
    reset.disabled = usual === undefined || value === usual;
  }

  const [first, ...others] = inputs;
  const facts = [bounds && `${shown(bounds[0])} to ${shown(bounds[1])} ${unit}`.trim(), usual !== undefined && `default ${shown(usual)}`];
  const help = element("small", {}, description ?? "", " ", element("i", {}, facts.filter(Boolean).join(", ")));
  const label = element("label", {}, element("span", {}, spaced(name) + (unit && `, ${unit}`)), first);
  const parts = [label, reset, ...others, error, ...(description ? [help] : [])];
  const row = Object.assign(element("div", { className: "control" }, ...parts), { set, refuse });
  if (usual !== undefined) set(usual);
  else reset.disabled = true;
  return row;
}

function shown(value) {
  if (typeof value === "boolean") return value ? "on" : "off";
  return typeof value === "number" ? String(Number(value.toPrecision(6))) : value;
}

function menu(name, choices) {
  return element("select", { name }, ...choices.map((choice) => element("option", {}, choice)));
}

function plain(input, property, choose) {
  input.onchange = () => choose(input[property]);
  const isTyping = () => input.type === "text" && document.activeElement === input;
  return Object.assign(input, { show: (value) => isTyping() || (input[property] = value) });
}

function numberBox({ name, kind, bounds = null }, choose, refuse) {
  const input = element("input", { type: "text", inputMode: bounds?.[0] >= 0 ? "decimal" : "text", autocomplete: "off" });
  let current;
  input.onchange = () => {
    const [text, value] = [input.value.trim(), numberIn(input.value)];
    let rule = "";
    if (!Number.isFinite(value)) rule = "a number";
    else if (kind === "whole" && !Number.isInteger(value)) rule = "a whole number";
    else if (bounds && (value < bounds[0] || value > bounds[1])) rule = `from ${bounds.map(shown).join(" to ")}`;
    if (rule) refuse(`The ${spaced(name)} must be ${rule}, not “${text.slice(0, 20)}”. It stays at ${shown(current)}.`);
    else choose(value);
  };
  input.onblur = () => (input.value = shown(current) ?? "");
  const show = (value) => {
    current = value;
    if (document.activeElement !== input) input.value = shown(value);
  };
  return Object.assign(input, { show });
}

function slider({ name, kind, bounds: [low, high] }, choose) {
  const logarithmic = kind !== "whole" && low > 0 && high / low > WIDEST_LINEAR;
  const [toNotch, fromNotch] = logarithmic ? [Math.log, Math.exp] : [Number, Number];
  const [min, max] = [toNotch(low), toNotch(high)];
  const step = kind === "whole" ? 1 : 10 ** Math.round(Math.log10((max - min) / NOTCHES));
  const input = element("input", { type: "range", name, ariaLabel: spaced(name), min, max, step });
  input.oninput = () => choose(clamp(Number(fromNotch(input.value).toPrecision(4)), low, high));
  const show = (value) => {
    input.value = toNotch(value);
    input.style.setProperty("--fill", `${(100 * (toNotch(value) - min)) / (max - min)}%`);
  };
  return Object.assign(input, { show });
}
