<?xml version="1.0"?>
<package format="3">
  <name>legged_bench</name>
  <version>0.1.0</version>
  <description>Measures the figures of the manual, and draws its pictures.</description>
  <maintainer email="maintainers@example.org">The legged maintainers</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>builtin_interfaces</exec_depend>
  <exec_depend>diagnostic_msgs</exec_depend>
  <exec_depend>geometry_msgs</exec_depend>
  <exec_depend>legged_balance</exec_depend>
  <exec_depend>legged_bringup</exec_depend>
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
  <exec_depend>python3-yaml</exec_depend>
  <exec_depend>rclpy</exec_depend>
  <exec_depend>rosgraph_msgs</exec_depend>
  <exec_depend>sensor_msgs</exec_depend>
  <exec_depend>std_srvs</exec_depend>

  <export>
    <build_type>ament_python</build_type>
    <!-- `ros2 run legged_setup install` adds those that apt lacks or has too old. -->
    <pip_depend extra="test">adafruit-extended-bus</pip_depend>
    <pip_depend extra="test">adafruit-pureio</pip_depend>
    <pip_depend version_gte="3.6">matplotlib</pip_depend>
    <pip_depend version_gte="3.17" version_lt="5">mujoco</pip_depend>
    <pip_depend version_gte="1.26">numpy</pip_depend>
    <pip_depend extra="test">onnxruntime</pip_depend>
    <pip_depend version_gte="10">pillow</pip_depend>
    <pip_depend extra="test">playwright</pip_depend>
    <pip_depend version_gte="6">pyyaml</pip_depend>
    <pip_depend version_gte="13">rich</pip_depend>
    <pip_depend version_gte="0.11" version_lt="0.12">rosbags</pip_depend>
    <pip_depend version_gte="4">trimesh</pip_depend>
    <pip_depend version_gte="0.12">typer</pip_depend>
    <pip_depend version_gte="1.1" version_lt="1.2">viser</pip_depend>
    <pip_depend version_gte="15">websockets</pip_depend>
    <!-- Of unitree_ros2, which rosdep does not know. -->
    <source_depend>unitree_api</source_depend>
    <source_depend>unitree_go</source_depend>
  </export>
</package>
