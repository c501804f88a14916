// What hides what in the scene, which viser's own interface cannot say.

import { color } from "./pen.js";

export const TERRAIN = "/map/terrain";
export const FLOOR = "/map/floor/plane";
const POLYGON = "/map/odom/support_polygon_triangles";
const ALWAYS_IN_SIGHT = /^\/map\/odom\/(carried\/|(zmp|capture_point|support_outline))/;
const DOTS = ["zmp", "capture_point", "com_projection", "com"]; // at rest three coincide: the largest goes first
const CUSTOM_BLENDING = 5; // three.js's constant
const FOG = [1.0, 4.5]; // where it starts and ends, in distances to the robot

/** Call it before each picture, since viser makes its materials anew when it likes. */
export function arrangeLayers({ scene, nodeRefFromName: nodes }, distance) {
  const set = (name, renderOrder, material) => {
    for (const mesh of meshesOf(nodes[name])) Object.assign(Object.assign(mesh, { renderOrder }).material, material);
  };
  set(FLOOR, -3, { depthWrite: false }); // it must not cut the markers
  set(TERRAIN, -2, {});
  // Over the ground and under the robot: what is `transparent` would be drawn after both.
  set(POLYGON, -1, { transparent: false, blending: CUSTOM_BLENDING, depthTest: false, depthWrite: false });
  for (const name of Object.keys(nodes).filter((each) => ALWAYS_IN_SIGHT.test(each))) {
    set(name, 2 + DOTS.findIndex((dot) => name.endsWith(`/${dot}_spheres`)), { depthTest: false, transparent: true });
  }
  if (!scene.fog) return;
  [scene.fog.near, scene.fog.far] = FOG.map((each) => each * distance);
  scene.fog.color.setStyle(color("sky"));
}

export function meshesOf(node) {
  return node?.getObjectsByProperty("isMesh", true) ?? [];
}
