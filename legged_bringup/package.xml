<?xml version="1.0"?>
<package format="3">
  <name>legged_bringup</name>
  <version>0.1.0</version>
  <description>Launch files and the legged command.</description>
  <maintainer email="maintainers@example.org">The legged maintainers</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>geometry_msgs</exec_depend>
  <exec_depend>launch</exec_depend>
  <exec_depend>launch_ros</exec_depend>
  <exec_depend>legged_balance</exec_depend>
  <exec_depend>legged_cockpit</exec_depend>
  <exec_depend>legged_gait</exec_depend>
  <exec_depend>legged_logs</exec_depend>
  <exec_depend>legged_model</exec_depend>
  <exec_depend>legged_msgs</exec_depend>
  <exec_depend>legged_sim</exec_depend>
  <exec_depend>python3-rich</exec_depend>
  <exec_depend>python3-typer</exec_depend>
  <exec_depend>python3-yaml</exec_depend>
  <exec_depend>rclpy</exec_depend>
  <exec_depend>robot_state_publisher</exec_depend>
  <exec_depend>ros2launch</exec_depend>
  <exec_depend>rviz2</exec_depend>
  <exec_depend>sensor_msgs</exec_depend>
  <exec_depend>std_msgs</exec_depend>
  <exec_depend>tf2_msgs</exec_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
