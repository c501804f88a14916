// The messages over the scene: the node's advice, the goal's progress, and a passing note.

import { on, send } from "./link.js";
import { byId, element } from "./widgets.js";

const NOTE_MS = 6000;
const OFFLINE = "The connection is lost, so this page can't drive or stop the robot. If it was driving, its silence stops the robot.";
const shownButtons = {};
let noteTimer;

export function startNotices() {
  let wasPaused = false;
  on("frame", ({ notice, status, state }) => {
    if (wasPaused && state !== "paused") show("note"); // it may have told of the pause
    wasPaused = state === "paused";
    show("problem", ...(notice ?? []));
    if (notice?.[1].length && shownButtons.note === shownButtons.problem) show("note"); // one message is enough
    show("goal", status);
  });
  on("note", ({ ok, text, buttons, about }) => {
    const row = about && document.querySelector(`[data-control="${CSS.escape(about)}"]`);
    if (!row?.offsetParent) showNote(text, ok, buttons); // or else it is told beside its control
  });
  on("offline", () => {
    show("problem", OFFLINE);
    for (const id of ["goal", "note"]) show(id);
  });
}

export function showNote(text, ok = true, buttons = []) {
  show("note", text, buttons);
  byId("note").className = ok ? "" : "refused";
  clearTimeout(noteTimer);
  noteTimer = setTimeout(() => show("note"), NOTE_MS);
}

/** Each button is a label and the request that it sends. One that is unchanged stays under the finger. */
function show(id, text = "", buttons = []) {
  const notice = byId(id);
  const button = ([label, { kind, ...fields }]) => {
    const onclick = () => {
      send(kind, fields);
      show("note");
    };
    return element("button", { onclick }, label);
  };
  if (shownButtons[id] !== JSON.stringify(buttons)) notice.replaceChildren(element("span", {}), ...buttons.map(button));
  shownButtons[id] = JSON.stringify(buttons);
  if (notice.firstChild.textContent !== text) notice.firstChild.textContent = text;
  notice.hidden = !text;
}
