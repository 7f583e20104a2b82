#include "compiler/lower/vulkan/memory/storage.h"

#include "compiler/lower/vulkan/memory/initial_values.h"
#include "support/limits.h"

#include <llvm/IR/Module.h>

using namespace llvm;

namespace clast::vulkan {
namespace {

/// A larger constant has more elements than one SPIR-V instruction can list.
constexpr uint64_t largestPrivateConstant = 60000;

class Planner {
public:
  Planner(Module &module, const PointsTo &pointsTo, const Usage &usage, const Addresses &addresses,
          Interface &interface, const Options &options, Diagnostics &diagnostics)
      : module(module), pointsTo(pointsTo), usage(usage), addresses(addresses),
        interface(interface), options(options), diagnostics(diagnostics) {}

  StoragePlan run() {
    checkSizes();
    if (diagnostics.hasErrors())
      return StoragePlan();
    for (const auto *group : usage.alternatives)
      if (group->isLeader())
        poolLocalVariables(ObjectSet(usage.alternatives.members(*group)));
    for (auto [id, object] : enumerate(pointsTo.objects))
      if (const auto *found = usage.objects.find(id);
          found != usage.objects.end() && !plan.storages.contains(id))
        plan.storages[id] = place(object, found->second);
    bindModuleBuffers();
    for (const auto &[kernel, used] : usage.kernels)
      decorateBuffers(*kernel, used);
    return std::move(plan);
  }

private:
  struct Pool {
    BufferViews *buffer = nullptr;
    std::vector<uint8_t> bytes;
  };

  uint64_t sizeOf(const Object &object) const {
    const DataLayout &layout = module.getDataLayout();
    if (object.kind == Object::Kind::Alloca)
      return *cast<AllocaInst>(object.value)->getAllocationSize(layout);
    if (object.kind == Object::Kind::Variable)
      return layout.getTypeAllocSize(cast<GlobalVariable>(object.value)->getValueType());
    return 0;
  }

  void checkLimit(uint64_t size, uint64_t limit, const std::string &what, ObjectId last) {
    if (size > limit)
      diagnostics.error(ir::locationOf(*usage.objects.find(last)->second.firstAccess),
                        what + " more than the limit of " + std::to_string(limit) + " bytes");
  }

  void checkSizes() {
    uint64_t moduleData = 0;
    for (const auto &[id, used] : usage.objects) {
      const Object &object = pointsTo.objects[id];
      auto *variable = dyn_cast_or_null<GlobalVariable>(object.value);
      if (variable && variable->isDeclaration())
        diagnostics.error(ir::locationOf(*used.firstAccess),
                          "undefined variable '" + variable->getName().str() + "'");
      if (object.persists && !diagnostics.hasErrors())
        checkLimit(moduleData += sizeOf(object), limits::moduleData,
                   "the program-scope variables take", id);
      if (object.kind == Object::Kind::Alloca)
        checkLimit(sizeOf(object), limits::privateMemory, "this private variable takes", id);
      if (object.escapes)
        checkLimit(sizeOf(object), addresses.largestObject(),
                   "32-bit pointers to this variable are stored, but it takes", id);
    }
    for (const auto &[function, used] : usage.kernels) {
      Kernel &kernel = interface.kernelOf(*function);
      uint64_t localBytes = 0;
      uint64_t privateBytes = 0;
      for (ObjectId id : used.objects) {
        const Object &object = pointsTo.objects[id];
        if (object.persists || diagnostics.hasErrors())
          continue;
        (object.addressSpace == ir::Local ? localBytes : privateBytes) += sizeOf(object);
        checkLimit(localBytes, limits::localMemory, "the kernel's local variables take", id);
        checkLimit(privateBytes, limits::privateMemory, "the kernel's private variables take", id);
      }
      kernel.localMemorySize = localBytes;
      kernel.privateMemorySize = privateBytes;
    }
  }

  BufferViews *newBuffer(const std::string &name, DescriptorBinding descriptor = {}) {
    return &plan.buffers.emplace_back(
        BufferViews{name, {spv::StorageClassStorageBuffer, descriptor}});
  }

  clast::Argument &argumentOf(const Object &object) {
    auto *parameter = cast<llvm::Argument>(object.value);
    return interface.kernelOf(*parameter->getParent()).arguments[parameter->getArgNo()];
  }

  Storage inArray(const ir::VariableInfo &info, Type *element, uint64_t bytes, const Twine &name) {
    ArrayType *array = arrayOf(element, bytes);
    return {.storageClass = info.storage,
            .variable = ir::createVariable(module, array, info, name),
            .element = element,
            .hasOneElement = array->getNumElements() == 1 && !info.lengthSpecId};
  }

