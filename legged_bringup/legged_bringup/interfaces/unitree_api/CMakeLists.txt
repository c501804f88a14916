cmake_minimum_required(VERSION 3.20)
project(unitree_api)
include(../stand_in.cmake)
