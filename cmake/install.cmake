# What `cmake --install` puts in place. Nothing in it names the prefix, so the tree can be moved.
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/fabricmap)
set(data_folder ${CMAKE_INSTALL_DATADIR}/fabricmap)
set(compat_folder ${CMAKE_INSTALL_LIBEXECDIR}/fabricmap/compat)

function(path_between variable from to)
  get_filename_component(from ${from} ABSOLUTE BASE_DIR ${CMAKE_INSTALL_PREFIX})
  get_filename_component(to ${to} ABSOLUTE BASE_DIR ${CMAKE_INSTALL_PREFIX})
  file(RELATIVE_PATH path ${from} ${to})
  set(${variable} ${path} PARENT_SCOPE)
endfunction()

path_between(bin_to_lib ${CMAKE_INSTALL_BINDIR} ${CMAKE_INSTALL_LIBDIR})
set_property(TARGET fabricmap_program APPEND PROPERTY INSTALL_RPATH $ORIGIN/${bin_to_lib})
set_property(TARGET fabricmap_rdma APPEND PROPERTY INSTALL_RPATH $ORIGIN)
set_target_properties(fabricmap_rdma PROPERTIES EXPORT_NAME rdma)

install(TARGETS fabricmap fabricmap_rdma EXPORT fabricmap
  LIBRARY COMPONENT library NAMELINK_COMPONENT development
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})

install(DIRECTORY include/fabricmap TYPE INCLUDE COMPONENT development)
install(DIRECTORY examples TYPE DOC COMPONENT development)
install(EXPORT fabricmap NAMESPACE fabricmap:: FILE fabricmapConfig.cmake
  DESTINATION ${package_folder} COMPONENT development)
write_basic_package_version_file(fabricmapConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/fabricmapConfigVersion.cmake
  DESTINATION ${package_folder} COMPONENT development)

path_between(pc_to_include ${CMAKE_INSTALL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_INCLUDEDIR})
function(install_pkg_config name description requires)
  configure_file(packaging/library.pc.in ${name}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${name}.pc
    DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig COMPONENT development)
endfunction()
install_pkg_config(fabricmap "InfiniBand management: MADs, discovery and checks" "")
install_pkg_config(fabricmap-rdma "Local RDMA facts and a bandwidth test" fabricmap)

install(TARGETS fabricmap_program RUNTIME COMPONENT program)
install(DIRECTORY ${PROJECT_BINARY_DIR}/man/ DESTINATION ${CMAKE_INSTALL_MANDIR}/man8
  COMPONENT program FILES_MATCHING PATTERN *.8 PATTERN CMakeFiles EXCLUDE)
install(FILES packaging/completion.sh RENAME fabricmap
  DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions COMPONENT program)
install(FILES monitoring/alerts.yml monitoring/dashboard.json DESTINATION ${data_folder}
  COMPONENT program)
install(FILES monitoring/fabricmap-exporter.service DESTINATION lib/systemd/system COMPONENT program)
install(FILES README.md LICENSE TYPE DOC COMPONENT program)
install(DIRECTORY docs TYPE DOC COMPONENT program)

# The classic names have a folder of their own, so that they do not clash with infiniband-diags.
path_between(compat_to_program ${compat_folder} ${CMAKE_INSTALL_BINDIR}/fabricmap)
file(GLOB classic_names RELATIVE ${PROJECT_BINARY_DIR}/compat ${PROJECT_BINARY_DIR}/compat/*)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/compat-installed)
foreach(name IN LISTS classic_names)
  file(CREATE_LINK ${compat_to_program} ${PROJECT_BINARY_DIR}/compat-installed/${name} SYMBOLIC)
endforeach()
install(DIRECTORY ${PROJECT_BINARY_DIR}/compat-installed/ DESTINATION ${compat_folder}
  COMPONENT program)

install(DIRECTORY sim-topologies DESTINATION ${data_folder} USE_SOURCE_PERMISSIONS COMPONENT sim)
