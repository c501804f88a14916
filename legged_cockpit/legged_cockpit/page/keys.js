// Each key does one thing: what the focused control takes it for, or else what the page does.

const handlers = [];
let cameByTab = false;

/** `handle(event)` hears keys go down and up, and says whether it has taken one. */
export function onKey(handle) {
  handlers.push(handle);
}

/** The scene's frame has a window of its own. */
export function listenForKeys(target) {
  for (const type of ["keydown", "keyup"]) target.addEventListener(type, route, true);
  target.addEventListener("pointerdown", () => (cameByTab = false), true);
}

function route(event) {
  const { code, target, type } = event;
  if (code === "Tab") cameByTab = true;
  // A box that keeps the focus would take the keys that drive. Leaving it commits what was typed.
  if (event.key === "Enter" && target.matches?.("input[type=text]")) return target.blur();
  if (event.view !== window) event.stopImmediatePropagation(); // viser would fly its camera
  const isOthers = event.ctrlKey || event.metaKey || event.altKey || isForControl(target, code);
  if (type === "keydown" && isOthers) return;
  if (!handlers.some((handle) => handle(event)) || type === "keyup") return;
  event.preventDefault();
  target.blur?.(); // whoever drives expects the next Space to halt
}

function isForControl(target, code) {
  const is = (selector) => target.matches?.(selector);
  if (code === "Escape") return false;
  if (is("input[type=text]")) return true;
  // A button keeps the focus after a click, and Space must not press it again in place of a halt.
  if (code === "Space") return is("input[type=checkbox], select") || (is("button") && cameByTab);
  return code.startsWith("Arrow") && is("input[type=range], select");
}
