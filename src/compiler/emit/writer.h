#pragma once

#include "clast/reflection.h"
#include "compiler/ir/structure.h"
#include "options/forward.h"
#include "spirv/builder.h"
#include "support/diagnostics.h"

namespace llvm {
class Module;
}

namespace clast::writer {

/// Writes a lowered module, with its reflection, as SPIR-V for Vulkan. It repairs nothing.
spirv::Words writeVulkan(const llvm::Module &module, const ir::Structure &structure,
                         const Reflection &reflection, const Options &options,
                         Diagnostics &diagnostics);

} // namespace clast::writer
