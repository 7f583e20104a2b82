#pragma once

#include "clast/reflection.h"
#include "compiler/pipeline/stages.h"
#include "spirv/builder.h"

namespace clast::compiler {

/// Lowers a linked program and writes it as SPIR-V for Vulkan.
spirv::Words compileForVulkan(llvm::Module &module, const Options &options, Stages &stages,
                              Reflection &reflection, Diagnostics &diagnostics);

/// Writes a linked program or library as SPIR-V for OpenCL.
spirv::Words compileForOpenCL(llvm::Module &module, const Options &options, Stages &stages,
                              Diagnostics &diagnostics);

} // namespace clast::compiler
