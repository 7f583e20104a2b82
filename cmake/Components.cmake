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
    if(name STREQUAL "ir")
      target_precompile_headers(clast_ir PRIVATE
        <llvm/IR/IRBuilder.h> <llvm/IR/InstIterator.h> <llvm/IR/IntrinsicInst.h> <llvm/IR/Module.h>
        <llvm/IR/PassManager.h> <map> <set> <span> <spirv/unified1/spirv.hpp> <variant>)
    else()
      target_precompile_headers(clast_${name} REUSE_FROM clast_ir)
    endif()
  endif()
endfunction()

# Adds each folder directly below `parent` that has a CMakeLists.txt.
function(clast_add_subdirectories parent)
  file(GLOB lists CONFIGURE_DEPENDS ${parent}/*/CMakeLists.txt)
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
