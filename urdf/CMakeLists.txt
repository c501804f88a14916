cmake_minimum_required(VERSION 3.20)
project(legged_description NONE)

find_package(ament_cmake REQUIRED)
install(DIRECTORY ./ DESTINATION share/${PROJECT_NAME} FILES_MATCHING PATTERN "*.xacro")
ament_package()
