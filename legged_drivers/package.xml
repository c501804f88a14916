<?xml version="1.0"?>
<package format="3">
  <name>legged_drivers</name>
  <version>0.1.0</version>
  <description>Drives real legged robots: Unitree's, serial servos and PWM servos.</description>
  <maintainer email="maintainers@example.org">The legged maintainers</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>legged_balance</exec_depend>
  <exec_depend>legged_gait</exec_depend>
  <exec_depend>legged_model</exec_depend>
  <exec_depend>legged_msgs</exec_depend>
  <exec_depend>legged_ros</exec_depend>
  <exec_depend>legged_setup</exec_depend>
  <exec_depend>pinocchio</exec_depend>
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>rclpy</exec_depend>
  <exec_depend>sensor_msgs</exec_depend>
  <exec_depend>std_msgs</exec_depend>
  <exec_depend>std_srvs</exec_depend>

  <export>
    <build_type>ament_python</build_type>
    <!-- `ros2 run legged_setup install` adds those that apt lacks or has too old. -->
    <pip_depend version_gte="1.26">numpy</pip_depend>
    <!-- It adds a maker's SDK only when it is asked for that extra. -->
    <pip_depend extra="dynamixel" version_gte="4">dynamixel-sdk</pip_depend>
    <pip_depend extra="feetech" version_gte="2">ftservo-python-sdk</pip_depend>
    <pip_depend extra="dynamixel feetech" version_gte="3.5">pyserial</pip_depend>
    <pip_depend extra="pca9685" version_gte="3.4">adafruit-circuitpython-pca9685</pip_depend>
    <pip_depend extra="imu" version_gte="5.4">adafruit-circuitpython-bno055</pip_depend>
    <pip_depend extra="imu" version_gte="2.1">adafruit-circuitpython-icm20x</pip_depend>
    <pip_depend extra="imu" version_gte="1.2">adafruit-circuitpython-mpu6050</pip_depend>
    <pip_depend extra="pca9685 imu" version_gte="1">adafruit-extended-bus</pip_depend>
    <!-- Of unitree_ros2, which rosdep does not know. -->
    <source_depend>unitree_api</source_depend>
  </export>
</package>
