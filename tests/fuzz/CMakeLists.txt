# Each C file here is a libFuzzer program. Only the product's branches guide it, not the oracles'.
# Tracing comparisons finds keywords, and would only slow the geometry.
target_compile_options(trigon_objects PRIVATE -fsanitize=fuzzer-no-link -fno-sanitize-coverage=trace-cmp)
target_compile_options(trigon_api PRIVATE -fsanitize=fuzzer-no-link)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
set(oracles editing editing_model editing_random locating meeting mesh_check mesh_cover mesh_quality meshing
  overlapping rational revising shapes surveying sweeping tiling tracking figures)
list(TRANSFORM oracles REPLACE .+ ../core/support/\\0.c)
add_library(fuzz_support STATIC ${support_sources} ${oracles})
target_include_directories(fuzz_support PUBLIC support)
target_compile_definitions(fuzz_support PUBLIC _GNU_SOURCE)
target_link_libraries(fuzz_support PUBLIC trigon_api geos_c gmp)

file(GLOB sources CONFIGURE_DEPENDS *.c)
foreach(source ${sources})
  get_filename_component(name ${source} NAME_WE)
  add_executable(fuzz_${name} ${source})
  target_compile_options(fuzz_${name} PRIVATE ${TRIGON_WARNINGS})
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  target_link_libraries(fuzz_${name} PRIVATE fuzz_support)
endforeach()
