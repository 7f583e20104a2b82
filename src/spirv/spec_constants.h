#pragma once

#include "spirv/parser.h"

#include <map>

namespace clast::spirv {

/// The bytes of each scalar specialization constant, by SpecId. A Boolean has one.
std::map<uint32_t, uint32_t> specConstantSizes(std::span<const Instruction> instructions);

} // namespace clast::spirv
