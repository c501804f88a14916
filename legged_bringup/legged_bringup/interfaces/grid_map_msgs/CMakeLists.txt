cmake_minimum_required(VERSION 3.20)
project(grid_map_msgs)
set(dependencies geometry_msgs std_msgs)
include(../stand_in.cmake)
