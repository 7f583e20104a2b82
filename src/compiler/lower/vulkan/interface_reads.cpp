#include "clast/options.h"
#include "compiler/ir/call_graph.h"
#include "compiler/ir/primitives.h"
#include "compiler/ir/variables.h"
#include "compiler/lower/vulkan/interface.h"

#include <llvm/ADT/MapVector.h>

#include <map>

using namespace llvm;

namespace clast::vulkan {
namespace {

/// A word in the push constants or in a buffer of values.
struct WordPlace {
  spv::StorageClass storage;
  DescriptorBinding descriptor;
  uint32_t offset;
};

std::optional<WordPlace> placeOf(const clast::Argument &argument) {
  switch (argument.kind) {
  case ArgumentKind::PodPushConstant:
  case ArgumentKind::PointerPushConstant:
    return WordPlace{spv::StorageClassPushConstant, {}, argument.offset};
  case ArgumentKind::PodUniformBuffer:
  case ArgumentKind::PointerUniformBuffer:
    return WordPlace{spv::StorageClassUniform, argument.descriptor, argument.offset};
  case ArgumentKind::PodStorageBuffer:
    return WordPlace{spv::StorageClassStorageBuffer, argument.descriptor, argument.offset};
  default: return std::nullopt;
  }
}

/// Lowers the reads of one kernel, which has blocks of its own.
class KernelReads {
public:
  KernelReads(Kernel &kernel, Interface &interface, const Options &options)
      : kernel(kernel), interface(interface), options(options),
        pushConstantEnd(interface.sharedPushConstants) {
    for (const clast::Argument &argument : kernel.arguments)
      if (auto place = placeOf(argument); place && place->storage == spv::StorageClassPushConstant)
        pushConstantEnd =
            std::max<uint32_t>(pushConstantEnd, alignTo(argument.offset + argument.size, 4));
  }

  void lower(ArrayRef<CallInst *> calls) {
    // A block's type depends on the last word that is read from it.
    std::vector<std::pair<CallInst *, WordPlace>> reads;
    for (CallInst *call : calls) {
      WordPlace place = locate(*call);
      uint32_t &words = blocks[keyOf(place)].words;
      words = std::max(words, place.offset / 4 + 1);
      reads.emplace_back(call, place);
    }
    for (auto [call, place] : reads) {
      IRBuilder<> builder(call);
      Value *element = ir::emitElement(builder, blockAt(*call->getModule(), place),
                                       builder.getInt32(place.offset / 4));
      Value *word = builder.CreateLoad(builder.getInt32Ty(), element);
      if (place.offset % 4 != 0)
        word = builder.CreateLShr(word, place.offset % 4 * 8);
      call->replaceAllUsesWith(word);
      call->eraseFromParent();
    }
  }

private:
  struct Block {
    uint32_t words = 0;
    GlobalVariable *variable = nullptr;
  };

  static std::pair<spv::StorageClass, uint32_t> keyOf(const WordPlace &place) {
    return {place.storage, place.descriptor.binding};
  }

  GlobalVariable *blockAt(Module &module, const WordPlace &place) {
    Block &block = blocks[keyOf(place)];
    if (!block.variable) {
      ir::VariableInfo info = {place.storage, place.descriptor};
      info.isWordBlock = true;
      info.nonWritable = place.storage == spv::StorageClassStorageBuffer;
      Type *type = ArrayType::get(Type::getInt32Ty(module.getContext()), block.words);
      block.variable = ir::createVariable(module, type, info, kernel.name + ".values");
    }
    return block.variable;
  }

  WordPlace locate(const CallInst &call) {
    ir::PrimitiveCall what = *ir::asPrimitive(call);
    uint32_t first = ir::constantArgument(call, 0);
    if (what.primitive == ir::Primitive::ArgumentWord) {
      WordPlace place = *placeOf(kernel.arguments[first]);
      place.offset += 4 * ir::constantArgument(call, 1);
      return place;
    }
    if (what.primitive == ir::Primitive::RangeValue) {
      if (what.code == anyPushConstant)
        return {spv::StorageClassPushConstant, {}, 4 * first};
      auto value = std::ranges::find(interface.reflection.pushConstants,
                                     static_cast<PushConstantKind>(what.code), &PushConstant::kind);
      return {spv::StorageClassPushConstant, {}, value->offset + 4 * first};
    }
    const ImplicitArgument &implicit =
        implicitArgument(first, static_cast<ArgumentProperty>(what.code));
    return {implicit.storage == ImplicitStorage::PushConstant ? spv::StorageClassPushConstant
                                                              : spv::StorageClassUniform,
            implicit.descriptor, implicit.offset};
  }

  const ImplicitArgument &implicitArgument(uint32_t ordinal, ArgumentProperty property) {
    for (const ImplicitArgument &known : kernel.implicitArguments)
      if (known.ordinal == ordinal && known.property == property)
        return known;
    ImplicitArgument implicit = {ordinal, property, ImplicitStorage::PushConstant};
    if (pushConstantEnd + 4 <= options.device.maxPushConstantSize) {
      implicit.offset = std::exchange(pushConstantEnd, pushConstantEnd + 4);
    } else {
      if (overflowEnd == 0)
        overflow = interface.newBinding(kernel);
      implicit.storage = ImplicitStorage::UniformBuffer;
      implicit.descriptor = overflow;
      implicit.offset = std::exchange(overflowEnd, overflowEnd + 4);
    }
    return kernel.implicitArguments.emplace_back(implicit);
  }

  Kernel &kernel;
  Interface &interface;
  const Options &options;
  uint32_t pushConstantEnd;
  DescriptorBinding overflow;
  uint32_t overflowEnd = 0;
  std::map<std::pair<spv::StorageClass, uint32_t>, Block> blocks;
};

void removeParameters(Function &kernel) {
  // One that is still used is left for the check of the finished IR to report.
  if (kernel.arg_empty() || any_of(kernel.args(), [](Value &value) { return !value.use_empty(); }))
    return;
  Function *entry = Function::Create(FunctionType::get(kernel.getReturnType(), false),
                                     GlobalValue::ExternalLinkage);
  kernel.getParent()->getFunctionList().insert(kernel.getIterator(), entry);
  entry->setCallingConv(kernel.getCallingConv());
  entry->setSubprogram(kernel.getSubprogram());
  entry->takeName(&kernel);
  entry->splice(entry->begin(), &kernel);
  kernel.eraseFromParent();
}

} // namespace

void lowerInterfaceReads(Module &module, Interface &interface, const Options &options) {
  MapVector<Kernel *, std::vector<CallInst *>> reads;
  for (ir::Primitive primitive :
       {ir::Primitive::ArgumentWord, ir::Primitive::RangeValue, ir::Primitive::ArgumentProperty})
    for (CallInst *call : ir::callsOf(module, primitive)) {
      if (call->use_empty())
        call->eraseFromParent();
      else
        reads[&interface.kernelOf(*call->getFunction())].push_back(call);
    }
  for (auto &[kernel, calls] : reads)
    KernelReads(*kernel, interface, options).lower(calls);
  for (Function *kernel : ir::kernelsOf(module))
    removeParameters(*kernel);
  ir::eraseUnused(module);
}

} // namespace clast::vulkan
