#include "compiler/lower/builtins/to_spirv/enqueue.h"

#include "compiler/ir/types.h"
#include "compiler/lower/builtins/to_spirv/instructions.h"

using namespace llvm;

namespace clast::builtins {
namespace {

/// Adds a block's kernel and its literal, which are the arguments from `first` on, and the size and
/// the alignment with which each literal starts.
bool addBlock(Call &call, size_t first, Operands &operands) {
  if (call.arguments.size() < first + 2 || !isa<Function>(call[first]->stripPointerCasts()) ||
      !call[first + 1]->getType()->isPointerTy())
    return false;
  Value *literal = call[first + 1];
  operands.append({call[first]->stripPointerCasts(), literal});
  for (unsigned field = 0; field < 2; ++field)
    operands.emplace_back(call.CreateLoad(
        call.getInt32Ty(), call.CreateConstInBoundsGEP1_32(call.getInt32Ty(), literal, field)));
  return true;
}

Value *failWithoutBlock(Call &call) { return call.fail("needs a block that is known here"); }

} // namespace

/// After the result come the global size; that and the local size; or an offset and both.
Value *writeRange(Call &call) {
  const size_t count = call.arguments.size();
  Type *range = count >= 2 ? cast<CallInst>(call.original).getParamStructRetType(0) : nullptr;
  if (!range || count > 4)
    return nullptr;
  const unsigned dimensions = call.variant.text.starts_with("3") ? 3 : 2;
  Type *sizes = call[1]->getType()->isPointerTy()
                    ? ArrayType::get(call.getIntPtrTy(call.original.getDataLayout()), dimensions)
                    : call[1]->getType();
  auto argument = [&](size_t index) -> Value * {
    if (index == 0)
      return Constant::getNullValue(sizes);
    return sizes->isArrayTy() ? call.CreateLoad(sizes, call[index]) : call[index];
  };
  Value *global = argument(count == 4 ? 2 : 1);
  Value *local = argument(count == 2 ? 0 : count - 1);
  Value *offset = argument(count == 4 ? 1 : 0);
  return call.CreateStore(
      emitInstruction(call, spv::OpBuildNDRange, range, {global, local, offset}), call[0]);
}

Value *writeEnqueueKernel(Call &call) {
  const bool hasEvents = call.variant.text.contains("events");
  const size_t block = hasEvents ? 6 : 3;
  if (call.arguments.size() < block)
    return nullptr;
  Operands operands(ArrayRef(call.arguments).take_front(block));
  Value *noEvents = Constant::getNullValue(call.getPtrTy(ir::Generic));
  if (!hasEvents)
    operands.append({call.getInt32(0), noEvents, noEvents});
  if (!addBlock(call, block, operands))
    return failWithoutBlock(call);
  // As other producers do, and as consumers expect, the range and these sizes go by address.
  Type *size = call.getIntPtrTy(call.original.getDataLayout());
  if (call.arguments.size() == block + 4)
    for (uint64_t index = 0; index < call.constant(block + 2).value_or(0); ++index)
      operands.emplace_back(call.Insert(
          GetElementPtrInst::Create(ArrayType::get(size, *call.constant(block + 2)),
                                    call[block + 3], {call.getInt32(0), call.getInt32(index)})));
  return emitInstruction(call, spv::OpEnqueueKernel, call.resultType(), operands);
}

Value *writeKernelQuery(Call &call) {
  const size_t block = call.arguments.size() == 3 ? 1 : 0;
  Operands operands(ArrayRef(call.arguments).take_front(block));
  return addBlock(call, block, operands)
             ? emitInstruction(call, static_cast<spv::Op>(call.code), call.resultType(), operands)
             : failWithoutBlock(call);
}

} // namespace clast::builtins
