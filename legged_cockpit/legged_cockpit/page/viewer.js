// viser's page, in our frame. It has no public way to its camera, which is why its version is pinned.

import { newest, on } from "./link.js";
import { drawOutOfSight, isSoftware, paceFrames } from "./pacing.js";
import { color } from "./pen.js";
import { element } from "./widgets.js";

const WISHES = new URLSearchParams(location.search);
/** `?light` asks for a coarse picture, and `?fine` for shadows even with no graphics processor. */
export const IS_LIGHT = WISHES.has("light");
const LIGHT = { resolution: 0.5, restMs: 150 };
// In frames' worth. The cores that draw may also run the simulator, which comes first.
const SOFTWARE_REST = { usual: 2, whileItLags: 6 };
const LAGGING = 0.95; // of the pace that it was asked for

/** Makes the frame `scene`. Gives viser's own state, once the scene has arrived. */
export async function loadViewer() {
  // A frame that has its address before it is in the page adds no step for Back to undo.
  const frame = element("iframe", { id: "scene", title: "The robot", tabIndex: -1, src: "scene" });
  await new Promise((resolve) => document.querySelector("main").prepend(Object.assign(frame, { onload: resolve })));
  const { contentDocument: page, contentWindow: inner } = frame;
  page.head.append(element("link", { rel: "stylesheet", href: "/scene.css" }));
  page.documentElement.style.setProperty("--sky", color("sky"));
  // viser mends a broken connection only while it has the focus, which a frame seldom has.
  page.hasFocus = () => true;
  const pace = paceFrames(inner);
  const viewer = await until(() => inner.__viserMutable);
  const renderer = await until(() => viewer.scene?.__r3f?.root.getState().gl);
  const isSlow = isSoftware(renderer.getContext());
  if (isSlow) drawInSoftware(renderer, pace);
  if (IS_LIGHT) pace.leastRestMs = LIGHT.restMs;
  if (IS_LIGHT || isSlow) inner.__viserTestpoints.devSettings.set({ fixedDpr: IS_LIGHT ? LIGHT.resolution : 1 });
  if (IS_LIGHT || (isSlow && !WISHES.has("fine"))) viewer.scene.onBeforeRender = () => (renderer.shadowMap.enabled = false);
  await until(() => viewer.cameraControl && viewer.nodeRefFromName["/map/goal"]);
  return viewer;
}

function drawInSoftware(renderer, pace) {
  pace.finish = drawOutOfSight(renderer);
  on("frame", (frame) => {
    const asked = Math.min(newest("panel")?.values.simulator.real_time_factor ?? 0, 1);
    pace.restShare = (frame.pace ?? asked) < LAGGING * asked ? SOFTWARE_REST.whileItLags : SOFTWARE_REST.usual;
  });
}

async function until(found) {
  while (!found()) await new Promise((resolve) => setTimeout(resolve, 20));
  return found();
}
