# The installed server, and the Debian package of all that is installed.
install(TARGETS trigon)
install(FILES docs/examples/world-110m.geojson DESTINATION ${CMAKE_INSTALL_DATADIR}/trigon)
install(FILES LICENSE TYPE DOC RENAME copyright)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The Trigon maintainers")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION net)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "A service that locates points in regions, cuts polygons into convex pieces,
finds collisions and makes meshes. The package also holds its C library,
libtrigon, with headers.")
# Depends comes from what the binaries link.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
if(TARGET trigon-import)
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS ${TRIGON_GDAL_PACKAGE})
  configure_file(cmake/shlibdeps.sh shlibdeps.sh @ONLY)
  set(CPACK_PROJECT_CONFIG_FILE ${PROJECT_BINARY_DIR}/shlibdeps.cmake)
  file(WRITE ${CPACK_PROJECT_CONFIG_FILE} "set(SHLIBDEPS_EXECUTABLE \"${PROJECT_BINARY_DIR}/shlibdeps.sh\")")
endif()
# Describes libtrigon to packages that link it, and runs ldconfig on installation.
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
include(CPack)
