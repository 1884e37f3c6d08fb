cmake_minimum_required(VERSION 3.18)
project(fabricmap VERSION 0.2.0 LANGUAGES C)

option(FABRICMAP_TESTS "Build the tests, which need cmocka" OFF)
option(FABRICMAP_STRICT "Treat warnings as errors" OFF)
option(FABRICMAP_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(FABRICMAP_FUZZ "Build the fuzz targets for libFuzzer, which needs clang" OFF)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME library)
include(GNUInstallDirs)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

add_compile_definitions(_GNU_SOURCE)
add_compile_options(
  -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wformat=2 -Wvla -Wundef
  -Wstrict-prototypes -Wmissing-prototypes -Wwrite-strings -fstack-protector-strong)
# Nothing may replace a function inside the libraries, so their own calls can be direct.
add_compile_options(-fno-semantic-interposition)
add_link_options(LINKER:-Bsymbolic-functions)
if(FABRICMAP_STRICT)
  add_compile_options(-Werror)
endif()
if(FABRICMAP_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
endif()

if(FABRICMAP_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

find_package(PkgConfig REQUIRED)

add_subdirectory(libfabricmap)
add_subdirectory(tools)
add_subdirectory(sim-devices)
add_subdirectory(sim-preload)
add_subdirectory(man)
if(FABRICMAP_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

include(cmake/install.cmake)
include(cmake/package.cmake)
