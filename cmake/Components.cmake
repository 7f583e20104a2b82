# Reading these takes most of a small file's compile, so they are precompiled.
set(CLAST_STANDARD_HEADERS <algorithm> <array> <chrono> <condition_variable> <deque> <filesystem>
  <functional> <list> <map> <memory> <mutex> <optional> <ranges> <set> <span> <string> <thread>
  <unordered_map> <variant> <vector>)

# clast_component(NAME [USES_LLVM] [EXCEPT file...] [DEPENDS target...])
#
# Makes the static library clast_NAME from every .cpp file in the current folder and below it.
function(clast_component name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "USES_LLVM" "" "DEPENDS;EXCEPT")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
  list(REMOVE_ITEM sources ${arg_EXCEPT})
  add_library(clast_${name} STATIC ${sources})
  target_include_directories(clast_${name} PUBLIC
    ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(clast_${name} PUBLIC ${arg_DEPENDS})
  if(arg_USES_LLVM)
    target_link_libraries(clast_${name} PRIVATE clast_llvm_archives)
  endif()
  if(name STREQUAL "support")
    target_precompile_headers(clast_support PRIVATE ${CLAST_STANDARD_HEADERS})
  elseif(name STREQUAL "ir")
    target_precompile_headers(clast_ir PRIVATE
      <llvm/ADT/MapVector.h> <llvm/ADT/SetVector.h> <llvm/ADT/StringExtras.h>
      <llvm/Analysis/LoopInfo.h> <llvm/Analysis/ValueTracking.h> <llvm/IR/Dominators.h>
      <llvm/IR/IRBuilder.h> <llvm/IR/InstIterator.h> <llvm/IR/IntrinsicInst.h> <llvm/IR/Module.h>
      <llvm/IR/PassManager.h> <llvm/IR/PatternMatch.h> <llvm/Transforms/Utils/BasicBlockUtils.h>
      <llvm/Transforms/Utils/Local.h> <spirv/unified1/spirv.hpp> ${CLAST_STANDARD_HEADERS})
  elseif(name STREQUAL "frontend")
    target_precompile_headers(clast_frontend PRIVATE <clang/AST/ASTContext.h> <clang/AST/Expr.h>
      <clang/Frontend/CompilerInstance.h> <clang/Lex/Preprocessor.h> <clang/Sema/Sema.h>)
  elseif(arg_USES_LLVM)
    target_precompile_headers(clast_${name} REUSE_FROM clast_ir)
  else()
    target_precompile_headers(clast_${name} REUSE_FROM clast_support)
  endif()
endfunction()

# Adds each folder directly below `parent` that has a CMakeLists.txt.
function(clast_add_subdirectories parent)
  file(GLOB lists CONFIGURE_DEPENDS ${parent}/*/CMakeLists.txt)
  # The others reuse its precompiled header.
  if(EXISTS ${parent}/support/CMakeLists.txt)
    list(PREPEND lists ${parent}/support/CMakeLists.txt)
    list(REMOVE_DUPLICATES lists)
  endif()
  foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory(${folder})
  endforeach()
endfunction()

# clast_embed_file(TARGET SYMBOL FILE)
#
# Links FILE's bytes into TARGET, followed by a zero. CLAST_EMBEDDED_FILE(SYMBOL) gives them.
function(clast_embed_file target symbol file)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${symbol}.c)
  configure_file(${PROJECT_SOURCE_DIR}/cmake/embedded_file.c.in ${source} @ONLY)
  set_source_files_properties(${source} PROPERTIES OBJECT_DEPENDS ${file}
    SKIP_PRECOMPILE_HEADERS ON)
  target_sources(${target} PRIVATE ${source})
endfunction()
