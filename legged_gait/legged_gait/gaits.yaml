# The built-in gaits. A user's file has the same layout; docs/gaits.md describes each key.
# The first gait for a number of legs is the most robust one, which `auto` uses.
version: 1
gaits:
  # Two legs
  - {name: walk, left: [0], right: [0.5], duty: 0.58, fast_duty: 0.5, period: 3.0}
  - {name: run, left: [0], right: [0.5], duty: 0.55, fast_duty: 0.4, period: 2.8}

  # Four legs
  - {name: trot, left: [0.5, 0], right: [0, 0.5], duty: 0.6, fast_duty: 0.38, period: 2.5}
  - {name: crawl, left: [0.25, 0], right: [0.75, 0.5], duty: 0.85, period: 10, static: true}
  - {name: walk, left: [0.25, 0], right: [0.75, 0.5], duty: 0.75, fast_duty: 0.55, period: 3.6, top_froude: 0.6}
  - {name: diagonal_walk, left: [0, 0.25], right: [0.5, 0.75], duty: 0.75, period: 3.6, top_froude: 0.2}
  - {name: pace, left: [0, 0], right: [0.5, 0.5], duty: 0.6, fast_duty: 0.55, period: 1.8, top_froude: 0.8}
  - {name: bound, left: [0.5, 0], right: [0.5, 0], duty: 0.55, fast_duty: 0.35, period: 1.7, top_froude: 1.5}
  - {name: canter, left: [0.3, 0], right: [0.6, 0.3], duty: 0.55, fast_duty: 0.2, period: 2.0, top_froude: 1.8, leads: true}
  - {name: gallop, left: [0.5, 0], right: [0.6, 0.1], duty: 0.55, fast_duty: 0.27, period: 1.9, leads: true}

  # Six legs
  - {name: tripod, left: [0, 0.5, 0], right: [0.5, 0, 0.5], duty: 0.58, fast_duty: 0.5, period: 2.8}
  - {name: ripple, left: [0.6667, 0.3333, 0], right: [0.1667, 0.8333, 0.5], duty: 0.6667, period: 3.6, top_froude: 0.2}
  - {name: wave, left: [0.3333, 0.1667, 0], right: [0.8333, 0.6667, 0.5], duty: 0.8334, period: 7, static: true}

  # Eight legs
  - {name: tetrapod, left: [0, 0.5, 0, 0.5], right: [0.5, 0, 0.5, 0], duty: 0.58, fast_duty: 0.5, period: 2.8}
  - {name: ripple, left: [0.6, 0.4, 0.2, 0], right: [0.1, 0.9, 0.7, 0.5], duty: 0.7, period: 3.8, top_froude: 0.15}
  - {name: wave, left: [0.375, 0.25, 0.125, 0], right: [0.875, 0.75, 0.625, 0.5], duty: 0.875, period: 8, static: true}
