#include "compiler/ir/matrices.h"
#include "compiler/emit/vulkan/vulkan_writer.h"
#include "spirv/newer.h"

#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace clast::writer {
namespace {

/// Of a primitive that reads or writes one component; otherwise null.
TargetExtType *matrixIndexedBy(const Instruction &instruction) {
  const std::optional<ir::PrimitiveCall> what = ir::asPrimitive(instruction);
  return what && what->primitive == ir::Primitive::SpirvOp &&
                 is_contained({spv::OpVectorExtractDynamic, spv::OpVectorInsertDynamic}, what->code)
             ? ir::asMatrix(instruction.getOperand(0)->getType())
             : nullptr;
}

} // namespace

Id VulkanWriter::matrixType(const TargetExtType &type) {
  builder.requireCapability(newer::CapabilityCooperativeMatrix);
  builder.requireExtension("SPV_KHR_cooperative_matrix");
  IdList operands = {typeOf(type.getTypeParameter(0))};
  for (unsigned number : type.int_params())
    operands.push_back(builder.uintConstant(number));
  return builder.type(newer::OpTypeCooperativeMatrix, operands);
}

/// A component is chosen at run time only through a variable.
void VulkanWriter::writeOwnVariables(const Function &function) {
  matrixVariables.clear();
  for (const Instruction &instruction : instructions(function))
    if (Type *matrix = matrixIndexedBy(instruction); matrix && !matrixVariables.contains(matrix))
      matrixVariables[matrix] =
          emit(spv::OpVariable, pointerType(spv::StorageClassFunction, typeOf(matrix)),
               {spv::StorageClassFunction});
}

void VulkanWriter::writeComponentAccess(const CallInst &call, TargetExtType *matrix) {
  const Id variable = matrixVariables.lookup(matrix);
  add(spv::OpStore, {variable, idOf(call.getArgOperand(0))});
  const Id component =
      emit(spv::OpAccessChain,
           pointerType(spv::StorageClassFunction, typeOf(matrix->getTypeParameter(0))),
           {variable, idOf(call.getArgOperand(call.arg_size() - 1))});
  const bool inserts = call.getType() == matrix;
  if (inserts)
    add(spv::OpStore, {component, idOf(call.getArgOperand(1))});
  define(call, spv::OpLoad, {inserts ? variable : component});
}

/// After the address comes a poison value of the type that it points to.
void VulkanWriter::writeMatrixAccess(const CallInst &call, spv::Op opcode) {
  if (!call.getArgOperand(0)->getType()->isPointerTy())
    return report("this load or store of a matrix cannot be traced to its memory");
  Type *element = call.getArgOperand(1)->getType();
  const Pointer pointer = emitPointer(call.getArgOperand(0), element);
  const bool writes = opcode == newer::OpCooperativeMatrixStore;
  IdList operands = {pointer.id};
  operands.append(idsOf(drop_begin(call.args(), 2)));
  operands.append(
      memoryOperands(pointer, writes, false, Align(element->getPrimitiveSizeInBits() / 8)));
  if (writes)
    add(opcode, operands);
  else
    define(call, opcode, operands);
}

bool VulkanWriter::writeMatrixOperation(const CallInst &call, spv::Op opcode) {
  if (TargetExtType *matrix = matrixIndexedBy(call))
    writeComponentAccess(call, matrix);
  else if (opcode == newer::OpCooperativeMatrixLoad || opcode == newer::OpCooperativeMatrixStore)
    writeMatrixAccess(call, opcode);
  else if (opcode == newer::OpCooperativeMatrixLength)
    define(call, opcode, {typeOf(call.getArgOperand(0)->getType())});
  else
    return false;
  return true;
}

} // namespace clast::writer
