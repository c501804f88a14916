<?xml version="1.0"?>
<!-- A 30 kg biped. Standing, its centre of mass is 0.85 m high and its feet are 0.18 m apart. -->
<robot name="biped" xmlns:xacro="http://www.ros.org/wiki/xacro">
  <xacro:include filename="parts.xacro"/>
  <xacro:property name="bone" value="0.40"/>

  <xacro:base_and_imu trunk="pelvis" imu_xyz="0 0 0.08"/>
  <link name="pelvis">
    <xacro:box mass="8.4" x="0.15" y="0.25" z="0.10" colour="graphite" xyz="0 0 0.08"/>
    <xacro:trim colour="steel" xyz="0 0 0.14"><cylinder radius="0.065" length="0.06"/></xacro:trim>
  </link>
  <xacro:weld parent="pelvis" child="chest" xyz="0 0 0.31"/>
  <link name="chest">
    <xacro:box mass="10.1" x="0.18" y="0.30" z="0.32" colour="shell"/>
    <xacro:trim colour="teal" xyz="0.088 0 0.05"><box size="0.012 0.18 0.07"/></xacro:trim>
    <xacro:trim colour="graphite" xyz="0 0 0.10" rpy="${along_y}"><cylinder radius="0.055" length="0.36"/></xacro:trim>
    <xacro:trim colour="steel" xyz="0 0 0.18"><cylinder radius="0.03" length="0.05"/></xacro:trim>
  </link>
  <xacro:weld parent="chest" child="head" xyz="0 0 0.27"/>
  <link name="head">
    <xacro:sphere mass="1" radius="0.085" colour="shell"/>
    <xacro:trim colour="graphite" xyz="0.05 0 0.01" rpy="${along_y}"><cylinder radius="0.04" length="0.11"/></xacro:trim>
  </link>

  <xacro:macro name="leg" params="name left">
    <xacro:motor name="${name}_hip_yaw" parent="pelvis" child="${name}_hip_swivel" axis="0 0 1"
                 xyz="0 ${0.09 * left} 0" lower="-0.9" upper="0.9" effort="90" velocity="20"/>
    <link name="${name}_hip_swivel">
      <xacro:cylinder mass="0.7" radius="0.045" length="0.04" colour="steel" xyz="0 0 0.03"/>
    </link>
    <xacro:motor name="${name}_hip_roll" parent="${name}_hip_swivel" child="${name}_hip" axis="1 0 0"
                 lower="-0.7" upper="0.7" effort="160" velocity="20"/>
    <link name="${name}_hip">
      <xacro:cylinder mass="1.1" radius="0.055" length="0.10" colour="teal" rpy="${along_y}"/>
    </link>
    <xacro:motor name="${name}_hip_pitch" parent="${name}_hip" child="${name}_thigh" axis="0 1 0"
                 lower="-2.2" upper="1.1" effort="200" velocity="22"/>
    <link name="${name}_thigh">
      <xacro:cylinder mass="2" radius="0.044" length="${bone}" colour="shell" xyz="0 0 ${-bone / 2}"/>
    </link>
    <xacro:motor name="${name}_knee" parent="${name}_thigh" child="${name}_shin" axis="0 1 0"
                 xyz="0 0 ${-bone}" lower="0" upper="2.6" effort="260" velocity="24"/>
    <link name="${name}_shin">
      <xacro:cylinder mass="0.9" radius="0.028" length="${bone}" colour="graphite" xyz="0 0 ${-bone / 2}"/>
      <xacro:trim colour="teal" rpy="${along_y}"><cylinder radius="0.048" length="0.095"/></xacro:trim>
    </link>
    <xacro:motor name="${name}_ankle_pitch" parent="${name}_shin" child="${name}_ankle" axis="0 1 0"
                 xyz="0 0 ${-bone}" lower="-1.4" upper="0.9" effort="110" velocity="22"/>
    <link name="${name}_ankle"><xacro:sphere mass="0.15" radius="0.036" colour="steel"/></link>
    <xacro:motor name="${name}_ankle_roll" parent="${name}_ankle" child="${name}_foot" axis="1 0 0"
                 lower="-0.7" upper="0.7" effort="60" velocity="22"/>
    <link name="${name}_foot">
      <xacro:box mass="0.4" x="0.22" y="0.10" z="0.026" colour="graphite" xyz="0.02 0 -0.047"/>
      <xacro:trim colour="shell" xyz="0.02 0 -0.027"><box size="0.15 0.07 0.016"/></xacro:trim>
    </link>
  </xacro:macro>

  <xacro:leg name="left" left="1"/>
  <xacro:leg name="right" left="-1"/>
</robot>
