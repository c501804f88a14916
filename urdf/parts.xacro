<?xml version="1.0"?>
<!-- What the three robots are made of. Each inertia is that of its solid at uniform density. -->
<robot xmlns:xacro="http://www.ros.org/wiki/xacro">
  <material name="shell"><color rgba="0.90 0.91 0.93 1"/></material>
  <material name="graphite"><color rgba="0.17 0.19 0.23 1"/></material>
  <material name="steel"><color rgba="0.48 0.52 0.58 1"/></material>
  <material name="amber"><color rgba="0.98 0.58 0.12 1"/></material>
  <material name="teal"><color rgba="0.10 0.66 0.70 1"/></material>
  <material name="crimson"><color rgba="0.80 0.16 0.22 1"/></material>

  <!-- Turn a cylinder's axis from z to x or y. -->
  <xacro:property name="along_x" value="0 ${pi / 2} 0"/>
  <xacro:property name="along_y" value="${pi / 2} 0 0"/>

  <xacro:macro name="inertial" params="mass xyz rpy ixx iyy izz">
    <inertial>
      <origin xyz="${xyz}" rpy="${rpy}"/>
      <mass value="${mass}"/>
      <inertia ixx="${ixx}" iyy="${iyy}" izz="${izz}" ixy="0" ixz="0" iyz="0"/>
    </inertial>
  </xacro:macro>

  <!-- Trim: drawn, with no mass and no collision. -->
  <xacro:macro name="trim" params="colour xyz:='0 0 0' rpy:='0 0 0' *shape">
    <visual>
      <origin xyz="${xyz}" rpy="${rpy}"/>
      <geometry><xacro:insert_block name="shape"/></geometry>
      <material name="${colour}"/>
    </visual>
  </xacro:macro>

  <xacro:macro name="solid" params="colour xyz rpy *solid_shape">
    <xacro:trim colour="${colour}" xyz="${xyz}" rpy="${rpy}">
      <xacro:insert_block name="solid_shape"/>
    </xacro:trim>
    <collision>
      <origin xyz="${xyz}" rpy="${rpy}"/>
      <geometry><xacro:insert_block name="solid_shape"/></geometry>
    </collision>
  </xacro:macro>

  <xacro:macro name="box" params="mass x y z colour xyz:='0 0 0'">
    <xacro:inertial mass="${mass}" xyz="${xyz}" rpy="0 0 0" ixx="${mass * (y*y + z*z) / 12}"
                    iyy="${mass * (x*x + z*z) / 12}" izz="${mass * (x*x + y*y) / 12}"/>
    <xacro:solid colour="${colour}" xyz="${xyz}" rpy="0 0 0"><box size="${x} ${y} ${z}"/></xacro:solid>
  </xacro:macro>

  <xacro:macro name="cylinder" params="mass radius length colour xyz:='0 0 0' rpy:='0 0 0'">
    <xacro:property name="across" value="${mass * (3 * radius**2 + length**2) / 12}"/>
    <xacro:inertial mass="${mass}" xyz="${xyz}" rpy="${rpy}" ixx="${across}" iyy="${across}"
                    izz="${mass * radius**2 / 2}"/>
    <xacro:solid colour="${colour}" xyz="${xyz}" rpy="${rpy}">
      <cylinder radius="${radius}" length="${length}"/>
    </xacro:solid>
  </xacro:macro>

  <xacro:macro name="sphere" params="mass radius colour xyz:='0 0 0'">
    <xacro:property name="moment" value="${0.4 * mass * radius**2}"/>
    <xacro:inertial mass="${mass}" xyz="${xyz}" rpy="0 0 0" ixx="${moment}" iyy="${moment}" izz="${moment}"/>
    <xacro:solid colour="${colour}" xyz="${xyz}" rpy="0 0 0"><sphere radius="${radius}"/></xacro:solid>
  </xacro:macro>

  <xacro:macro name="motor" params="name parent child axis lower upper effort velocity xyz:='0 0 0' rpy:='0 0 0'">
    <joint name="${name}" type="revolute">
      <parent link="${parent}"/>
      <child link="${child}"/>
      <origin xyz="${xyz}" rpy="${rpy}"/>
      <axis xyz="${axis}"/>
      <limit lower="${lower}" upper="${upper}" effort="${effort}" velocity="${velocity}"/>
      <dynamics damping="0.01" friction="0"/>
    </joint>
  </xacro:macro>

  <xacro:macro name="weld" params="parent child xyz">
    <joint name="${child}_mount" type="fixed">
      <parent link="${parent}"/>
      <child link="${child}"/>
      <origin xyz="${xyz}"/>
    </joint>
  </xacro:macro>

  <!-- KDL, and so robot_state_publisher, wants a root link with no inertia. -->
  <xacro:macro name="base_and_imu" params="trunk imu_xyz">
    <link name="base_link"/>
    <xacro:weld parent="base_link" child="${trunk}" xyz="0 0 0"/>
    <link name="imu_link"/>
    <xacro:weld parent="${trunk}" child="imu_link" xyz="${imu_xyz}"/>
  </xacro:macro>
</robot>
