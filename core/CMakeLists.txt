file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(trigon_objects OBJECT ${sources})
target_include_directories(trigon_objects PUBLIC include ${PROJECT_SOURCE_DIR})
target_compile_options(trigon_objects PRIVATE ${TRIGON_WARNINGS})
# Lets the compiler work out both sides of a choice, and so use vectors. It changes no result.
set_source_files_properties(terrain/pieces.c PROPERTIES COMPILE_OPTIONS -fno-trapping-math)
if(TRIGON_ASSERTIONS OR CMAKE_BUILD_TYPE STREQUAL Debug)
  target_compile_definitions(trigon_objects PUBLIC TRIGON_ASSERTIONS)
endif()

# For use within this project, with the private names visible. cmake/library.cmake makes the installed libraries.
add_library(trigon_core STATIC)
target_link_libraries(trigon_core PUBLIC trigon_objects m)
