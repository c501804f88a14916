<?xml version="1.0"?>
<package format="3">
  <name>legged_sim</name>
  <version>0.1.0</version>
  <description>Simulators and scenes for legged robots.</description>
  <maintainer email="maintainers@example.org">The legged maintainers</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>builtin_interfaces</exec_depend>
  <exec_depend>geometry_msgs</exec_depend>
  <exec_depend>grid_map_msgs</exec_depend>
  <exec_depend>legged_balance</exec_depend>
  <exec_depend>legged_gait</exec_depend>
  <exec_depend>legged_model</exec_depend>
  <exec_depend>legged_msgs</exec_depend>
  <exec_depend>legged_ros</exec_depend>
  <exec_depend>legged_setup</exec_depend>
  <exec_depend>nav_msgs</exec_depend>
  <exec_depend>pinocchio</exec_depend>
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-pil</exec_depend>
  <exec_depend>python3-scipy</exec_depend>
  <exec_depend>rclpy</exec_depend>
  <exec_depend>ros_gz_interfaces</exec_depend>
  <exec_depend>rosgraph_msgs</exec_depend>
  <exec_depend>sensor_msgs</exec_depend>
  <exec_depend>std_srvs</exec_depend>
  <exec_depend>tf2_msgs</exec_depend>
  <exec_depend>trajectory_msgs</exec_depend>
  <exec_depend>visualization_msgs</exec_depend>

  <export>
    <build_type>ament_python</build_type>
    <!-- `ros2 run legged_setup install` adds those that apt lacks or has too old. -->
    <pip_depend version_gte="3.17" version_lt="5">mujoco</pip_depend>
    <pip_depend version_gte="1.26">numpy</pip_depend>
    <pip_depend version_gte="10">pillow</pip_depend>
    <pip_depend version_gte="1.11">scipy</pip_depend>
    <pip_depend version_gte="4">trimesh</pip_depend>
  </export>
</package>
