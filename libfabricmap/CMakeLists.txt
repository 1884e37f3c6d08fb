pkg_check_modules(CORE REQUIRED IMPORTED_TARGET
  expat
  libcjson
  libibmad
  libibumad
  libzip
  zlib)
find_library(CSV_LIBRARY csv REQUIRED)
find_library(UNISTRING_LIBRARY unistring REQUIRED)
find_path(UTHASH_INCLUDE_DIR uthash.h REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS
  base/*.c mad/*.c model/*.c transport/*.c scan/*.c query/*.c formats/*.c check/*.c monitor/*.c
  report/*.c)

# Unit tests link these objects, to reach what the shared library hides.
add_library(fabricmap_objects OBJECT ${sources})
target_include_directories(fabricmap_objects PUBLIC ${PROJECT_SOURCE_DIR}/include .)
target_include_directories(fabricmap_objects SYSTEM PUBLIC ${UTHASH_INCLUDE_DIR})
target_link_libraries(fabricmap_objects PUBLIC PkgConfig::CORE ${CSV_LIBRARY} ${UNISTRING_LIBRARY} m)
include(${PROJECT_SOURCE_DIR}/cmake/reports.cmake)
set_source_files_properties(base/version.c PROPERTIES
  COMPILE_DEFINITIONS FABRICMAP_VERSION="${PROJECT_VERSION}")

set(version_script ${CMAKE_CURRENT_SOURCE_DIR}/libfabricmap.map)
add_library(fabricmap SHARED)
target_link_libraries(fabricmap PRIVATE fabricmap_objects)
target_include_directories(fabricmap PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_options(fabricmap PRIVATE LINKER:--version-script=${version_script},--gc-sections)
set_target_properties(fabricmap PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION 0 LINK_DEPENDS ${version_script})

add_subdirectory(rdma)

# What only the commands need. Linked after the shared libraries, it adds just the files that those
# do not export.
add_library(fabricmap_private STATIC)
target_link_libraries(fabricmap_private PUBLIC fabricmap_objects fabricmap_rdma_objects)
# It starts processes, which a shared library should not.
file(GLOB cluster_sources CONFIGURE_DEPENDS rdma/bw/hosts/*.c)
target_sources(fabricmap_private PRIVATE ${cluster_sources})
