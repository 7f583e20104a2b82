#pragma once

#include "compiler/import/spirv/state.h"

#include <llvm/IR/DIBuilder.h>

namespace clast::reader {

/// Reads OpLine, OpenCL.DebugInfo.100 and the non-semantic debug information into LLVM's. Producers
/// bend these formats, so what does not fit is left out, and never fails a module.
class DebugReader {
public:
  /// Needs: all functions declared.
  explicit DebugReader(State &state);

  void beginFunction(Id id);
  void beginBlock();
  /// Says whether the instruction gives a position or a variable's value.
  bool read(const Op &op);
  void endFunction();
  void finish();

private:
  /// An instruction of either set. Operands count from the first after its opcode.
  struct Entry {
    const Op &op;
    bool isNonSemantic;

    uint32_t opcode() const { return op[1]; }
    uint32_t operator[](size_t index) const { return op[index + 2]; }
    size_t size() const { return op.size() - 2; }
  };

  // debug_reader.cpp
  std::optional<Entry> entryOf(const Op &op) const;
  /// Makes the unit if there is none yet.
  void needUnit(llvm::DIFile *file, llvm::DICompileUnit::DebugEmissionKind kind);
  void readGlobal(const Entry &entry);
  void readInFunction(const Entry &entry);
  void locateVariable(const Entry &entry);
  bool isInFunction(const llvm::DILocation *place) const;
  void updatePosition();

  // debug_nodes.cpp
  /// The value of an operand that is a literal in OpenCL's set.
  uint64_t number(const Entry &entry, size_t index) const;
  /// 0 if the operand is no constant.
  uint64_t constant(Id id) const;
  std::string text(Id id) const;
  llvm::MDNode *nodeOf(Id id);
  template <class Node> Node *as(Id id) { return llvm::dyn_cast_or_null<Node>(nodeOf(id)); }
  llvm::DIScope *scopeOf(Id id);
  llvm::MDNode *readNode(const Entry &entry);
  llvm::MDNode *readType(const Entry &entry);
  llvm::DIFile *readFile(const Entry &entry);
  llvm::DIType *readArray(const Entry &entry);
  llvm::DIType *readEnumeration(const Entry &entry);
  llvm::DIType *readRecord(const Entry &entry);
  llvm::DISubprogram *readFunction(const Entry &entry);
  llvm::DIScope *readBlock(const Entry &entry);
  llvm::DIExpression *readExpression(const Entry &entry);

  State &state;
  llvm::DIBuilder builder;
  llvm::DICompileUnit *unit = nullptr;
  std::unordered_map<Id, llvm::TrackingMDNodeRef> nodes;
  unsigned depth = 0;
  /// For the pointers that only name their record.
  llvm::StringMap<Id> records;
  /// The DebugFunction of each OpFunction.
  std::unordered_map<Id, Id> descriptions;
  llvm::SmallPtrSet<llvm::DISubprogram *, 16> attached;

  struct Position {
    llvm::DIFile *file = nullptr;
    unsigned line = 0;
    unsigned column = 0;
    llvm::DILocalScope *scope = nullptr;
    llvm::DILocation *callSite = nullptr;
  } position;
};

} // namespace clast::reader
