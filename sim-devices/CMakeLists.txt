file(GLOB state_sources CONFIGURE_DEPENDS state/*.c)
file(GLOB agent_sources CONFIGURE_DEPENDS agents/*.c)

target_sources(fabricmap_program PRIVATE ${state_sources})
target_include_directories(fabricmap_program PRIVATE .)
target_link_libraries(fabricmap_program PRIVATE m)

# fabricmap sim preloads this into ibsim, from the folder "fabricmap" beside libfabricmap.
add_library(ibsim-devices MODULE ${state_sources} ${agent_sources})
set_target_properties(ibsim-devices PROPERTIES
  PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/fabricmap)
target_include_directories(ibsim-devices PRIVATE . ../include)
target_link_libraries(ibsim-devices PRIVATE m)
# ibsim has no sanitizer's runtime, and the hooks define what this macro renames.
target_compile_options(ibsim-devices PRIVATE -fno-sanitize=all -U_FORTIFY_SOURCE)
target_link_options(ibsim-devices PRIVATE -fno-sanitize=all)
add_dependencies(fabricmap_program ibsim-devices)
install(TARGETS ibsim-devices LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/fabricmap)
