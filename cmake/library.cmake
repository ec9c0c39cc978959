# libtrigon as other programs link it: the core's own objects, with every name but trigon_* hidden.
include(CMakePackageConfigHelpers)

set(exports ${CMAKE_CURRENT_LIST_DIR}/exports.map)
add_library(trigon_shared SHARED $<TARGET_OBJECTS:trigon_objects>)
set_target_properties(trigon_shared PROPERTIES
  OUTPUT_NAME trigon
  EXPORT_NAME trigon
  VERSION ${PROJECT_VERSION}
  # Programs keep working with every newer version, so the soname never changes.
  SOVERSION 0.1
  LINK_DEPENDS ${exports})
target_link_options(trigon_shared PRIVATE LINKER:--version-script=${exports})
target_link_libraries(trigon_shared PRIVATE m)

# An archive has no version script. Linking it into one object first lets the private names become local, so
# that they cannot clash with a program's.
add_custom_command(OUTPUT libtrigon.a
  COMMAND ${CMAKE_LINKER} -r -o libtrigon.o --whole-archive $<TARGET_FILE:trigon_core>
  COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=trigon_* libtrigon.o
  COMMAND ${CMAKE_AR} rcs libtrigon.a libtrigon.o
  DEPENDS trigon_core
  BYPRODUCTS libtrigon.o
  VERBATIM)
add_custom_target(trigon_static ALL DEPENDS libtrigon.a)

install(TARGETS trigon_shared EXPORT trigon-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES ${PROJECT_BINARY_DIR}/libtrigon.a TYPE LIB)
install(DIRECTORY core/include/trigon TYPE INCLUDE)

# Both descriptions find the library from their own place, so an installed tree can be moved.
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/trigon)
configure_package_config_file(cmake/trigon-config.cmake.in cmake/trigon-config.cmake
  INSTALL_DESTINATION ${package_folder}
  PATH_VARS CMAKE_INSTALL_LIBDIR CMAKE_INSTALL_INCLUDEDIR)
write_basic_package_version_file(cmake/trigon-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(DIRECTORY ${PROJECT_BINARY_DIR}/cmake/ DESTINATION ${package_folder} FILES_MATCHING PATTERN *.cmake)
install(EXPORT trigon-targets NAMESPACE trigon:: DESTINATION ${package_folder})

file(RELATIVE_PATH pkgconfig_to_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
file(RELATIVE_PATH prefix_to_include ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
file(RELATIVE_PATH prefix_to_lib ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_LIBDIR})
configure_file(cmake/trigon.pc.in trigon.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/trigon.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
