# The program that reads other formats. Only it links GDAL, and the server works without it.
pkg_check_modules(IMPORT_LIBRARIES IMPORTED_TARGET gdal>=3.4 libzip libseccomp libisal jansson)
if(NOT IMPORT_LIBRARIES_FOUND)
  message(WARNING "Without GDAL, libzip and libseccomp there is no trigon-import, so Shapefiles and the like "
                  "will be refused.")
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(trigon-import ${sources} ${PROJECT_SOURCE_DIR}/api/base/number.cpp)
target_include_directories(trigon-import PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_definitions(trigon-import PRIVATE _GNU_SOURCE)
if(TRIGON_SANITIZE)
  target_compile_definitions(trigon-import PRIVATE TRIGON_SANITIZED)
  # It has one thread, and ThreadSanitizer objects to the order of GDAL's locks.
  target_compile_options(trigon-import PRIVATE -fno-sanitize=thread)
  target_link_options(trigon-import PRIVATE -fno-sanitize=thread)
endif()
target_compile_options(trigon-import PRIVATE ${TRIGON_WARNINGS})
target_link_libraries(trigon-import PRIVATE PkgConfig::IMPORT_LIBRARIES)
add_dependencies(trigon trigon-import)
install(TARGETS trigon-import)

# Debian names the package after the library's version, as in libgdal32.
file(REAL_PATH ${pkgcfg_lib_IMPORT_LIBRARIES_gdal} library)
string(REGEX REPLACE ".*libgdal\\.so\\.([0-9]+).*" "libgdal\\1" package ${library})
set(TRIGON_GDAL_PACKAGE ${package} CACHE INTERNAL "The Debian package of the GDAL that trigon-import links")
