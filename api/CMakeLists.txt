find_package(Threads REQUIRED)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(PROJ REQUIRED IMPORTED_TARGET proj>=8)
pkg_check_modules(EXPAT REQUIRED IMPORTED_TARGET expat)
pkg_check_modules(GNUTLS REQUIRED IMPORTED_TARGET gnutls)
find_library(CSV_LIBRARY csv REQUIRED) # it has no pkg-config file

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c *.cpp)
add_library(trigon_api STATIC ${sources})
target_compile_definitions(trigon_api PRIVATE _GNU_SOURCE)
target_compile_options(trigon_api PRIVATE ${TRIGON_WARNINGS})
target_link_libraries(trigon_api PUBLIC trigon_core PkgConfig::JANSSON PkgConfig::XXHASH Threads::Threads)
target_link_libraries(trigon_api PRIVATE ${CSV_LIBRARY} PkgConfig::EXPAT PkgConfig::GNUTLS PkgConfig::PROJ)
