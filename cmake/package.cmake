# Debian packages and one RPM, through CPack.
set(CPACK_PACKAGE_CONTACT "The fabricmap authors")
set(CPACK_PACKAGE_VENDOR "The fabricmap authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "InfiniBand management toolkit")
set(CPACK_STRIP_FILES ON)

set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION net)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS_PRIVATE_DIRS ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
set(same_version "(= ${PROJECT_VERSION})")

set(CPACK_DEBIAN_LIBRARY_PACKAGE_NAME libfabricmap0)
set(CPACK_DEBIAN_LIBRARY_DESCRIPTION "The shared libraries.")
set(CPACK_DEBIAN_LIBRARY_PACKAGE_RECOMMENDS ibverbs-providers)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")

set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_NAME libfabricmap-dev)
set(CPACK_DEBIAN_DEVELOPMENT_DESCRIPTION "Headers and examples.")
set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_DEPENDS "libfabricmap0 ${same_version}")

set(CPACK_DEBIAN_PROGRAM_PACKAGE_NAME fabricmap)
set(CPACK_DEBIAN_PROGRAM_DESCRIPTION "Maps, checks and monitors a fabric, and tests RDMA bandwidth.")
set(CPACK_DEBIAN_PROGRAM_PACKAGE_DEPENDS "libfabricmap0 ${same_version}")
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SUGGESTS fabricmap-sim)

# Debian's opensm starts a subnet manager on any real port, so only this package pulls it in.
set(CPACK_DEBIAN_SIM_PACKAGE_NAME fabricmap-sim)
set(CPACK_DEBIAN_SIM_DESCRIPTION "What fabricmap sim needs, and fabrics to simulate.")
set(CPACK_DEBIAN_SIM_PACKAGE_DEPENDS "fabricmap ${same_version}, ibsim-utils, libumad2sim0, opensm")

set(CPACK_RPM_FILE_NAME RPM-DEFAULT)
set(CPACK_RPM_PACKAGE_LICENSE MIT)
set(CPACK_RPM_PACKAGE_DESCRIPTION "${CPACK_DEBIAN_PROGRAM_DESCRIPTION}")
set(CPACK_RPM_EXCLUDE_FROM_AUTO_FILELIST_ADDITION
  /usr/libexec /usr/lib/systemd /usr/lib/systemd/system /usr/lib64/cmake /usr/lib64/pkgconfig
  /usr/share/man /usr/share/man/man8
  /usr/share/bash-completion /usr/share/bash-completion/completions)

include(CPack)
