cmake_minimum_required(VERSION 3.20)
project(legged_msgs)

find_package(ament_cmake REQUIRED)
find_package(rosidl_default_generators REQUIRED)
find_package(builtin_interfaces REQUIRED)
find_package(geometry_msgs REQUIRED)
find_package(std_msgs REQUIRED)

file(GLOB interfaces RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" CONFIGURE_DEPENDS msg/*.msg srv/*.srv)
rosidl_generate_interfaces(${PROJECT_NAME} ${interfaces}
  DEPENDENCIES builtin_interfaces geometry_msgs std_msgs
)

# Each generated C++ file spends its time on the same headers, so one file for all is much quicker.
option(LEGGED_UNITY_BUILD "Tried only with the generators of the ROS wheels" OFF)
if(LEGGED_UNITY_BUILD)
  get_directory_property(targets BUILDSYSTEM_TARGETS)
  list(FILTER targets INCLUDE REGEX "rosidl_typesupport_(fastrtps_)?(c|cpp)$")
  set_target_properties(${targets} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
endif()

ament_export_dependencies(rosidl_default_runtime)
ament_package()
