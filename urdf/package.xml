<?xml version="1.0"?>
<package format="3">
  <name>legged_description</name>
  <version>0.1.0</version>
  <description>A quadruped, a biped and a spider, as xacro.</description>
  <maintainer email="maintainers@example.org">The legged maintainers</maintainer>
  <license>Apache-2.0</license>

  <buildtool_depend>ament_cmake</buildtool_depend>
  <exec_depend>xacro</exec_depend>

  <export>
    <build_type>ament_cmake</build_type>
  </export>
</package>
