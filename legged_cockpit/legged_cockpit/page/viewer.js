// viser's page, in our frame. It has no public way to its camera, which is why its version is pinned.

import { color } from "./pen.js";
import { element } from "./widgets.js";

/** `?light` is for a computer with no graphics processor: a coarse picture with no shadows. */
export const IS_LIGHT = new URLSearchParams(location.search).has("light");
const LIGHT = { resolution: 0.5, restMs: 150 };
const SLOW_FRAME_MS = 40;
const LONGEST_REST_MS = 500;

/** Gives viser's own state, once the scene has arrived. */
export async function loadViewer(frame) {
  await new Promise((resolve) => Object.assign(frame, { onload: resolve, src: "scene" }));
  const { contentDocument: page, contentWindow: inner } = frame;
  page.head.append(element("link", { rel: "stylesheet", href: "/scene.css" }));
  page.documentElement.style.setProperty("--sky", color("sky"));
  // viser mends a broken connection only while it has the focus, which a frame seldom has.
  page.hasFocus = () => true;
  restBetweenSlowFrames(inner);
  const viewer = await until(() => inner.__viserMutable);
  if (IS_LIGHT) {
    inner.__viserTestpoints.devSettings.set({ fixedDpr: LIGHT.resolution });
    viewer.scene.onBeforeRender = (renderer) => (renderer.shadowMap.enabled = false);
  }
  await until(() => viewer.cameraControl && viewer.nodeRefFromName["/map/goal"]);
  return viewer;
}

/** Drawing shares its thread with the keys, the heartbeat and the emergency stop: they come first. */
function restBetweenSlowFrames(inner) {
  const request = inner.requestAnimationFrame.bind(inner);
  const waiting = new Map();
  let [count, restUntil, isAsked] = [0, 0, false];

  function rest(cost) {
    const wanted = Math.max(cost > SLOW_FRAME_MS ? cost : 0, IS_LIGHT ? LIGHT.restMs : 0);
    restUntil = performance.now() + Math.min(wanted, LONGEST_REST_MS);
  }

  function onFrame(time) {
    const began = performance.now();
    if (began < restUntil) return request(onFrame);
    const draws = [...waiting.values()];
    waiting.clear();
    isAsked = false;
    setTimeout(() => rest(performance.now() - began)); // by then the frame has been painted too
    for (const draw of draws) draw(time);
  }

  inner.requestAnimationFrame = (draw) => {
    if (!isAsked) request(onFrame);
    isAsked = true;
    waiting.set(++count, draw);
    return count;
  };
  inner.cancelAnimationFrame = (number) => waiting.delete(number);
}

async function until(found) {
  while (!found()) await new Promise((resolve) => setTimeout(resolve, 20));
  return found();
}
