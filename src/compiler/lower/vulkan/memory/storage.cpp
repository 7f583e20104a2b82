#include "compiler/lower/vulkan/memory/storage.h"

#include "clast/options.h"
#include "compiler/ir/distinct_pointers.h"
#include "compiler/lower/vulkan/memory/initial_values.h"
#include "compiler/lower/vulkan/memory/sharing.h"
#include "options/workarounds.h"
#include "support/limits.h"

#include <llvm/IR/Module.h>

using namespace llvm;

namespace clast::vulkan {
namespace {

/// A larger constant has more elements than one SPIR-V instruction can list.
constexpr uint64_t largestPrivateConstant = 60000;

class Planner {
public:
  Planner(Module &module, const PointsTo &pointsTo, const Usage &usage, const Tags &tags,
          Interface &interface, const Options &options, Diagnostics &diagnostics)
      : module(module), pointsTo(pointsTo), usage(usage), tags(tags), interface(interface),
        options(options), diagnostics(diagnostics) {}

  StoragePlan run() {
    checkSizes();
    if (diagnostics.hasErrors())
      return StoragePlan();
    placeLastingVariables();
    placeNamedVariables();
    for (const auto *group : usage.alternatives)
      if (group->isLeader())
        poolLocalVariables(ObjectSet(usage.alternatives.members(*group)));
    for (auto [id, object] : enumerate(pointsTo.objects))
      if (const auto *found = usage.objects.find(id);
          found != usage.objects.end() && !plan.storages.contains(id))
        plan.storages[id] = place(id, found->second);
    bindModuleBuffers();
    for (const auto &[kernel, used] : usage.kernels) {
      decorateBuffers(*kernel, used);
      dividePrivateBuffer(*kernel, used);
    }
    return std::move(plan);
  }

private:
  struct Pool {
    const char *name;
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

  /// A variable whose address lasts may have no access in this module.
  SourceLocation locationOf(ObjectId id) const {
    const auto *used = usage.objects.find(id);
    return used != usage.objects.end() ? ir::locationOf(*used->second.firstAccess)
                                       : SourceLocation{module.getSourceFileName()};
  }

  static bool isLastingVariable(const Object &object) {
    return object.hasLastingAddress && object.kind == Object::Kind::Variable;
  }

  static bool isNamedVariable(const Object &object) {
    auto *variable = dyn_cast_or_null<GlobalVariable>(object.value);
    return variable && variable->hasAttribute(ir::hostNameAttribute) && !variable->isDeclaration();
  }

  void checkLimit(uint64_t size, uint64_t limit, const std::string &what, ObjectId last) {
    if (size > limit)
      diagnostics.error(locationOf(last),
                        what + " more than the limit of " + std::to_string(limit) + " bytes");
  }