  static ArrayType *arrayOf(Type *element, uint64_t bytes) {
    return ArrayType::get(
        element, std::max<uint64_t>(1, divideCeil(bytes * 8, element->getPrimitiveSizeInBits())));
  }

  /// In one array, the choice between them is an addition and not a branch.
  void poolLocalVariables(const ObjectSet &group) {
    auto elementOf = [&](ObjectId id) {
      return usage.objects.find(id)->second.chooseElement(module.getContext(), options.device);
    };
    // Padding could take a kernel past the device's limit.
    if (!all_equal(map_range(group, elementOf)) ||
        any_of(group, [&](ObjectId id) { return sizeOf(pointsTo.objects[id]) % poolAlignment; }))
      return;
    uint64_t size = 0;
    for (ObjectId id : group)
      size += sizeOf(pointsTo.objects[id]);
    Storage storage = inArray({spv::StorageClassWorkgroup}, elementOf(group.front()), size, "pool");
    for (ObjectId id : group) {
      plan.storages[id] = storage;
      storage.start += sizeOf(pointsTo.objects[id]);
    }
  }

  Storage place(const Object &object, const ObjectUsage &used) {
    Type *element = used.chooseElement(module.getContext(), options.device);
    switch (object.kind) {
    case Object::Kind::BufferArgument: return placeBuffer(argumentOf(object));
    case Object::Kind::LocalArgument: {
      clast::Argument &argument = argumentOf(object);
      return inArray({.storage = spv::StorageClassWorkgroup, .lengthSpecId = argument.specId},
                     element, 0, argument.name);
    }
    case Object::Kind::Alloca: {
      ArrayType *array = arrayOf(element, sizeOf(object));
      return {.storageClass = spv::StorageClassFunction,
              .variable = ir::createAlloca(*cast<Instruction>(object.value)->getFunction(), array),
              .element = element,
              .hasOneElement = array->getNumElements() == 1};
    }
    case Object::Kind::Variable: return placeVariable(object, used, element);
    case Object::Kind::PrintfBuffer:
      printfBuffer = newBuffer("printf");
      return {spv::StorageClassStorageBuffer, printfBuffer};
    default: return {spv::StorageClassPhysicalStorageBuffer};
    }
  }

  Storage placeBuffer(const clast::Argument &argument) {
    if (argument.kind == ArgumentKind::StorageBuffer)
      return {spv::StorageClassStorageBuffer, newBuffer(argument.name, argument.descriptor)};
    // A uniform buffer's arrays have a stride of 16 bytes.
    Type *word = Type::getInt32Ty(module.getContext());
    Storage storage =
        inArray({spv::StorageClassUniform, argument.descriptor}, FixedVectorType::get(word, 4),
                alignDown(options.device.maxUniformBufferSize, 16), argument.name);
    storage.element = word;
    return storage;
  }

  Storage placeVariable(const Object &object, const ObjectUsage &used, Type *element) {
    auto &variable = *cast<GlobalVariable>(object.value);
    std::string name = variable.getName().str();
    variable.setName("");
    if (object.addressSpace == ir::Local)
      return inArray({spv::StorageClassWorkgroup}, element, sizeOf(object), name);
    bool isConstant = variable.isConstant() || object.addressSpace == ir::Constant;
    if (!isConstant && object.addressSpace != ir::Private)
      return inPool(variables, "variables", variable, used);
    if (isConstant && (options.interface.moduleConstantsInStorageBuffer ||
                       sizeOf(object) > largestPrivateConstant))
      return inPool(constants, "constants", variable, used);

    Storage storage = inArray({spv::StorageClassPrivate}, element, sizeOf(object), name);
    if (!isa<UndefValue>(variable.getInitializer())) {
      auto *array = cast<GlobalVariable>(storage.variable);
      array->setInitializer(
          constantFromBytes(initialBytes(variable, used), cast<ArrayType>(array->getValueType())));
    }
    return storage;
  }

  std::vector<uint8_t> initialBytes(const GlobalVariable &variable, const ObjectUsage &used) {
    std::optional<std::vector<uint8_t>> bytes = bytesOfConstant(
        *variable.getInitializer(), module.getDataLayout(), [&](const GlobalVariable &target) {
          return addresses.baseOf(pointsTo.of(&target).front());
        });
    if (!bytes)
      diagnostics.error(ir::locationOf(*used.firstAccess),
                        "this variable's initial value is not a plain constant or address");
    return bytes.value_or(std::vector<uint8_t>());
  }

