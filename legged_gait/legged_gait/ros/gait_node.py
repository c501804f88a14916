"""The `gait` node: a new plan for each balance state, or on a timer when none comes."""

import functools
import math

import numpy as np
import pinocchio as pin
from builtin_interfaces.msg import Time
from geometry_msgs.msg import Pose, Twist, TwistStamped
from rclpy.parameter import Parameter
from trajectory_msgs.msg import JointTrajectory

from legged_gait.generator import PLAN_PERIOD, GaitGenerator
from legged_gait.improvise.settings import ImproviseSettings
from legged_gait.motion.joints import JointMotion
from legged_gait.plan import Feedback
from legged_gait.ros.map_link import MapLink
from legged_gait.ros.plan_message import feedback_of, plan_message
from legged_gait.ros.settings import FOR_A_REAL_ROBOT, DrivingSettings, GaitOptions
from legged_gait.ros.steering import Steering
from legged_gait.settings import GaitSettings
from legged_gait.warm_up import warm_up
from legged_msgs import msg
from legged_msgs.srv import SetGait
from legged_ros.conversions import se3_of, streamed_positions
from legged_ros.interlock import PLANS, Interlock
from legged_ros.memory import release_start_up_memory
from legged_ros.node import NEWEST, RobotNode, run_node
from legged_ros.stream_clock import StreamClock
from legged_ros.velocity_topic import VelocityTopic

STATE_PATIENCE = 0.1  # s without a balance state, after which we plan without one
UPRIGHT_MODES = ("standing_up", "getting_up", "active", "lying_down")


class GaitNode(RobotNode):
    """A `GaitGenerator` between `cmd_vel`, `balance/state` and `gait/plan`."""

    def __init__(self) -> None:
        super().__init__("gait")
        self._options = options = self.declare_settings(GaitOptions)
        self._interlock = Interlock(self, PLANS, options.interlock)
        warm_up(self.robot)
        release_start_up_memory()
        self._generator = generator = GaitGenerator(
            self.robot, None, options.gaits_file, options.servos
        )
        defaults = {} if options.simulated else FOR_A_REAL_ROBOT
        for name, kind in (("settings", GaitSettings), ("improvise_settings", ImproviseSettings)):
            assign = functools.partial(setattr, generator, name)
            assign(self.declare_settings(kind, assign, defaults=defaults))
        self._drive(self.declare_settings(DrivingSettings, self._drive, {"gait": generator.gaits}))
        self._motion = JointMotion(self.robot)
        self._stream = StreamClock(self, options.simulated)
        self._time = self._state_time = -math.inf  # of the last plan, and of the last state
        self._steering = Steering(generator)
        self._origin, self._mode, self._ending = Time(), "", False

        self._interlock.start()
        self._plans = self.create_publisher(msg.GaitPlan, "gait/plan", 1)
        self._trajectories = self.create_publisher(JointTrajectory, "gait/joint_trajectory", 1)
        self.listen(msg.BalanceState, "balance/state", self._on_state, NEWEST)
        self.listen(Pose, "body_pose", self._on_pose, NEWEST)
        self.listen(TwistStamped, "cmd_vel_stamped", self._on_twist, NEWEST)
        self._velocities = VelocityTopic(self, options.cmd_vel_stamped, self._on_twist)
        steering = self._steering if options.goals else None
        self._map = MapLink(self, generator, steering, options.elevation_layer)
        self.create_service(SetGait, "set_gait", self._set_gait)
        self.every(PLAN_PERIOD, self._plan_if_alone)
        self.claim_priority()

    def wind_down(self) -> bool:
        """`balance` needs plans until the robot lies on the ground."""
        self._ending = True
        self._steering.halt()
        return self._options.simulated or self._mode not in UPRIGHT_MODES

    def _drive(self, settings: DrivingSettings) -> None:
        self._driving = settings
        self._generator.set_gait(settings.gait)

    def _set_gait(self, request: SetGait.Request, response: SetGait.Response) -> SetGait.Response:
        (result,) = self.set_parameters([Parameter("gait", value=request.gait)])
        response.success, response.message = result.successful, result.reason
        return response

    def _on_twist(self, message: Twist | TwistStamped) -> None:
        twist = getattr(message, "twist", message)
        if not self._ending:
            self._steering.drive(twist.linear.x, twist.linear.y, twist.angular.z)

    def _on_pose(self, message: Pose) -> None:
        pose = se3_of(message.position, message.orientation)
        self._generator.set_body_pose(pose.translation, pin.rpy.matrixToRpy(pose.rotation))

    def _on_state(self, message: msg.BalanceState) -> None:
        feedback = feedback_of(message, self.robot)
        if message.origin_stamp != self._origin:
            if self._origin != Time():  # a map that came before the first state is of this odom
                self._map.restart()
            self._origin = message.origin_stamp
            self._generator.reset()
            self._steering.halt()
        if self._generator.follow_mode(message.mode):
            self._steering.halt()
        self._mode, self._state_time = message.mode, feedback.time
        self._stream.heard(feedback.time)
        self._plan(feedback.time, feedback)

    def _plan_if_alone(self) -> None:
        now = self._stream.now()
        if now - self._state_time > STATE_PATIENCE and now > max(self._time, 0.0):
            self._mode = ""
            self._plan(now, None)

    def _plan(self, time: float, feedback: Feedback | None) -> None:
        # A clock that jumps back must not prolong a velocity.
        elapsed, self._time = max(time - self._time, 0.0), time
        self._steering.advance(elapsed, self._driving.cmd_vel_timeout)
        plan = self._generator.update(time, feedback)
        message = plan_message(plan, self.frame("odom"))
        message.origin_stamp = self._origin
        self._interlock.publish(self._plans, message)
        if self._trajectories.get_subscription_count():
            positions = self._motion.positions(plan, time)
            if np.isfinite(positions).all():
                names = [name for name in self.robot.joint_names if name not in self.robot.external]
                point = streamed_positions(names, positions[~self.robot.is_external])
                point.header.frame_id = self._interlock.frame_id
                self._interlock.publish(self._trajectories, point)
        self._map.read_elevation()


if __name__ == "__main__":
    run_node(GaitNode)
