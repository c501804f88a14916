// Small pieces of the page. Whatever comes from the node is set as text, never as markup.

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

/** NaN for what is no number. A phone's keypad may have a comma for the point. */
export function numberIn(text) {
  return text.trim() ? Number(text.replace(",", ".").replace("−", "-")) : NaN;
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
