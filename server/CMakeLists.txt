find_package(Threads REQUIRED)
pkg_check_modules(SERVER_LIBRARIES REQUIRED IMPORTED_TARGET libmicrohttpd>=0.9.75 libuv jansson gnutls
                  sqlite3>=3.35 libpq libisal zlib)
include(embed.cmake)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX /server/import/[^/]+$)
add_executable(trigon ${sources})
target_compile_definitions(trigon PRIVATE _GNU_SOURCE TRIGON_VERSION="${PROJECT_VERSION}")
target_compile_options(trigon PRIVATE ${TRIGON_WARNINGS})
target_link_libraries(trigon PRIVATE trigon_api trigon_core PkgConfig::SERVER_LIBRARIES Threads::Threads)
trigon_embed(trigon embedded_openapi ${PROJECT_SOURCE_DIR}/openapi.yaml)
trigon_embed_folder(trigon playground)

set(TRIGON_GDAL_PACKAGE libgdal-dev CACHE INTERNAL "")
if(TRIGON_IMPORT)
  add_subdirectory(import)
endif()
set_property(SOURCE process/importer.c PROPERTY COMPILE_DEFINITIONS TRIGON_GDAL_PACKAGE="${TRIGON_GDAL_PACKAGE}")
