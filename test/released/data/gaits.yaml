version: 1
gaits:
  - name: amble
    left: [0.2, 0]
    right: [0.7, 0.5]
    duty: 0.6
    fast_duty: 0.5
    period: 3
    top_froude: 0.4
    static: false
    leads: true
