// The views of the scene. The node keeps the robot at the scene's origin.

import { on } from "./link.js";
import { color } from "./pen.js";
import { loadViewer } from "./viewer.js";
import { byId, clamp, onChoice, press } from "./widgets.js";

const FIELD_OF_VIEW = 38; // degrees
const FOG = [1.0, 4.5]; // where it starts and ends, in distances to the robot
// The bearing is from the robot's heading, the tilt from straight down, the distance in its sizes.
const VIEWS = {
  follow: { bearing: -2.1, tilt: 1.2, distance: 5.2, turns: true },
  side: { bearing: -Math.PI / 2, tilt: 1.45, distance: 4.6, turns: true },
  top: { bearing: Math.PI, tilt: 0.001, distance: 9, turns: false },
};
const CRANE = { step: 0.1, room: 0.2, highest: 0.1, speed: 0.05, lookMs: 250 }; // rad; the speed is for a frame
const TERRAIN = "/map/terrain";
const FLOOR = "/map/floor/plane";
const CENTRE_OF_MASS = "/map/odom/carried/com_spheres";

/** Gives viser's window, and `rayAt(x, y)` and `lock(locked)` for the pointer. */
export async function startCamera(robot) {
  const frame = byId("scene");
  const viewer = await loadViewer(frame);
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
    // The camera comes nearer rather than go through these. From above, walls hide nothing.
    orbit.colliderMeshes = view.turns ? [...meshesOf(nodes[TERRAIN]), ...meshesOf(nodes[FLOOR])] : [];
    if (view.turns) crane.rise();
    dress(viewer, Math.max(orbit.distance, VIEWS.follow.distance * size));
  });
  onChoice("view", look);
  look("follow");
  frame.classList.add("ready");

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
    probe.far = radius;
    const isClear = (tilt) => {
      probe.set(target, target.clone().setFromSphericalCoords(1, tilt + CRANE.room, theta));
      return !probe.intersectObjects(meshesOf(nodes[TERRAIN]), false).length;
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

/** What viser's own interface cannot say. */
function dress({ scene, nodeRefFromName: nodes }, distance) {
  for (const mesh of meshesOf(nodes[CENTRE_OF_MASS])) {
    [mesh.material.depthTest, mesh.renderOrder] = [false, 1]; // it is inside the trunk
  }
  for (const mesh of meshesOf(nodes[FLOOR])) {
    [mesh.material.depthWrite, mesh.renderOrder] = [false, -1]; // it must not cut the markers
  }
  if (!scene.fog) return;
  [scene.fog.near, scene.fog.far] = FOG.map((each) => each * distance);
  scene.fog.color.setStyle(color("sky"));
}

/** `north` is the camera's azimuth when it stands on the map's x axis. */
function mapAxes({ camera, nodeRefFromName: nodes }) {
  const rotation = nodes[""].quaternion;
  const x = camera.position.clone().set(1, 0, 0).applyQuaternion(rotation);
  const toMap = (vector) => vector.clone().applyQuaternion(rotation.clone().invert()).toArray();
  return { north: Math.atan2(x.x, x.z), toMap };
}

function meshesOf(node) {
  return node?.getObjectsByProperty("isMesh", true) ?? [];
}
