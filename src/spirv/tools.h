#pragma once

#include "clast/result.h"

#include <cstdint>
#include <span>
#include <string>

namespace clast {
enum class Target;
}

namespace clast::spirv {

/// Checks a module against the rules of SPIR-V and of the target.
Result<void> validate(std::span<const uint32_t> module, Target target);

/// The module as text that `spirv-as` reads.
Result<std::string> disassemble(std::span<const uint32_t> module);

} // namespace clast::spirv
