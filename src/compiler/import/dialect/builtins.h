#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/IR/IRBuilder.h>
#include <spirv/unified1/spirv.hpp>

/// The OpenCL C built-ins whose names differ from those of their SPIR-V counterparts. Both
/// directions of translation read these tables.
namespace clast::dialect {

struct WorkItemFunction {
  llvm::StringLiteral name;
  spv::BuiltIn builtIn;
  enum Shape { SizePerDimension, Size, Word, Mask } shape;
  /// The result for a dimension past the third.
  unsigned beyond = 0;
};
llvm::ArrayRef<WorkItemFunction> workItemFunctions();

/// An operation whose instruction depends on the operands' type. `OpNop` where there is none.
struct TypedOperation {
  llvm::StringLiteral name;
  spv::Op forSigned;
  spv::Op forUnsigned;
  spv::Op forFloat = spv::OpNop;

  bool isLogical() const { return name.starts_with("logical"); }
};
/// The names are the endings, as in `atomic_fetch_add`, `work_group_reduce_add` and
/// `sub_group_non_uniform_reduce_add`.
llvm::ArrayRef<TypedOperation> atomicOperations();
llvm::ArrayRef<TypedOperation> groupOperations();
llvm::ArrayRef<TypedOperation> nonUniformOperations();

const TypedOperation *findOperation(llvm::ArrayRef<TypedOperation> table, spv::Op opcode);

/// `reduce`, `scan_inclusive` and `scan_exclusive`, in the order of spv::GroupOperation.
llvm::ArrayRef<llvm::StringLiteral> groupOperationNames();
/// The functions that count a ballot's bits, in the same order.
llvm::ArrayRef<llvm::StringLiteral> ballotCountNames();

/// A subgroup function whose arguments are the operands after the scope.
struct SubgroupFunction {
  llvm::StringLiteral name;
  spv::Op opcode;
  /// OpenCL C has an `int` where SPIR-V has a Boolean.
  bool takesPredicate = false;
  bool givesPredicate = false;
};
llvm::ArrayRef<SubgroupFunction> subgroupFunctions();

/// The queries that give one number of an image. OpenCL C's value is SPIR-V's plus `offset`.
struct ImageQuery {
  llvm::StringLiteral name;
  spv::Op opcode;
  unsigned offset = 0;
};
llvm::ArrayRef<ImageQuery> imageQueries();

/// The names that OpenCL.std and then OpenCL C give to the same floating-point function.
llvm::ArrayRef<std::pair<llvm::StringLiteral, llvm::StringLiteral>> renamedFloatFunctions();

/// The comparisons of floats, with OpenCL C's function for each that has one.
struct FloatComparison {
  llvm::StringLiteral name;
  spv::Op opcode;
  llvm::CmpInst::Predicate predicate;
};
llvm::ArrayRef<FloatComparison> floatComparisons();
std::optional<llvm::CmpInst::Predicate> floatPredicateOf(spv::Op opcode);

/// The tests of one float.
struct FloatTest {
  llvm::StringLiteral name;
  spv::Op opcode;
};
llvm::ArrayRef<FloatTest> floatTests();

/// OpenCL C's enumerations of memory scopes and orders, and its fence flags.
enum MemoryScope { WorkItemScope, WorkGroupScope, DeviceScope, AllDevicesScope, SubGroupScope };
enum MemoryOrder { Relaxed = 0, Acquire = 2, Release, AcquireRelease, SequentiallyConsistent };
enum FenceFlags { LocalFence = 1, GlobalFence = 2, ImageFence = 4 };

/// Conversions between those and SPIR-V's scopes and memory semantics. Constants stay constants.
llvm::Value *scopeToSpirv(llvm::IRBuilderBase &builder, llvm::Value *scope);
llvm::Value *scopeFromSpirv(llvm::IRBuilderBase &builder, llvm::Value *scope);
llvm::Value *semanticsOf(llvm::IRBuilderBase &builder, llvm::Value *order, llvm::Value *flags);
llvm::Value *orderOfSemantics(llvm::IRBuilderBase &builder, llvm::Value *semantics);
llvm::Value *flagsOfSemantics(llvm::IRBuilderBase &builder, llvm::Value *semantics);

} // namespace clast::dialect
