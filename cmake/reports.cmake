# What the HTML report adds to the library.
find_program(PYTHON3 python3 REQUIRED)
# The styles become one sheet, and the scripts one module, in this order.
set(page_sources page.html page.css inspector.css paper.css
  dom.js lists.js data.js address.js banner.js findings.js paper.js panels.js layout.js map.js
  highlight.js ports.js inspector.js search.js main.js)
list(TRANSFORM page_sources PREPEND ${PROJECT_SOURCE_DIR}/libfabricmap/report/page/)
add_custom_command(OUTPUT page.c
  COMMAND ${PYTHON3} ${CMAKE_CURRENT_LIST_DIR}/embed_page.py page.c ${page_sources}
  DEPENDS ${CMAKE_CURRENT_LIST_DIR}/embed_page.py ${page_sources})
target_sources(fabricmap_objects PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/page.c)
