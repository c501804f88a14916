<?xml version="1.0"?>
<package format="3">
  <name>legged_setup</name>
  <version>0.1.0</version>
  <description>Installs the Python libraries that legged needs and apt lacks.</description>
  <maintainer email="maintainers@example.org">The legged maintainers</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-packaging</exec_depend>
  <exec_depend>python3-pip</exec_depend>
  <exec_depend>python3-venv</exec_depend>
  <exec_depend>ros2run</exec_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
