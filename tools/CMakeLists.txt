# A command is a file native/NAME.c or classic/NAME.c that defines NAME_command.
file(GLOB command_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} native/*.c classic/*.c)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/compat)
foreach(file IN LISTS command_files)
  get_filename_component(name ${file} NAME_WE)
  string(APPEND command_list "COMMAND(${name})\n")
  if(file MATCHES "^classic/")
    file(CREATE_LINK ../bin/fabricmap ${PROJECT_BINARY_DIR}/compat/${name} SYMBOLIC)
  endif()
endforeach()
file(CONFIGURE OUTPUT commands.def CONTENT "${command_list}")

pkg_check_modules(HTTP REQUIRED IMPORTED_TARGET libmicrohttpd zlib)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_executable(fabricmap_program ${sources})
set_target_properties(fabricmap_program PROPERTIES OUTPUT_NAME fabricmap)
target_include_directories(fabricmap_program PRIVATE . ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(fabricmap_program PRIVATE
  PkgConfig::HTTP fabricmap_rdma fabricmap fabricmap_private)
target_link_options(fabricmap_program PRIVATE LINKER:--as-needed)
