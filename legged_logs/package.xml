<?xml version="1.0"?>
<package format="3">
  <name>legged_logs</name>
  <version>0.1.0</version>
  <description>Records, replays and explains the runs of legged robots.</description>
  <maintainer email="maintainers@example.org">The legged maintainers</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>ament_index_python</exec_depend>
  <exec_depend>legged_balance</exec_depend>
  <exec_depend>legged_gait</exec_depend>
  <exec_depend>legged_model</exec_depend>
  <exec_depend>legged_ros</exec_depend>
  <exec_depend>legged_setup</exec_depend>
  <exec_depend>pinocchio</exec_depend>
  <exec_depend>python3-matplotlib</exec_depend>
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-yaml</exec_depend>
  <exec_depend>rclpy</exec_depend>
  <exec_depend>ros2bag</exec_depend>
  <exec_depend>rosbag2_storage_mcap</exec_depend>
  <exec_depend>rosgraph_msgs</exec_depend>

  <export>
    <build_type>ament_python</build_type>
    <!-- `ros2 run legged_setup install` adds those that apt lacks or has too old. -->
    <pip_depend version_gte="3.6">matplotlib</pip_depend>
    <pip_depend version_gte="1.26">numpy</pip_depend>
    <pip_depend version_gte="2.6">pydantic</pip_depend>
    <pip_depend version_gte="6">pyyaml</pip_depend>
    <pip_depend version_gte="0.11" version_lt="0.12">rosbags</pip_depend>
    <pip_depend version_gte="0.22">zstandard</pip_depend>
  </export>
</package>
