# clast_add_kernels(TARGET SOURCES file... [OPTIONS option...])
#
# Compiles each file to a module of its own whenever it or a header that it includes changes.
# For blur.cl, the target's sources can then include "blur.spv.h", which defines
# `static const uint32_t blur_spv[]`.
function(clast_add_kernels target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;OPTIONS")
  if(NOT arg_SOURCES OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "Usage: clast_add_kernels(TARGET SOURCES file... [OPTIONS option...])")
  endif()
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}.kernels")
  foreach(source IN LISTS arg_SOURCES)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    cmake_path(GET source STEM LAST_ONLY stem)
    string(MAKE_C_IDENTIFIER "${stem}_spv" symbol)
    set(words "${folder}/${symbol}.inc")
    get_target_property(known ${target} SOURCES)
    if(words IN_LIST known)
      message(FATAL_ERROR "${target} has two kernel files that would define ${symbol}")
    endif()
    file(CONFIGURE OUTPUT "${folder}/${stem}.spv.h" @ONLY CONTENT [[
#pragma once
#include <stdint.h>
static const uint32_t @symbol@[] =
#include "@symbol@.inc"
    ;
]])
    add_custom_command(OUTPUT "${words}"
      COMMAND Clast::Compiler ${arg_OPTIONS} "${source}" -mfmt=c -o "${words}" -MF "${words}.d"
      DEPENDS "${source}" Clast::Compiler
      DEPFILE "${words}.d"
      COMMENT "Compiling the kernels of ${stem}"
      COMMAND_EXPAND_LISTS VERBATIM)
    target_sources(${target} PRIVATE "${words}")
  endforeach()
  target_include_directories(${target} PRIVATE "${folder}")
endfunction()
