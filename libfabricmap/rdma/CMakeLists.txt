# A library of its own, so that the core needs no verbs.
pkg_check_modules(VERBS REQUIRED IMPORTED_TARGET libcjson libibverbs librdmacm)
find_package(Threads REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/bw/hosts/[^/]*$")

# Unit tests link these objects, to reach what the shared library hides.
add_library(fabricmap_rdma_objects OBJECT ${sources})
target_include_directories(fabricmap_rdma_objects PUBLIC ${PROJECT_SOURCE_DIR}/include ..)
target_link_libraries(fabricmap_rdma_objects PUBLIC PkgConfig::VERBS Threads::Threads m)

set(version_script ${CMAKE_CURRENT_SOURCE_DIR}/libfabricmap-rdma.map)
# The core hides these helpers, so this library has its own copy.
add_library(fabricmap_rdma SHARED ../base/memory.c ../model/counter_table.c ../model/stated_rate.c
  ../transport/port_roles.c)
target_link_libraries(fabricmap_rdma PRIVATE fabricmap_rdma_objects PUBLIC fabricmap)
target_link_options(fabricmap_rdma PRIVATE LINKER:--version-script=${version_script})
set_target_properties(fabricmap_rdma PROPERTIES OUTPUT_NAME fabricmap-rdma
  VERSION ${PROJECT_VERSION} SOVERSION 0 LINK_DEPENDS ${version_script})
