#pragma once

#include <llvm/ADT/SmallVector.h>

#include <cstdint>

namespace llvm {
class LoadInst;
}

namespace clast::checks {

struct ByteRun {
  uint64_t offset;
  uint64_t bytes;
};
using ByteRuns = llvm::SmallVector<ByteRun, 2>;

/// The parts of a vector's load that its source means. Clang loads a whole vector to read some
/// lanes, and also to write some.
ByteRuns usedBytesOf(const llvm::LoadInst &load);

} // namespace clast::checks
