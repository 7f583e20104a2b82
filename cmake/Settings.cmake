# How everything in the project is compiled and linked.

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

add_compile_options(-Wall -Wextra -Werror -Wno-missing-field-initializers
  -ffunction-sections -fdata-sections)
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  add_link_options(-fuse-ld=lld)
endif()
add_link_options(-Wl,--gc-sections)
if(CLAST_SANITIZE OR CLAST_FUZZ)
  add_compile_options(-O1 -gline-tables-only -fsanitize=address,undefined -fno-sanitize=vptr
    -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
endif()
if(CLAST_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
elseif(CLAST_SANITIZE)
  # Other people's programs load the driver, so the sanitizers' runtime must be a library too.
  execute_process(COMMAND ${CMAKE_CXX_COMPILER}
      -print-file-name=libclang_rt.asan-${CMAKE_SYSTEM_PROCESSOR}.so
    OUTPUT_VARIABLE CLAST_SANITIZER_RUNTIME OUTPUT_STRIP_TRAILING_WHITESPACE)
  cmake_path(GET CLAST_SANITIZER_RUNTIME PARENT_PATH runtime_folder)
  add_link_options(-shared-libsan LINKER:-rpath,${runtime_folder})
endif()

find_package(Threads REQUIRED)
find_library(SPIRV_TOOLS_LIBRARY SPIRV-Tools REQUIRED)

# Debian's own CMake files for LLVM insist on every tool of the suite, so the archives are named here.
set(CLAST_LLVM_ROOT /usr/lib/llvm-22 CACHE PATH "Where LLVM and Clang 22 are installed")
find_program(LLVM_CONFIG llvm-config PATHS ${CLAST_LLVM_ROOT}/bin NO_DEFAULT_PATH REQUIRED)
execute_process(
  COMMAND ${LLVM_CONFIG} --link-static --libfiles core irreader bitwriter linker ipo scalaropts
    instcombine coverage frontendopenmp frontendhlsl frontenddriver option windowsdriver
    objcarcopts
  OUTPUT_VARIABLE llvm_archives OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
separate_arguments(llvm_archives)
# A cross build runs this machine's programs, and takes headers and archives from the sysroot.
list(TRANSFORM llvm_archives PREPEND "${CMAKE_SYSROOT}")
set(llvm_for_target ${CMAKE_SYSROOT}${CLAST_LLVM_ROOT})

add_library(clast_llvm_archives INTERFACE)
target_include_directories(clast_llvm_archives SYSTEM INTERFACE ${llvm_for_target}/include)
target_link_libraries(clast_llvm_archives INTERFACE ${llvm_archives} z zstd Threads::Threads
  -Wl,--as-needed)

set(clang_archives CodeGen Frontend Driver Options Parse Serialization Sema APINotes
  AnalysisLifetimeSafety Analysis ASTMatchers Edit AST Lex Support Basic)
list(TRANSFORM clang_archives REPLACE "(.+)" "${llvm_for_target}/lib/libclang\\1.a")
add_library(clast_clang_archives INTERFACE)
target_link_libraries(clast_clang_archives INTERFACE ${clang_archives} clast_llvm_archives)
