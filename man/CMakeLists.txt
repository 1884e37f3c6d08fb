find_program(RST2MAN rst2man REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS *.rst)
file(GLOB fragments CONFIGURE_DEPENDS include/*.rst)
foreach(source IN LISTS sources)
  get_filename_component(page ${source} NAME_WLE)
  add_custom_command(OUTPUT ${page}
    COMMAND ${RST2MAN} --halt=warning ${source} ${page}
    DEPENDS ${source} ${fragments})
  list(APPEND pages ${page})
endforeach()
# A sanitized build is only for tests.
if(NOT FABRICMAP_SANITIZE)
  add_custom_target(man_pages ALL DEPENDS ${pages})
endif()
