# A project of its own, built against an installed fabricmap.
cmake_minimum_required(VERSION 3.18)
project(fabricmap-examples LANGUAGES C)

find_package(fabricmap 0.1 REQUIRED)
foreach(name master-sm walk-links send-mad)
  add_executable(${name} ${name}.c)
  target_link_libraries(${name} PRIVATE fabricmap::fabricmap)
endforeach()
