<?xml version="1.0"?>
<package format="3">
  <name>legged_cockpit</name>
  <version>0.1.0</version>
  <description>A page in the browser that shows, drives, pushes and tunes a legged robot.</description>
  <maintainer email="maintainers@example.org">The legged maintainers</maintainer>
  <license>Apache-2.0</license>

  <!-- viser, websockets and pycollada come from pip: see pyproject.toml. -->
  <exec_depend>diagnostic_msgs</exec_depend>
  <exec_depend>geometry_msgs</exec_depend>
  <exec_depend>legged_balance</exec_depend>
  <exec_depend>legged_gait</exec_depend>
  <exec_depend>legged_model</exec_depend>
  <exec_depend>legged_msgs</exec_depend>
  <exec_depend>legged_sim</exec_depend>
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-yaml</exec_depend>
  <exec_depend>rcl_interfaces</exec_depend>
  <exec_depend>rclpy</exec_depend>
  <exec_depend>std_srvs</exec_depend>
  <exec_depend>tf2_msgs</exec_depend>
  <exec_depend>visualization_msgs</exec_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
