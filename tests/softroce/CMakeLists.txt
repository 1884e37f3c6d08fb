# Programs that need the guest's kernel. pytest runs them there, so ctest does not know them.
file(GLOB guest_sources CONFIGURE_DEPENDS *.c)
foreach(source IN LISTS guest_sources)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY .)
  target_link_libraries(${name} PRIVATE test_support)
endforeach()
