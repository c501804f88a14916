// Drawing shares its thread with the keys and the emergency stop, which must not wait for it.

const SLOW_FRAME_MS = 40;
const LONGEST_REST_MS = 1000;
const SETTLE_MS = 15; // for viser to build the meshes of the messages that a frame has taken
const POLL_MS = 5;

const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Rests after each slow frame of a window. Gives its `pace`, whose fields may be changed. */
export function paceFrames(inner) {
  const request = inner.requestAnimationFrame.bind(inner);
  const pace = { finish: () => sleep(0), restShare: 1, leastRestMs: 0 };
  const waiting = new Map();
  let [count, isAsked] = [0, false];

  async function onFrame(time) {
    const [began, draws] = [performance.now(), [...waiting.values()]];
    waiting.clear();
    try {
      for (const draw of draws) draw(time);
      await pace.finish();
    } finally {
      const cost = performance.now() - began;
      const rest = Math.max(cost > SLOW_FRAME_MS ? pace.restShare * cost : 0, pace.leastRestMs);
      if (rest) await sleep(Math.min(rest, LONGEST_REST_MS));
      isAsked = waiting.size > 0;
      if (isAsked) request(onFrame);
    }
  }

  inner.requestAnimationFrame = (draw) => {
    if (!isAsked) request(onFrame);
    isAsked = true;
    waiting.set(++count, draw);
    return count;
  };
  inner.cancelAnimationFrame = (number) => waiting.delete(number);
  return pace;
}

export function isSoftware(gl) {
  const name = gl.getParameter(gl.getExtension("WEBGL_debug_renderer_info")?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER);
  return /swiftshader|llvmpipe|softpipe|software|basic render/i.test(name);
}

/**
 * With no graphics processor, the browser blocks this thread until a WebGL canvas in sight is drawn.
 * So that canvas is hidden, and each picture is copied once it is complete. Gives a `pace.finish`.
 */
export function drawOutOfSight(renderer) {
  const [canvas, gl, render] = [renderer.domElement, renderer.getContext(), renderer.render.bind(renderer)];
  const copy = canvas.ownerDocument.createElement("canvas");
  let asked = null;
  copy.className = "copy";
  canvas.after(copy);
  renderer.render = (...view) => (asked = view);

  return async () => {
    await sleep(SETTLE_MS); // or the markers would be a frame behind the robot
    if (!asked || !canvas.width || !canvas.height) return;
    render(...asked);
    asked = null;
    const [done, size] = [gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0), [canvas.width, canvas.height]];
    gl.flush();
    while (gl.getSyncParameter(done, gl.SYNC_STATUS) === gl.UNSIGNALED) await sleep(POLL_MS);
    gl.deleteSync(done);
    if (canvas.width !== size[0] || canvas.height !== size[1]) return; // a new size has wiped it
    [copy.width, copy.height] = size;
    copy.getContext("2d").drawImage(canvas, 0, 0);
  };
}
