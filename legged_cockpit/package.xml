<?xml version="1.0"?>
<package format="3">
  <name>legged_cockpit</name>
  <version>0.1.0</version>
  <description>A page in the browser that shows, drives, pushes and tunes a legged robot.</description>
  <maintainer email="maintainers@example.org">The legged maintainers</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>diagnostic_msgs</exec_depend>
  <exec_depend>geometry_msgs</exec_depend>
  <exec_depend>legged_balance</exec_depend>
  <exec_depend>legged_gait</exec_depend>
  <exec_depend>legged_logs</exec_depend>
  <exec_depend>legged_model</exec_depend>
  <exec_depend>legged_msgs</exec_depend>
  <exec_depend>legged_ros</exec_depend>
  <exec_depend>legged_setup</exec_depend>
  <exec_depend>legged_sim</exec_depend>
  <exec_depend>pinocchio</exec_depend>
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-yaml</exec_depend>
  <exec_depend>rcl_interfaces</exec_depend>
  <exec_depend>rclpy</exec_depend>
  <exec_depend>sensor_msgs</exec_depend>
  <exec_depend>std_srvs</exec_depend>
  <exec_depend>tf2_msgs</exec_depend>
  <exec_depend>visualization_msgs</exec_depend>

  <export>
    <build_type>ament_python</build_type>
    <!-- `ros2 run legged_setup install` adds those that apt lacks or has too old. -->
    <pip_depend version_gte="1.26">numpy</pip_depend>
    <pip_depend version_gte="0.8">pycollada</pip_depend>
    <pip_depend version_gte="2.6">pydantic</pip_depend>
    <pip_depend version_gte="6">pyyaml</pip_depend>
    <pip_depend version_gte="4">trimesh</pip_depend>
    <pip_depend version_gte="1.1" version_lt="1.2">viser</pip_depend>
    <pip_depend version_gte="15">websockets</pip_depend>
  </export>
</package>
