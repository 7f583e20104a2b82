#include "compiler/ir/call_graph.h"
#include "compiler/ir/primitives.h"
#include "compiler/ir/variables.h"
#include "compiler/lower/vulkan/interface.h"

using namespace llvm;

namespace clast::vulkan {
namespace {

/// A private variable that every kernel sets first. Functions that kernels share can read that,
/// whereas each kernel has a block of push constants of its own. It holds two words, as a device
/// may have no 64-bit integers.
GlobalVariable *copyAddress(Module &module, uint32_t offset) {
  Type *pair = FixedVectorType::get(Type::getInt32Ty(module.getContext()), 2);
  GlobalVariable *address = ir::createVariable(module, pair, {}, "address");
  for (Function *kernel : ir::kernelsOf(module)) {
    BasicBlock &entry = kernel->getEntryBlock();
    IRBuilder<> builder(&entry, entry.getFirstNonPHIOrDbgOrAlloca());
    Value *words = PoisonValue::get(pair);
    for (uint32_t index : {0, 1})
      words = builder.CreateInsertElement(
          words,
          ir::emitPrimitive(builder, {ir::Primitive::RangeValue, anyPushConstant},
                            builder.getInt32Ty(), {builder.getInt32(offset / 4 + index)}),
          index);
    builder.CreateStore(words, ir::emitElement(builder, address));
  }
  return address;
}

void moveToAddress(Module &module, ModuleBufferBinding &binding, uint32_t offset) {
  GlobalVariable *address = copyAddress(module, offset);
  for (CallInst *element : ir::callsOf(module, ir::Primitive::Element)) {
    auto *view = dyn_cast<GlobalVariable>(element->getArgOperand(0));
    std::optional<ir::VariableInfo> info = view ? ir::variableInfo(*view) : std::nullopt;
    if (!info || info->storage != spv::StorageClassStorageBuffer ||
        info->descriptor.set != binding.descriptor.set ||
        info->descriptor.binding != binding.descriptor.binding)
      continue;
    IRBuilder<> builder(element);
    Type *wide = builder.getInt64Ty();
    uint64_t stride = view->getValueType()->getArrayElementType()->getPrimitiveSizeInBits() / 8;
    Value *words = builder.CreateLoad(address->getValueType(), ir::emitElement(builder, address));
    Value *base = builder.CreateBitCast(words, wide);
    Value *bytes = builder.CreateMul(builder.CreateZExt(element->getArgOperand(1), wide),
                                     builder.getInt64(stride));
    Value *pointer =
        ir::emitDevicePointer(builder, builder.CreateAdd(base, bytes), ir::DeviceAccess::Plain);
    // The address spaces differ, which an access does not mind.
    for (Use &use : make_early_inc_range(element->uses()))
      use.set(pointer);
    element->eraseFromParent();
  }
  binding = {ModuleBufferBinding::Kind::PointerPushConstant, {}, offset};
}

} // namespace

void addressModuleBuffers(Module &module, Interface &interface) {
  Reflection &reflection = interface.reflection;
  if (reflection.constants && interface.constantsAddress)
    moveToAddress(module, reflection.constants->binding, *interface.constantsAddress);
  if (reflection.printfBuffer && interface.printfAddress)
    moveToAddress(module, reflection.printfBuffer->binding, *interface.printfAddress);
}

} // namespace clast::vulkan
