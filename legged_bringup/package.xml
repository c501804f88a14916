<?xml version="1.0"?>
<package format="3">
  <name>legged_bringup</name>
  <version>0.1.0</version>
  <description>Launch files and the legged command.</description>
  <maintainer email="maintainers@example.org">The legged maintainers</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>builtin_interfaces</exec_depend>
  <exec_depend>geometry_msgs</exec_depend>
  <exec_depend>joy</exec_depend>
  <exec_depend>launch</exec_depend>
  <exec_depend>launch_ros</exec_depend>
  <exec_depend>legged_balance</exec_depend>
  <exec_depend>legged_cockpit</exec_depend>
  <exec_depend>legged_drivers</exec_depend>
  <exec_depend>legged_gait</exec_depend>
  <exec_depend>legged_logs</exec_depend>
  <exec_depend>legged_model</exec_depend>
  <exec_depend>legged_msgs</exec_depend>
  <exec_depend>legged_ros</exec_depend>
  <exec_depend>legged_setup</exec_depend>
  <exec_depend>legged_sim</exec_depend>
  <exec_depend>pinocchio</exec_depend>
  <exec_depend>python3-matplotlib</exec_depend>
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-pil</exec_depend>
  <exec_depend>python3-scipy</exec_depend>
  <exec_depend>python3-yaml</exec_depend>
  <exec_depend>rcl_interfaces</exec_depend>
  <exec_depend>rclpy</exec_depend>
  <exec_depend>robot_state_publisher</exec_depend>
  <exec_depend>ros2launch</exec_depend>
  <exec_depend>rviz2</exec_depend>
  <exec_depend>sensor_msgs</exec_depend>
  <exec_depend>std_msgs</exec_depend>
  <exec_depend>std_srvs</exec_depend>
  <exec_depend>tf2_msgs</exec_depend>

  <export>
    <build_type>ament_python</build_type>
    <!-- `ros2 run legged_setup install` adds those that apt lacks or has too old. -->
    <pip_depend version_gte="12">av</pip_depend>
    <pip_depend version_gte="3.6">matplotlib</pip_depend>
    <pip_depend version_gte="1.26">numpy</pip_depend>
    <pip_depend version_gte="10">pillow</pip_depend>
    <pip_depend version_gte="6">pyyaml</pip_depend>
    <pip_depend version_gte="13">rich</pip_depend>
    <pip_depend version_gte="0.17.21">ruamel.yaml</pip_depend>
    <pip_depend version_gte="1.11">scipy</pip_depend>
    <pip_depend version_gte="0.12">typer</pip_depend>
  </export>
</package>
