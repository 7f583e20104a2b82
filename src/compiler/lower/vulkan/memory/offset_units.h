#pragma once

#include "compiler/lower/vulkan/memory/points_to.h"

#include <llvm/IR/Instructions.h>

namespace clast::vulkan {

/// A getelementptr's offset in bytes: the constant, plus each index times its stride.
struct OffsetTerms {
  int64_t constant = 0;
  llvm::SmallVector<std::pair<llvm::Value *, uint64_t>, 2> indices;
};

OffsetTerms offsetTermsOf(const llvm::GetElementPtrInst &address);

/// For each pointer, the largest power of two known to divide its offset. Offsets are kept in that
/// unit, so that `p[i]` needs no multiplication and no shift to become an index.
class OffsetUnits {
public:
  explicit OffsetUnits(const PointsTo &pointsTo);

  /// The unit's logarithm. A device address is always counted in bytes.
  unsigned of(const llvm::Value *pointer) const;

private:
  /// Returns whether the unit became smaller.
  bool lower(const llvm::Value *pointer, unsigned unit);
  unsigned derive(const llvm::Instruction &pointer) const;
  void analyze(llvm::Function &function);

  const PointsTo &pointsTo;
  llvm::DenseMap<const llvm::Value *, unsigned> units;
};

} // namespace clast::vulkan
