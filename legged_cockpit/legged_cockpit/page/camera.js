// The views of the scene. The node keeps the robot at the scene's origin.

import { FLOOR, TERRAIN, arrangeLayers, meshesOf } from "./layers.js";
import { on } from "./link.js";
import { loadViewer } from "./viewer.js";
import { byId, clamp, onChoice, press } from "./widgets.js";

const FIELD_OF_VIEW = 38; // degrees
// The bearing is from the robot's heading, the tilt from straight down, the distance in its sizes.
const VIEWS = {
  follow: { bearing: -2.1, tilt: 1.2, distance: 5.2, turns: true },
  side: { bearing: -Math.PI / 2, tilt: 1.45, distance: 4.6, turns: true },
  top: { bearing: Math.PI, tilt: 0.001, distance: 9, turns: false },
};
const CRANE = { step: 0.1, room: 0.2, highest: 0.1, speed: 0.05, lookMs: 250 }; // rad; the speed is for a frame

/** Gives viser's window, and `rayAt(x, y)` and `lock(locked)` for the pointer. */
export async function startCamera(robot) {
  const viewer = await loadViewer();
  const frame = byId("scene");
  const { camera, cameraControl: orbit, nodeRefFromName: nodes } = viewer;
  const size = Math.max(robot.span + 0.45 * robot.length, 0.95 * robot.height);
  const north = mapAxes(viewer).north;
  const crane = craneFor(viewer);
  let [view, heading] = [VIEWS.follow, 0];

  Object.assign(camera, { fov: FIELD_OF_VIEW, near: 0.1 * size, far: 500 * size });
  camera.updateProjectionMatrix();
  Object.assign(orbit, { maxPolarAngle: 0.62 * Math.PI, minDistance: size, dollySpeed: 0.6 });
  viewer.configuredMaxOrbitDistance = 100 * size;

  function look(name) {
    view = VIEWS[name];
    crane.forget();
    orbit.colliderMeshes = []; // or a wall would shorten the distance for good
    const narrowness = Math.max(1, 1.15 * frame.clientHeight / frame.clientWidth);
    orbit.moveTo(0, -0.25 * robot.height, 0, false);
    orbit.rotateTo(north + view.bearing + (view.turns ? heading : 0), view.tilt, false);
    orbit.dollyTo(view.distance * size * narrowness, false);
    press("view", name);
  }

  on("frame", (message) => {
    if (view.turns) orbit.rotate(message.heading - heading, 0, true);
    heading = message.heading;
    if (view.turns) crane.rise();
  });
  const beforeRender = viewer.scene.onBeforeRender;
  viewer.scene.onBeforeRender = () => {
    beforeRender();
    arrangeLayers(viewer, Math.max(orbit.distance, VIEWS.follow.distance * size));
  };
  viewer.scene.onAfterRender = () => {
    // The camera comes nearer rather than go through these. From above, walls hide nothing.
    // Until a mesh has been drawn it has no place: the floor would stand upright through the robot.
    orbit.colliderMeshes = view.turns ? [...meshesOf(nodes[TERRAIN]), ...meshesOf(nodes[FLOOR])] : [];
    if (camera.position.distanceTo(orbit.getPosition(camera.position.clone(), false)) < size) frame.classList.add("ready");
  };
  onChoice("view", look);
  look("follow");
  // A phone that is turned has another shape, and the robot must still fit it.
  matchMedia("(orientation: portrait)").onchange = () => look(Object.keys(VIEWS).find((name) => VIEWS[name] === view));

  return {
    window: frame.contentWindow,
    lock: (locked) => (orbit.enabled = !locked),
    rayAt(x, y) {
      const onScreen = [(2 * x) / frame.clientWidth - 1, 1 - (2 * y) / frame.clientHeight, 0.5];
      const direction = camera.position.clone().set(...onScreen).unproject(camera);
      const { toMap } = mapAxes(viewer);
      return { start: toMap(camera.position), direction: toMap(direction.sub(camera.position).normalize()) };
    },
  };
}

/** Lifts the camera over a wall that hides the robot, and lowers it again. A roof leaves it be. */
function craneFor({ scene, camera, cameraControl: orbit, nodeRefFromName: nodes }) {
  const probe = new (scene.__r3f.root.getState().raycaster.constructor)();
  let [lift, wanted, lookedAt] = [0, 0, 0];

  function liftNeeded() {
    const { radius, phi, theta } = orbit.getSpherical();
    const target = orbit.getTarget(camera.position.clone());
    const walls = meshesOf(nodes[TERRAIN]).filter((each) => orbit.colliderMeshes.includes(each));
    probe.far = radius;
    const isClear = (tilt) => {
      probe.set(target, target.clone().setFromSphericalCoords(1, tilt + CRANE.room, theta));
      return !probe.intersectObjects(walls, false).length;
    };
    if (isClear(phi + lift)) return 0;
    for (let tilt = phi + lift; tilt > CRANE.highest; tilt -= CRANE.step) {
      if (isClear(tilt)) return phi + lift - Math.max(tilt - CRANE.step, CRANE.highest);
    }
    return 0;
  }

  return {
    forget: () => ([lift, wanted, lookedAt] = [0, 0, 0]),
    rise() {
      if (performance.now() - lookedAt > CRANE.lookMs) [wanted, lookedAt] = [liftNeeded(), performance.now()];
      const change = clamp(wanted - lift, -CRANE.speed / 5, CRANE.speed);
      if (Math.abs(change) < 1e-6) return;
      orbit.rotate(0, -change, true);
      lift += change;
    },
  };
}

/** `north` is the camera's azimuth when it stands on the map's x axis. */
function mapAxes({ camera, nodeRefFromName: nodes }) {
  const rotation = nodes[""].quaternion;
  const x = camera.position.clone().set(1, 0, 0).applyQuaternion(rotation);
  const toMap = (vector) => vector.clone().applyQuaternion(rotation.clone().invert()).toArray();
  return { north: Math.atan2(x.x, x.z), toMap };
}
