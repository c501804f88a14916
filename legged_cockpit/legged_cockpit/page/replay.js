// A replay's own controls: pause, the place in seconds with its falls and pushes, and the speed.

import { onKey } from "./keys.js";
import { on, send } from "./link.js";
import { showNote } from "./notices.js";
import { byId, clamp, element, numberIn, throttled, write } from "./widgets.js";

const JUMPS = { ArrowLeft: -5, ArrowRight: 5, Comma: -0.1, Period: 0.1 }; // s, as in the terminal
const FACTORS = { ArrowUp: 2, ArrowDown: 0.5 };
const SPEEDS = [0.05, 0.1, 0.25, 0.5, 1, 2, 4, 10, 20];
const SEEK_MS = 100;
const SETTLE_MS = 600; // after the user's change, news on its way from the node is old

export function startReplay() {
  const [scrubber, typed, speeds] = ["scrubber", "replay-time", "replay-speed"].map(byId);
  const tell = (name, value) => send("tune", { node: "player", name, value });
  const tellPlace = throttled(() => tell("position", (100 * seconds) / duration), SEEK_MS);
  let [duration, seconds, soughtAt, marks] = [0, 0, -Infinity, ""];
  let [player, changedAt] = [{}, -Infinity];
  let [isPaused, speed] = [false, 1];

  function showPlace() {
    scrubber.value = seconds;
    scrubber.style.setProperty("--fill", `${(100 * seconds) / duration}%`);
    if (document.activeElement !== typed) typed.value = seconds.toFixed(1);
  }

  function showPace() {
    write("replay-pause", isPaused ? "Play" : "Pause");
    const choices = [...new Set([...SPEEDS, speed])].sort((a, b) => a - b);
    if (speeds.value === String(speed)) return;
    speeds.replaceChildren(...choices.map((value) => element("option", { value }, `${value}×`)));
    speeds.value = speed;
  }

  function seek(wanted) {
    [seconds, soughtAt] = [clamp(wanted, 0, duration), performance.now()];
    showPlace();
    tellPlace();
  }

  function pause() {
    tell("paused", (isPaused = !isPaused));
    showPace((changedAt = performance.now()));
  }

  function setSpeed(wanted) {
    tell("speed", (speed = clamp(wanted, SPEEDS[0], SPEEDS.at(-1))));
    showPace((changedAt = performance.now()));
  }

  function markButton(mark) {
    const title = `${mark.kind} at ${mark.seconds.toFixed(1)} s`;
    const made = element("button", { className: mark.kind, title, ariaLabel: title, onclick: () => seek(mark.seconds) });
    made.style.left = `${(100 * mark.seconds) / duration}%`;
    return made;
  }

  on("panel", ({ replay, values }) => {
    byId("replay").hidden = !replay;
    if (!replay) return;
    [scrubber.max, duration, player] = [replay.duration, replay.duration, values.player];
    write("replay-length", `of ${duration.toFixed(1)} s`);
    write("replay-read", replay.read < duration ? `The plots are ready up to ${replay.read.toFixed(0)} s.` : "");
    if (marks !== JSON.stringify(replay.marks)) byId("marks").replaceChildren(...replay.marks.map(markButton));
    marks = JSON.stringify(replay.marks);
  });
  on("frame", (frame) => {
    if (player.speed && performance.now() - changedAt > SETTLE_MS) showPace(({ paused: isPaused, speed } = player));
    if (!duration || performance.now() - soughtAt < SETTLE_MS) return;
    seconds = frame.seconds ?? ((player.position ?? 0) * duration) / 100;
    showPlace();
  });
  onKey(({ code, type, repeat }) => {
    if (!duration || type !== "keydown" || byId("study-view").offsetParent) return false;
    if (code === "Space" && !repeat) pause();
    if (code in JUMPS) seek(seconds + JUMPS[code]);
    if (code in FACTORS) setSpeed(speed * FACTORS[code]);
    return code === "Space" || code in JUMPS || code in FACTORS;
  });
  byId("replay-pause").onclick = pause;
  scrubber.oninput = () => seek(scrubber.valueAsNumber);
  speeds.onchange = () => {
    setSpeed(Number(speeds.value));
    speeds.blur(); // so that Space pauses
  };
  typed.onchange = () => {
    const wanted = numberIn(typed.value);
    const isValid = wanted >= 0 && wanted <= duration + 0.05;
    if (isValid) seek(wanted);
    showNote(isValid ? "" : `The time must be from 0 to ${duration.toFixed(1)} s.`, isValid);
  };
}