  Storage inPool(Pool &pool, const char *name, const GlobalVariable &variable,
                 const ObjectUsage &used) {
    if (!pool.buffer)
      pool.buffer = newBuffer(name);
    pool.buffer->info.isVolatile |= used.isVolatile;
    pool.buffer->info.coherent |= used.isVolatile;
    uint32_t start = alignTo(pool.bytes.size(), poolAlignment);
    pool.bytes.resize(start);
    append_range(pool.bytes, initialBytes(variable, used));
    pool.bytes.resize(alignTo(std::max<size_t>(pool.bytes.size(), 1), 4));
    return {spv::StorageClassStorageBuffer, pool.buffer, start};
  }

  void bindModuleBuffers() {
    Reflection &reflection = interface.reflection;
    std::optional<DescriptorBinding> next;
    auto bind = [&](Pool &pool, std::optional<ModuleData> &data) {
      if (!pool.buffer)
        return;
      if (!next)
        next = {interface.newDescriptorSet(), 0};
      pool.buffer->info.descriptor = {next->set, next->binding++};
      data = {{.descriptor = pool.buffer->info.descriptor}, std::move(pool.bytes)};
    };
    bind(constants, reflection.constants);
    bind(variables, reflection.variables);
    if (constants.buffer)
      constants.buffer->info.nonWritable = constants.buffer->info.restricted = true;
    if (printfBuffer) {
      printfBuffer->info.descriptor = {interface.newDescriptorSet(), 0};
      reflection.printfBuffer = {{.descriptor = printfBuffer->info.descriptor},
                                 options.interface.printfBufferSize};
    }
  }

  /// Two arguments may be the same buffer, unless one is `restrict` or `constant`.
  void decorateBuffers(const Function &kernel, const KernelUsage &used) {
    auto mayBeShared = [&](ObjectId id) {
      const Object &object = pointsTo.objects[id];
      return object.kind == Object::Kind::BufferArgument &&
             !cast<llvm::Argument>(object.value)->hasNoAliasAttr() &&
             object.value->getType()->getPointerAddressSpace() != ir::Constant;
    };
    bool writesShared = any_of(used.objects, [&](ObjectId id) {
      return mayBeShared(id) && usage.objects.find(id)->second.written;
    });
    bool hasAliases = writesShared && count_if(used.objects, mayBeShared) > 1;

    if (used.synchronizesBuffers && used.writesDeviceMemory)
      plan.coherentKernels.insert(&kernel);
    for (ObjectId id : used.objects) {
      const ObjectUsage &accesses = usage.objects.find(id)->second;
      BufferViews *buffer = plan.storages[id].buffer;
      if (!buffer)
        continue;
      ir::VariableInfo &info = buffer->info;
      if (buffer == printfBuffer) {
        interface.kernelOf(kernel).usesPrintf = true;
      } else if (buffer == variables.buffer) {
        info.coherent |= used.synchronizesBuffers;
      } else if (buffer != constants.buffer) {
        info.aliased = hasAliases && mayBeShared(id);
        info.restricted = !info.aliased;
        info.nonWritable = !info.aliased && !accesses.written && !accesses.isVolatile;
        info.isVolatile = accesses.isVolatile;
        info.coherent = accesses.isVolatile || (used.synchronizesBuffers && !info.nonWritable);
      }
    }
  }

  Module &module;
  const PointsTo &pointsTo;
  const Usage &usage;
  const Addresses &addresses;
  Interface &interface;
  const Options &options;
  Diagnostics &diagnostics;
  StoragePlan plan;
  Pool constants;
  Pool variables;
  BufferViews *printfBuffer = nullptr;
};

} // namespace

GlobalVariable *BufferViews::viewAs(Module &module, Type *element) {
  GlobalVariable *&view = views[element];
  if (view)
    return view;
  view = ir::createVariable(module, ArrayType::get(element, 0), info, name);
  if (views.size() == 2) {
    info.restricted = false;
    info.aliased |= !info.nonWritable;
    for (auto [type, variable] : views)
      ir::setVariableInfo(*variable, info);
  }
  return view;
}

StoragePlan planStorage(Module &module, const PointsTo &pointsTo, const Usage &usage,
                        const Addresses &addresses, Interface &interface, const Options &options,
                        Diagnostics &diagnostics) {
  return Planner(module, pointsTo, usage, addresses, interface, options, diagnostics).run();
}

} // namespace clast::vulkan
