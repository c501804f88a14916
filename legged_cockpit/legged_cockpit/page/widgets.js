// Small pieces of the page. Whatever comes from the node is set as text, never as markup.

const WIDEST_LINEAR = 200; // a slider whose ends differ by more is logarithmic
const NOTCHES = 200;

export const byId = (id) => document.getElementById(id);
export const all = (selector) => [...document.querySelectorAll(selector)];
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
export const spaced = (name) => name.replaceAll("_", " ");

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function write(id, text) {
  const target = byId(id);
  if (target.textContent !== text) target.textContent = text;
}

/** A button for each name, with the name in `data-KEY`. */
export function fillButtons(id, key, names, choose) {
  const button = (name) => {
    const made = element("button", { onclick: () => choose(name) }, spaced(name));
    made.dataset[key] = name;
    return made;
  };
  byId(id).replaceChildren(...names.map(button));
}

/** Calls `choose` with the `data-KEY` of whichever button is clicked. */
export function onChoice(key, choose) {
  for (const button of all(`button[data-${key}]`)) button.onclick = () => choose(button.dataset[key]);
}

export function press(key, value) {
  for (const button of all(`button[data-${key}]`)) {
    button.setAttribute("aria-pressed", button.dataset[key] === String(value));
  }
}

/** Gives the row, with `set(value)` to show a value that has come from elsewhere. */
export function slider({ name, description, bounds: [low, high], whole, format }, change) {
  const logarithmic = low > 0 && high / low > WIDEST_LINEAR;
  const [toNotch, fromNotch] = logarithmic ? [Math.log, Math.exp] : [Number, Number];
  const [min, max] = [toNotch(low), toNotch(high)];
  const step = whole ? 1 : 10 ** Math.round(Math.log10((max - min) / NOTCHES));
  const input = element("input", { type: "range", name, min, max, step });
  const output = element("output");
  const show = (value) => {
    output.value = format?.(value) ?? (whole ? value : value.toFixed(2));
    input.style.setProperty("--fill", `${(100 * (toNotch(value) - min)) / (max - min)}%`);
  };
  input.oninput = () => {
    const value = clamp(Number(fromNotch(input.value).toPrecision(4)), low, high);
    show(value);
    change(value);
  };
  const set = (value) => {
    input.value = toNotch(value);
    show(value);
  };
  return Object.assign(labelled(name, description, output, input), { set });
}

export function labelled(name, description, ...parts) {
  const help = description ? [element("small", {}, description)] : [];
  return element("label", { className: "control" }, element("span", {}, spaced(name)), ...parts, ...help);
}

/** At most one call in each period, and the last one is never lost. */
export function throttled(act, periodMs) {
  let waiting = null;
  let timer = null;
  const flush = () => {
    timer = waiting && setTimeout(flush, periodMs);
    if (waiting) act(...waiting);
    waiting = null;
  };
  return (...values) => {
    waiting = values;
    if (!timer) flush();
  };
}
