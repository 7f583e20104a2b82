#include "clast/options.h"
#include "compiler/ir/call_graph.h"
#include "compiler/ir/primitives.h"
#include "compiler/lower/vulkan/interface.h"

#include <set>

using namespace llvm;

namespace clast::vulkan {
namespace {

constexpr uint32_t rangeValueSize = 12;

bool isValue(const clast::Argument &argument) {
  return argument.kind == ArgumentKind::PodPushConstant ||
         argument.kind == ArgumentKind::PointerPushConstant;
}

/// The range values that some kernel reads come first in the push constants of all.
uint32_t placeRangeValues(Module &module, Reflection &reflection) {
  std::set<uint32_t> kinds;
  for (CallInst *call : ir::callsOf(module, ir::Primitive::RangeValue))
    kinds.insert(ir::asPrimitive(*call)->code);
  uint32_t offset = 0;
  for (uint32_t kind : kinds) {
    reflection.pushConstants.push_back(
        {static_cast<PushConstantKind>(kind), offset, rangeValueSize});
    offset += rangeValueSize;
  }
  return offset;
}

/// With device addresses, clspv's hosts expect them for the module's buffers too.
void placeModuleAddresses(Module &module, Interface &interface, const InterfaceOptions &options) {
  auto take = [&end = interface.sharedPushConstants] {
    end = alignTo(end, sizeof(uint64_t)) + sizeof(uint64_t);
    return end - sizeof(uint64_t);
  };
  auto isConstant = [](const GlobalVariable &variable) {
    return variable.isConstant() || variable.getAddressSpace() == ir::Constant;
  };
  if (options.moduleConstantsInStorageBuffer && any_of(module.globals(), isConstant))
    interface.constantsAddress = take();
  if (!ir::callsOf(module, ir::Primitive::PrintfBuffer).empty())
    interface.printfAddress = take();
}

bool hasDescriptors(const Kernel &kernel) {
  return any_of(kernel.arguments, [](const clast::Argument &argument) {
    return !isValue(argument) && argument.kind != ArgumentKind::Local;
  });
}

/// Lays the values out from `start` as in a struct, and returns where they end.
uint32_t placeValues(const Function &function, Kernel &kernel, uint32_t start) {
  uint32_t end = start;
  for (auto [parameter, argument] : zip(function.args(), kernel.arguments)) {
    if (!isValue(argument))
      continue;
    Align alignment = function.getDataLayout().getABITypeAlign(
        parameter.hasByValAttr() ? parameter.getParamByValType() : parameter.getType());
    // No value straddles a word unless it starts on one.
    if (argument.size > alignment.value())
      alignment = std::max(alignment, Align(4));
    argument.offset = alignTo(end, alignment);
    end = argument.offset + argument.size;
  }
  return end;
}

void moveToBuffer(clast::Argument &argument, PodStorage storage, DescriptorBinding descriptor) {
  argument.descriptor = descriptor;
  if (argument.kind == ArgumentKind::PointerPushConstant)
    argument.kind = ArgumentKind::PointerUniformBuffer;
  else
    argument.kind = storage == PodStorage::StorageBuffer ? ArgumentKind::PodStorageBuffer
                                                         : ArgumentKind::PodUniformBuffer;
}

class KernelBinder {
public:
  KernelBinder(const Function &function, Interface &interface, const Options &options,
               Diagnostics &diagnostics)
      : function(function), kernel(interface.kernelOf(function)), interface(interface),
        options(options), diagnostics(diagnostics) {}

  void bind(uint32_t pushConstantStart) {
    PodStorage storage = chooseStorage(pushConstantStart);
    bool inBuffer = storage != PodStorage::PushConstant;
    bool clustered = options.interface.clusterPodArguments;
    placeValues(function, kernel, inBuffer ? 0 : pushConstantStart);
    for (clast::Argument &argument : kernel.arguments) {
      if (argument.kind == ArgumentKind::Local) {
        argument.specId = interface.newSpecId();
      } else if (!isValue(argument)) {
        argument.descriptor = interface.newBinding(kernel);
      } else if (inBuffer && !clustered) {
        argument.offset = 0;
        moveToBuffer(argument, storage, interface.newBinding(kernel));
      }
    }
    if (inBuffer && any_of(kernel.arguments, isValue)) {
      DescriptorBinding shared = interface.newBinding(kernel);
      for (clast::Argument &argument : make_filter_range(kernel.arguments, isValue))
        moveToBuffer(argument, storage, shared);
    }
  }

private:
  PodStorage chooseStorage(uint32_t pushConstantStart) {
    const DeviceFeatures &device = options.device;
    bool fitsPushConstants =
        options.interface.clusterPodArguments &&
        placeValues(function, kernel, pushConstantStart) <= device.maxPushConstantSize;
    bool fitsUniformBuffer = placeValues(function, kernel, 0) <= device.maxUniformBufferSize;
    PodStorage storage = options.interface.podStorage;
    if (storage == PodStorage::Automatic)
      storage = fitsPushConstants   ? PodStorage::PushConstant
                : fitsUniformBuffer ? PodStorage::UniformBuffer
                                    : PodStorage::StorageBuffer;
    // Reflection cannot put a device address in a storage buffer.
    if (storage == PodStorage::StorageBuffer && options.interface.physicalStorageBuffers)
      storage = PodStorage::UniformBuffer;
    if (storage == PodStorage::PushConstant && !fitsPushConstants)
      refuse(device.maxPushConstantSize, "push constants");
    if (storage == PodStorage::UniformBuffer && !fitsUniformBuffer)
      refuse(device.maxUniformBufferSize, "a uniform buffer");
    return storage;
  }

  void refuse(uint32_t size, const std::string &place) {
    diagnostics.error(ir::locationOf(function), "the arguments of kernel '" + kernel.name +
                                                    "' do not fit in the " + std::to_string(size) +
                                                    " bytes of " + place);
  }

  const Function &function;
  Kernel &kernel;
  Interface &interface;
  const Options &options;
  Diagnostics &diagnostics;
};

} // namespace

void assignBindings(Module &module, Interface &interface, const Options &options,
                    Diagnostics &diagnostics) {
  Reflection &reflection = interface.reflection;
  interface.sharedPushConstants = placeRangeValues(module, reflection);
  if (options.interface.physicalStorageBuffers)
    placeModuleAddresses(module, interface, options.interface);
  bool areDistinct = options.interface.distinctKernelDescriptorSets;
  uint32_t firstSet = reflection.literalSamplers.empty() ? 0 : interface.newDescriptorSet() + 1;
  for (Function *function : ir::kernelsOf(module)) {
    interface.setDescriptorSet(interface.kernelOf(*function),
                               areDistinct ? interface.newDescriptorSet() : firstSet);
    KernelBinder(*function, interface, options, diagnostics).bind(interface.sharedPushConstants);
  }
  // clvk leaves out an empty set, and so would look for the later ones in the wrong places.
  if (!areDistinct && (options.checks.any() || any_of(reflection.kernels, hasDescriptors)))
    interface.newDescriptorSet();
}

} // namespace clast::vulkan
