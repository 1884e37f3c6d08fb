pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC . ../include ../libfabricmap)
target_link_libraries(test_support PUBLIC PkgConfig::CMOCKA PRIVATE fabricmap_objects fabricmap_rdma_objects)

file(GLOB unit_sources CONFIGURE_DEPENDS unit/*.c)
foreach(source IN LISTS unit_sources)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY unit)
  target_link_libraries(${name} PRIVATE test_support)
  add_test(NAME ${name} COMMAND ${name})
endforeach()

# Libraries for LD_PRELOAD. They also serve programs without a sanitizer's runtime.
file(GLOB preload_sources CONFIGURE_DEPENDS preload/*.c)
foreach(source IN LISTS preload_sources)
  get_filename_component(name ${source} NAME_WE)
  add_library(${name} MODULE ${source})
  set_target_properties(${name} PROPERTIES
    PREFIX "" LIBRARY_OUTPUT_DIRECTORY preload C_VISIBILITY_PRESET default)
  target_compile_options(${name} PRIVATE -fno-sanitize=all)
  target_link_options(${name} PRIVATE -fno-sanitize=all)
  target_link_libraries(${name} PRIVATE ibumad ${CMAKE_DL_LIBS})
endforeach()

# A test runs a thousand of it, which a sanitizer's runtime would make too large.
add_executable(scripted_host launcher/scripted_host.c)
set_target_properties(scripted_host PROPERTIES RUNTIME_OUTPUT_DIRECTORY .)
target_compile_definitions(scripted_host PRIVATE RELEASE="${PROJECT_VERSION}")
target_compile_options(scripted_host PRIVATE -fno-sanitize=all)
target_link_options(scripted_host PRIVATE -fno-sanitize=all)
target_link_libraries(scripted_host PRIVATE cjson)

# The examples are built here for the compiler's and the linter's sake, and run by tests/install.
file(GLOB examples CONFIGURE_DEPENDS ../examples/*.c)
add_library(examples OBJECT ${examples})
target_link_libraries(examples PRIVATE fabricmap)

add_subdirectory(fuzz)
add_subdirectory(softroce)
