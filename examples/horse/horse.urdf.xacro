<?xml version="1.0"?>
<!-- A horse-like robot of 80 kg, with a jointed back and legs of four joints. horse.yaml gives its stance. -->
<robot name="horse" xmlns:xacro="http://www.ros.org/wiki/xacro">
  <xacro:include filename="../../urdf/parts.xacro"/>
  <xacro:arg name="springs" default="1"/>  <!-- a factor on their stiffness: 0 takes them out -->
  <xacro:property name="thigh" value="0.42"/>
  <xacro:property name="shin" value="0.34"/>
  <xacro:property name="pastern" value="0.24"/>
  <material name="chestnut"><color rgba="0.55 0.29 0.14 1"/></material>

  <xacro:base_and_imu trunk="chest" imu_xyz="0 0 0"/>
  <link name="chest">
    <xacro:box mass="33" x="0.66" y="0.26" z="0.28" colour="chestnut" xyz="0.19 0 0.03"/>
    <xacro:trim colour="crimson" xyz="0.03 0 0.13"><box size="0.3 0.28 0.1"/></xacro:trim>
    <xacro:trim colour="chestnut" xyz="0.58 0 0.27" rpy="0 0.65 0"><box size="0.16 0.11 0.48"/></xacro:trim>
    <xacro:trim colour="graphite" xyz="0.51 0 0.33" rpy="0 0.65 0"><box size="0.05 0.03 0.44"/></xacro:trim>
    <xacro:trim colour="chestnut" xyz="0.81 0 0.41" rpy="0 0.6 0"><box size="0.34 0.12 0.13"/></xacro:trim>
  </link>
  <xacro:motor name="back" parent="chest" child="pelvis" axis="0 1 0" xyz="-0.15 0 0.05"
               lower="-0.35" upper="0.35" effort="900" velocity="12"/>
  <link name="pelvis">
    <xacro:box mass="19" x="0.38" y="0.26" z="0.26" colour="chestnut" xyz="-0.2 0 -0.01"/>
    <xacro:trim colour="graphite" xyz="-0.46 0 -0.07" rpy="0 0.4 0"><box size="0.05 0.04 0.38"/></xacro:trim>
  </link>

  <xacro:macro name="bone" params="name mass radius length colour">
    <link name="${name}">
      <xacro:cylinder mass="${mass}" radius="${radius}" length="${length}" colour="${colour}" xyz="0 0 ${-length / 2}"/>
      <xacro:trim colour="steel" rpy="${along_y}"><cylinder radius="${1.3 * radius}" length="${2.2 * radius}"/></xacro:trim>
    </link>
  </xacro:macro>

  <!-- A motor with a spring beside it. URDF has no spring, so these two attributes have SDF's names. -->
  <xacro:macro name="sprung" params="name parent child bone lower upper effort stiffness reference">
    <joint name="${name}" type="revolute">
      <parent link="${parent}"/>
      <child link="${child}"/>
      <origin xyz="0 0 ${-bone}"/>
      <axis xyz="0 1 0"/>
      <limit lower="${lower}" upper="${upper}" effort="${effort}" velocity="25"/>
      <dynamics damping="0.01" friction="0"
                spring_stiffness="${stiffness * $(arg springs)}" spring_reference="${reference}"/>
    </joint>
  </xacro:macro>

  <xacro:macro name="leg" params="name parent x z left">
    <xacro:motor name="${name}_hip_roll" parent="${parent}" child="${name}_hip" axis="1 0 0"
                 xyz="${x} ${0.1 * left} ${z}" lower="-0.7" upper="0.7" effort="400" velocity="20"/>
    <link name="${name}_hip">
      <xacro:cylinder mass="4.4" radius="0.08" length="0.07" colour="graphite" xyz="0 ${0.03 * left} 0" rpy="${along_y}"/>
    </link>
    <xacro:motor name="${name}_hip_pitch" parent="${name}_hip" child="${name}_thigh" axis="0 1 0"
                 xyz="0 ${0.08 * left} 0" lower="-1.0" upper="2.4" effort="600" velocity="25"/>
    <xacro:bone name="${name}_thigh" mass="1.6" radius="0.045" length="${thigh}" colour="chestnut"/>
    <!-- The knee's spring is soft, and folds the leg in time with its swing. -->
    <xacro:sprung name="${name}_knee" parent="${name}_thigh" child="${name}_shin" bone="${thigh}"
                  lower="-2.5" upper="-0.1" effort="600" stiffness="98" reference="-1.42"/>
    <xacro:bone name="${name}_shin" mass="0.6" radius="0.028" length="${shin}" colour="chestnut"/>
    <!-- The fetlock's is stiff and slack at the stance. It bears the body's bounce, as a tendon does. -->
    <xacro:sprung name="${name}_fetlock" parent="${name}_shin" child="${name}_pastern" bone="${shin}"
                  lower="-1.7" upper="0.5" effort="400" stiffness="355" reference="-0.5"/>
    <xacro:bone name="${name}_pastern" mass="0.25" radius="0.018" length="${pastern}" colour="graphite"/>
    <xacro:weld parent="${name}_pastern" child="${name}_hoof" xyz="0 0 ${-pastern}"/>
    <link name="${name}_hoof"><xacro:sphere mass="0.15" radius="0.055" colour="graphite"/></link>
  </xacro:macro>

  <xacro:leg name="front_left" parent="chest" x="0.42" z="-0.05" left="1"/>
  <xacro:leg name="front_right" parent="chest" x="0.42" z="-0.05" left="-1"/>
  <xacro:leg name="rear_left" parent="pelvis" x="-0.27" z="-0.1" left="1"/>
  <xacro:leg name="rear_right" parent="pelvis" x="-0.27" z="-0.1" left="-1"/>
</robot>
