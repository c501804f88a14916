<?xml version="1.0"?>
<!-- A 12 kg runner. Its motors sit at the hips, so the legs are light enough to gallop. -->
<robot name="quadruped" xmlns:xacro="http://www.ros.org/wiki/xacro">
  <xacro:include filename="parts.xacro"/>
  <xacro:property name="bone" value="0.22"/>

  <xacro:base_and_imu trunk="trunk" imu_xyz="0 0 0.02"/>
  <link name="trunk">
    <xacro:box mass="7.2" x="0.46" y="0.15" z="0.10" colour="shell"/>
    <xacro:trim colour="graphite" xyz="-0.01 0 0.055"><box size="0.32 0.11 0.02"/></xacro:trim>
    <xacro:trim colour="amber" xyz="0 0 0.01"><box size="0.24 0.154 0.018"/></xacro:trim>
    <xacro:trim colour="graphite" xyz="0.26 0 0.02"><box size="0.07 0.10 0.07"/></xacro:trim>
    <xacro:trim colour="teal" xyz="0.292 0.026 0.028"><sphere radius="0.013"/></xacro:trim>
    <xacro:trim colour="teal" xyz="0.292 -0.026 0.028"><sphere radius="0.013"/></xacro:trim>
  </link>

  <xacro:macro name="leg" params="name front left">
    <xacro:motor name="${name}_hip_roll" parent="trunk" child="${name}_hip" axis="1 0 0"
                 xyz="${0.20 * front} ${0.06 * left} 0" lower="-0.9" upper="0.9" effort="40" velocity="35"/>
    <link name="${name}_hip">
      <xacro:cylinder mass="0.65" radius="0.044" length="0.05" colour="graphite"
                      xyz="0 ${0.025 * left} 0" rpy="${along_y}"/>
    </link>
    <xacro:motor name="${name}_hip_pitch" parent="${name}_hip" child="${name}_thigh" axis="0 1 0"
                 xyz="0 ${0.065 * left} 0" lower="-1.3" upper="2.9" effort="45" velocity="40"/>
    <link name="${name}_thigh">
      <xacro:box mass="0.4" x="0.04" y="0.026" z="${bone}" colour="shell" xyz="0 0 ${-bone / 2}"/>
      <xacro:trim colour="amber" rpy="${along_y}"><cylinder radius="0.036" length="0.032"/></xacro:trim>
    </link>
    <xacro:motor name="${name}_knee" parent="${name}_thigh" child="${name}_shin" axis="0 1 0"
                 xyz="0 0 ${-bone}" lower="-2.75" upper="-0.15" effort="55" velocity="40"/>
    <link name="${name}_shin">
      <xacro:cylinder mass="0.11" radius="0.011" length="${bone}" colour="graphite" xyz="0 0 ${-bone / 2}"/>
      <xacro:trim colour="steel" rpy="${along_y}"><cylinder radius="0.023" length="0.032"/></xacro:trim>
    </link>
    <xacro:weld parent="${name}_shin" child="${name}_foot" xyz="0 0 ${-bone}"/>
    <link name="${name}_foot"><xacro:sphere mass="0.04" radius="0.022" colour="amber"/></link>
  </xacro:macro>

  <xacro:leg name="front_left" front="1" left="1"/>
  <xacro:leg name="front_right" front="1" left="-1"/>
  <xacro:leg name="rear_left" front="-1" left="1"/>
  <xacro:leg name="rear_right" front="-1" left="-1"/>
</robot>
