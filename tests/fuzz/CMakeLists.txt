if(NOT CLAST_FUZZ)
  return()
endif()

add_custom_target(fuzzers)

# Tracing each comparison in the search for a likely spelling would take most of the time.
set_source_files_properties(${PROJECT_SOURCE_DIR}/src/support/text.cpp
  TARGET_DIRECTORY clast_support PROPERTIES COMPILE_OPTIONS -fno-sanitize=fuzzer-no-link)

# clast_fuzzer(NAME [SOURCES file in src...] [DEPENDS target...])
#
# Makes the program fuzz-NAME from NAME.cpp. SOURCES are for code whose component would bring in far
# more than the fuzzer needs.
function(clast_fuzzer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;DEPENDS")
  list(TRANSFORM arg_SOURCES PREPEND ${PROJECT_SOURCE_DIR}/src/)
  add_executable(fuzz-${name} ${name}.cpp ${arg_SOURCES})
  target_compile_definitions(fuzz-${name} PRIVATE CL_TARGET_OPENCL_VERSION=300)
  target_link_libraries(fuzz-${name} PRIVATE clast_support ${arg_DEPENDS})
  target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzzers fuzz-${name})
endfunction()

clast_fuzzer(cache_entry SOURCES apps/opencl/record.cpp runtime/disk_cache.cpp)
clast_fuzzer(npy SOURCES apps/cli/data/array.cpp apps/cli/data/npy.cpp)
clast_fuzzer(options DEPENDS clast_options)
clast_fuzzer(printf_buffer SOURCES runtime/printf_format.cpp)
clast_fuzzer(program_binary
  SOURCES apps/opencl/program_binary.cpp apps/opencl/record.cpp runtime/disk_cache.cpp)
clast_fuzzer(reflection DEPENDS clast_model)
clast_fuzzer(sampler_map DEPENDS clast_model)
clast_fuzzer(spirv_reader DEPENDS clast_reader clast_llvm_archives)