  void checkSizes() {
    uint64_t moduleData = 0;
    for (auto [id, object] : enumerate(pointsTo.objects)) {
      if (!usage.objects.contains(id) && !isLastingVariable(object) && !isNamedVariable(object))
        continue;
      auto *variable = dyn_cast_or_null<GlobalVariable>(object.value);
      if (variable && variable->isDeclaration())
        diagnostics.error(locationOf(id), "undefined variable '" + variable->getName().str() + "'");
      if (object.persists && !diagnostics.hasErrors())
        checkLimit(moduleData += sizeOf(object), limits::moduleData,
                   "the program-scope variables take", id);
      if (object.kind == Object::Kind::Alloca)
        checkLimit(sizeOf(object), limits::privateMemory, "this private variable takes", id);
      if (object.escapes && !object.hasLastingAddress)
        checkLimit(sizeOf(object), tags.largestObject(),
                   "32-bit pointers to this variable are stored, but it takes", id);
    }
    for (const auto &[function, used] : usage.kernels) {
      Kernel &kernel = interface.kernelOf(*function);
      uint64_t localBytes = 0;
      uint64_t privateBytes = 0;
      for (ObjectId id : used.objects) {
        const Object &object = pointsTo.objects[id];
        if (object.persists || object.standsFor || diagnostics.hasErrors())
          continue;
        (object.addressSpace == ir::Local ? localBytes : privateBytes) += sizeOf(object);
        checkLimit(localBytes, limits::localMemory, "the kernel's local variables take", id);
        checkLimit(privateBytes, limits::privateMemory, "the kernel's private variables take", id);
      }
      kernel.localMemorySize = localBytes;
      kernel.privateMemorySize = privateBytes;
      kernel.reachesAnyBuffer = used.reachesAnyBuffer;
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

  Storage place(ObjectId id, const ObjectUsage &used) {
    const Object &object = pointsTo.objects[id];
    Type *element = used.chooseElement(module.getContext(), options.device);
    if (object.standsFor)
      return placeValue(*object.standsFor);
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
    case Object::Kind::Variable: return placeVariable(id, element);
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

  Storage placeValue(const llvm::Argument &parameter) {
    const clast::Argument &argument =
        interface.kernelOf(*parameter.getParent()).arguments[parameter.getArgNo()];
    if (argument.kind == ArgumentKind::PodStorageBuffer)
      return {spv::StorageClassStorageBuffer, newBuffer(argument.name, argument.descriptor),
              argument.offset};
    Type *word = Type::getInt32Ty(module.getContext());
    const uint32_t words = divideCeil(argument.offset + argument.size, 4);
    const uint32_t inRows = alignDown(words, 4);
    Storage storage = inArray({spv::StorageClassUniform, argument.descriptor},
                              FixedVectorType::get(word, 4), 4 * inRows, argument.name);
    storage.element = word;
    storage.start = argument.offset;
    storage.tail = {parameter.getArgNo(), inRows, inRows - argument.offset / 4, words - inRows};
    return storage;
  }

  Storage placeVariable(ObjectId id, Type *element) {
    const Object &object = pointsTo.objects[id];
    GlobalVariable &variable = variableOf(id);
    std::string name = variable.getName().str();
    variable.setName("");
    if (object.addressSpace == ir::Local)
      return inArray({spv::StorageClassWorkgroup}, element, sizeOf(object), name);
    bool isConstant = variable.isConstant() || object.addressSpace == ir::Constant;
    bool isUndefined = isa<UndefValue>(variable.getInitializer());
    if (!isConstant && object.addressSpace == ir::Private && isUndefined &&
        (sizeOf(object) > options.interface.largestPrivateVariable ||
         variable.hasAttribute(privateBufferAttribute))) {
      privateBuffer = privateBuffer ? privateBuffer : newBuffer("private");
      return {.storageClass = spv::StorageClassStorageBuffer,
              .buffer = privateBuffer,
              .isInPrivateBuffer = true};
    }

    InitialValue initial = isUndefined && !object.persists ? InitialValue() : initialValueOf(id);
    // The host relocates only among the variables.
    if (isConstant ? !initial.relocations.empty() : object.addressSpace != ir::Private)
      return fill(variables, reserve(variables, id), initial);
    if (isConstant && (options.interface.moduleConstantsInStorageBuffer ||
                       sizeOf(object) > largestPrivateConstant))
      return fill(constants, reserve(constants, id), initial);
    if (!initial.relocations.empty())
      refuseInitialValue(id);

    Storage storage = inArray({spv::StorageClassPrivate}, element, sizeOf(object), name);
    if (!isUndefined) {
      auto *array = cast<GlobalVariable>(storage.variable);
      array->setInitializer(
          constantFromBytes(std::move(initial.bytes), cast<ArrayType>(array->getValueType())));
    }
    return storage;
  }

  GlobalVariable &variableOf(ObjectId id) const {
    return *cast<GlobalVariable>(pointsTo.objects[id].value);
  }

  void refuseInitialValue(ObjectId id) {
    diagnostics.error(locationOf(id),
                      "this variable's initial value is not a plain constant or address");
  }

  InitialValue initialValueOf(ObjectId id) {
    auto addressOf = [&](const GlobalVariable &variable) -> InitialAddress {
      ObjectId target = pointsTo.of(&variable).front();
      if (pointsTo.objects[target].hasLastingAddress)
        return {plan.storages.at(target).start, true};
      return {tags.baseOf(target)};
    };
    std::optional<InitialValue> value =
        serializeConstant(*variableOf(id).getInitializer(), module.getDataLayout(), addressOf);
    if (!value)
      refuseInitialValue(id);
    return std::move(value).value_or(InitialValue());
  }

  Storage reserve(Pool &pool, ObjectId id) {
    const Object &object = pointsTo.objects[id];
    if (!pool.buffer)
      pool.buffer = newBuffer(pool.name);
    const auto *used = usage.objects.find(id);
    bool isVolatile = used != usage.objects.end() && used->second.isVolatile;
    pool.buffer->info.isVolatile |= isVolatile;
    pool.buffer->info.coherent |= isVolatile;
    Align alignment(poolAlignment);
    if (object.hasLastingAddress)
      alignment = std::max(alignment, variableOf(id).getAlign().valueOrOne());
    uint32_t start = alignTo(pool.bytes.size(), alignment);
    pool.bytes.resize(alignTo(start + std::max<uint64_t>(sizeOf(object), 1), 4));
    return {spv::StorageClassStorageBuffer, pool.buffer, start};
  }

  Storage fill(Pool &pool, const Storage &storage, const InitialValue &value) {
    std::ranges::copy(value.bytes, pool.bytes.begin() + storage.start);
    for (Relocation relocation : value.relocations) {
      relocation.pointerOffset += storage.start;
      interface.reflection.relocations.push_back(relocation);
    }
    return storage;
  }

  /// They all get their places first, since their initial values may point at each other.
  void placeLastingVariables() {
    ObjectSet lasting;
    for (auto [id, object] : enumerate(pointsTo.objects))
      if (isLastingVariable(object))
        lasting.push_back(id);
    if (lasting.empty())
      return;
    // The buffer starts with its own address.
    uint32_t pointerSize = pointsTo.format.pointerBits / 8;
    variables.bytes.resize(pointerSize);
    interface.reflection.relocations.push_back({0, 0, pointerSize});
    for (ObjectId id : lasting)
      plan.storages[id] = reserve(variables, id);
    for (ObjectId id : lasting)
      fill(variables, plan.storages.at(id), initialValueOf(id));
  }

  /// The host may use them though no kernel does.
  void placeNamedVariables() {
    for (auto [id, object] : enumerate(pointsTo.objects)) {
      if (!isNamedVariable(object))
        continue;
      if (!plan.storages.contains(id))
        plan.storages[id] = fill(variables, reserve(variables, id), initialValueOf(id));
      GlobalVariable &variable = variableOf(id);
      interface.reflection.namedVariables.push_back(
          {variable.getAttribute(ir::hostNameAttribute).getValueAsString().str(),
           plan.storages.at(id).start, static_cast<uint32_t>(sizeOf(object))});
      variable.setLinkage(GlobalValue::InternalLinkage);
    }
  }

  void dividePrivateBuffer(const Function &kernel, const KernelUsage &used) {
    uint32_t &end = interface.kernelOf(kernel).privateBufferBytes;
    for (ObjectId id : used.objects)
      if (plan.storages.at(id).isInPrivateBuffer)
        plan.privateStarts[{&kernel, id}] =
            std::exchange(end, alignTo(end + sizeOf(pointsTo.objects[id]), poolAlignment));
  }

  void bindModuleBuffers() {
    Reflection &reflection = interface.reflection;
    std::optional<DescriptorBinding> next;
    auto bind = [&](BufferViews &buffer) {
      if (!next)
        next = {interface.newDescriptorSet(), 0};
      return buffer.info.descriptor = {next->set, next->binding++};
    };
    plan.variableBytes = variables.bytes.size();
    if (constants.buffer)
      reflection.constants = {{.descriptor = bind(*constants.buffer)}, std::move(constants.bytes)};
    if (variables.buffer)
      reflection.variables = {{.descriptor = bind(*variables.buffer)}, std::move(variables.bytes)};
    if (privateBuffer)
      reflection.privateBuffer = bind(*privateBuffer);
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
      return object.kind == Object::Kind::BufferArgument && !ir::isDistinct(*object.value) &&
             object.value->getType()->getPointerAddressSpace() != ir::Constant;
    };
    bool writesShared = any_of(used.objects, [&](ObjectId id) {
      return mayBeShared(id) && usage.objects.find(id)->second.written;
    });
    bool hasAliases = writesShared && count_if(used.objects, mayBeShared) > 1;

    if (used.synchronizesBuffers && used.writesDeviceMemory)
      plan.coherence[&kernel] =
          !used.mayMeetOtherGroups && target::applies(options.workarounds, "narrow-coherence")
              ? ir::DeviceAccess::GroupCoherent
              : ir::DeviceAccess::Coherent;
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
      } else if (buffer != constants.buffer && buffer != privateBuffer) {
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
  const Tags &tags;
  Interface &interface;
  const Options &options;
  Diagnostics &diagnostics;
  StoragePlan plan;
  Pool constants = {"constants"};
  Pool variables = {"variables"};
  BufferViews *privateBuffer = nullptr;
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
                        const Tags &tags, Interface &interface, const Options &options,
                        Diagnostics &diagnostics) {
  return Planner(module, pointsTo, usage, tags, interface, options, diagnostics).run();
}

} // namespace clast::vulkan
