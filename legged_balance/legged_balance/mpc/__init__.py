"""One convex QP over a stride, whose variables are the contact forces and the next footholds.

So the ankle and the stepping strategy both come out of it. It is posed in the **heading frame**:
origin at the centre of mass, turned to the body's yaw. Mass, g and L are 1, and time starts now.
"""
