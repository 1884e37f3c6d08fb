# What the JUnit and HTML reports add to the library.
pkg_check_modules(MXML REQUIRED IMPORTED_TARGET mxml)
target_link_libraries(fabricmap_objects PUBLIC PkgConfig::MXML)
