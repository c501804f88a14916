"""Stage 4 of a tick: one convex QP over a stride, for the contact forces and the next footholds.

So the ankle and the stepping strategy both come out of it. It is posed in the **heading frame**:
origin at the centre of mass, turned to the body's yaw. Mass, g and L are 1, and time starts now.

`horizon` cuts the stride into segments, `reference` says what to track, `prediction` has the
dynamics, `problem` has the weights, the cost and the constraints, and `solver` solves it.
"""
