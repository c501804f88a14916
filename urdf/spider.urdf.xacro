<?xml version="1.0"?>
<!-- A 6 kg spider. Each hip is a ball of three joints: the spare one swivels the knee's plane. -->
<robot name="spider" xmlns:xacro="http://www.ros.org/wiki/xacro">
  <xacro:include filename="parts.xacro"/>
  <xacro:property name="femur" value="0.22"/>
  <xacro:property name="tibia" value="0.30"/>

  <xacro:base_and_imu trunk="thorax" imu_xyz="0 0 0.02"/>
  <link name="thorax">
    <xacro:box mass="2.6" x="0.27" y="0.13" z="0.06" colour="graphite"/>
    <xacro:trim colour="graphite" xyz="0 0 0.01"><cylinder radius="0.095" length="0.06"/></xacro:trim>
    <xacro:trim colour="crimson" xyz="0 0 0.041"><cylinder radius="0.05" length="0.006"/></xacro:trim>
  </link>
  <xacro:weld parent="thorax" child="head" xyz="0.15 0 0.015"/>
  <link name="head">
    <xacro:sphere mass="0.4" radius="0.045" colour="graphite"/>
    <xacro:trim colour="amber" xyz="0.036 0.016 0.016"><sphere radius="0.011"/></xacro:trim>
    <xacro:trim colour="amber" xyz="0.036 -0.016 0.016"><sphere radius="0.011"/></xacro:trim>
  </link>
  <xacro:motor name="waist" parent="thorax" child="abdomen" axis="0 1 0" xyz="-0.13 0 0.015"
               lower="-0.8" upper="0.8" effort="6" velocity="12"/>
  <link name="abdomen">
    <xacro:sphere mass="0.5" radius="0.08" colour="graphite" xyz="-0.085 0 0.025"/>
    <xacro:trim colour="crimson" xyz="-0.095 0 0.06"><sphere radius="0.05"/></xacro:trim>
  </link>

  <!-- A leg's x axis points out from the body, `heading` degrees from straight ahead. -->
  <xacro:macro name="leg" params="name x y heading">
    <xacro:motor name="${name}_yaw" parent="thorax" child="${name}_coxa" axis="0 0 1" xyz="${x} ${y} 0"
                 rpy="0 0 ${radians(heading)}" lower="-1.3" upper="1.3" effort="12" velocity="20"/>
    <link name="${name}_coxa"><xacro:cylinder mass="0.08" radius="0.018" length="0.056" colour="steel"/></link>
    <xacro:motor name="${name}_swivel" parent="${name}_coxa" child="${name}_trochanter" axis="1 0 0"
                 lower="-1.3" upper="1.3" effort="12" velocity="20"/>
    <link name="${name}_trochanter"><xacro:sphere mass="0.08" radius="0.025" colour="crimson"/></link>
    <xacro:motor name="${name}_lift" parent="${name}_trochanter" child="${name}_femur" axis="0 1 0"
                 lower="-2.1" upper="1.5" effort="16" velocity="20"/>
    <link name="${name}_femur">
      <xacro:cylinder mass="0.09" radius="0.012" length="${femur}" colour="graphite"
                      xyz="${femur / 2} 0 0" rpy="${along_x}"/>
    </link>
    <xacro:motor name="${name}_knee" parent="${name}_femur" child="${name}_tibia" axis="0 1 0"
                 xyz="${femur} 0 0" lower="0.1" upper="2.85" effort="12" velocity="20"/>
    <link name="${name}_tibia">
      <xacro:cylinder mass="0.05" radius="0.007" length="${tibia}" colour="steel"
                      xyz="${tibia / 2} 0 0" rpy="${along_x}"/>
      <xacro:trim colour="crimson"><sphere radius="0.018"/></xacro:trim>
    </link>
    <xacro:weld parent="${name}_tibia" child="${name}_foot" xyz="${tibia} 0 0"/>
    <link name="${name}_foot"><xacro:sphere mass="0.012" radius="0.012" colour="graphite"/></link>
  </xacro:macro>

  <xacro:macro name="pair" params="row x y heading">
    <xacro:leg name="left_${row}" x="${x}" y="${y}" heading="${heading}"/>
    <xacro:leg name="right_${row}" x="${x}" y="${-y}" heading="${-heading}"/>
  </xacro:macro>

  <xacro:pair row="1" x="0.115" y="0.07" heading="38"/>
  <xacro:pair row="2" x="0.04" y="0.095" heading="73"/>
  <xacro:pair row="3" x="-0.04" y="0.095" heading="107"/>
  <xacro:pair row="4" x="-0.115" y="0.07" heading="142"/>
</robot>
