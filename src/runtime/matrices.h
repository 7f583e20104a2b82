#pragma once

#include "runtime/adapter.h"

#include <span>

namespace clast::runtime {

/// The products that the device has for a subgroup's matrices. Needs: the extension.
std::vector<MatrixProduct> findMatrixProducts(const InstanceFunctions &vk, VkPhysicalDevice device);

/// Such as `16x8x16 half * half + float = float`, for M, N and K.
std::string describe(const MatrixProduct &product);

/// Fails if a module has a matrix or a product that the device lacks, and lists those that it has.
Status checkMatrices(std::span<const uint32_t> module, const Adapter &adapter);

} // namespace clast::runtime
