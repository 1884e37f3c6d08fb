# fabricmap sim looks for this in the folder "fabricmap" beside libfabricmap.
add_library(ibsim-repairs MODULE exit.c paths.c rate.c sanitizer.c tails.c)
set_target_properties(ibsim-repairs PROPERTIES
  PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/fabricmap
  C_VISIBILITY_PRESET default)
# It is loaded into programs without a sanitizer's runtime, and defines what these macros rename.
target_compile_options(ibsim-repairs PRIVATE -fno-sanitize=all -U_FORTIFY_SOURCE -U_FILE_OFFSET_BITS)
target_link_options(ibsim-repairs PRIVATE -fno-sanitize=all)
target_link_libraries(ibsim-repairs PRIVATE ibumad)
add_dependencies(fabricmap_program ibsim-repairs)
install(TARGETS ibsim-repairs LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/fabricmap)
