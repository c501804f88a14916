version: 1
floor: -0.1
heightmap: {image: hills.png, width: 4, height: 0.5, center: [6, 0], repeat: false}
spheres:
  - {center: [2, 0.5, 0], radius: 0.3}
boxes:
  - {center: [3, 0, 0.05], size: [1, 2, 0.1], rpy: [0, 0, 0.2]}
walls:
  - {start: [0, 2], end: [5, 2], radius: 0.05, height: 1}
exit: [6, 0]
