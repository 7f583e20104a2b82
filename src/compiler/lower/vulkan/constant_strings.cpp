#include "compiler/lower/vulkan/constant_strings.h"
#include "compiler/ir/conventions.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>

#include <numeric>

using namespace llvm;

namespace clast::vulkan {
namespace {

/// A pointer with a variable offset has a candidate for each place that it can reach.
constexpr size_t maxCandidates = 256;

bool holdsCharacters(const Type *type) {
  return type->isIntegerTy(8) || any_of(type->subtypes(), holdsCharacters);
}

class StringFinder {
public:
  explicit StringFinder(Module &module) : module(module), layout(module.getDataLayout()) {}

  std::optional<std::vector<ConstantString>> find(Value &pointer) {
    places.insert({&pointer, 0, 0});
    for (size_t next = 0; next < places.size(); ++next)
      if (!follow(places[next]) || addresses.size() > maxCandidates)
        return std::nullopt;
    return strings.empty() ? std::nullopt : std::optional(std::move(strings));
  }

private:
  /// The addresses pointer + offset + n * stride, for any n.
  using Place = std::tuple<Value *, int64_t, int64_t>;

  bool follow(Place place) {
    auto [pointer, offset, stride] = place;
    const auto add = [&](Value *source) { places.insert({source, offset, stride}); };
    if (auto *variable = dyn_cast<GlobalVariable>(pointer))
      return addStrings(*variable, offset, stride);
    if (auto *step = dyn_cast<GEPOperator>(pointer))
      return followOffset(*step, offset, stride);

    if (isa<ConstantPointerNull>(pointer)) {
      if (addresses.insert(cast<Constant>(pointer)))
        strings.push_back({addresses.back(), "(null)"});
    } else if (auto *conversion = dyn_cast<AddrSpaceCastOperator>(pointer)) {
      add(conversion->getPointerOperand());
    } else if (isa<SelectInst, FreezeInst>(pointer)) {
      for (Value *operand : cast<User>(pointer)->operand_values())
        if (operand->getType()->isPointerTy())
          add(operand);
    } else if (auto *phi = dyn_cast<PHINode>(pointer)) {
      // A loop can add its step any number of times.
      if (!phis.insert(phi).second)
        std::tie(offset, stride) = std::pair(0, 1);
      for_each(phi->incoming_values(), add);
    } else if (auto *parameter = dyn_cast<Argument>(pointer)) {
      if (ir::isKernel(*parameter->getParent()))
        return false;
      for (User *user : parameter->getParent()->users())
        if (auto *call = dyn_cast<CallInst>(user))
          add(call->getArgOperand(parameter->getArgNo()));
    } else if (isa<LoadInst, CallInst, ExtractValueInst>(pointer)) {
      const unsigned space = pointer->getType()->getPointerAddressSpace();
      if (space != ir::Constant && space != ir::Generic)
        return false;
      for_each(storedPointers(), add);
    } else {
      return isa<UndefValue>(pointer);
    }
    return true;
  }

  bool followOffset(GEPOperator &step, int64_t offset, int64_t stride) {
    const unsigned bits = layout.getIndexTypeSizeInBits(step.getType());
    SmallMapVector<Value *, APInt, 4> variables;
    APInt constant(bits, 0);
    if (!step.collectOffset(layout, bits, variables, constant))
      return false;
    for (const auto &[index, scale] : variables)
      stride = std::gcd(stride, scale.getSExtValue());
    places.insert({step.getPointerOperand(), offset + constant.getSExtValue(), stride});
    return true;
  }

  /// The pointers into constant text that are stored, returned or put in an aggregate anywhere.
  std::vector<Value *> storedPointers() const {
    SetVector<Value *> derived;
    for (GlobalVariable &variable : module.globals())
      if (variable.isConstant() && holdsCharacters(variable.getValueType()))
        derived.insert(&variable);
    std::vector<Value *> stored;
    for (size_t next = 0; next < derived.size(); ++next)
      for (User *user : derived[next]->users()) {
        auto *call = dyn_cast<CallInst>(user);
        if (isa<StoreInst, ReturnInst, InsertValueInst, ConstantAggregate, GlobalVariable>(user))
          stored.push_back(derived[next]);
        else if (isa<GEPOperator, AddrSpaceCastOperator, SelectInst, PHINode>(user))
          derived.insert(user);
        else if (call && call->getCalledFunction() && !call->getCalledFunction()->empty())
          stored.push_back(derived[next]);
      }
    return stored;
  }

  bool addStrings(GlobalVariable &variable, int64_t offset, int64_t stride) {
    if (!variable.isConstant() || !variable.hasInitializer())
      return false;
    const auto size = static_cast<int64_t>(layout.getTypeAllocSize(variable.getValueType()));
    if (stride != 0)
      offset = (offset % stride + stride) % stride;
    for (; offset >= 0 && offset < size && addresses.size() <= maxCandidates;
         offset += stride != 0 ? stride : size) {
      Type *byte = Type::getInt8Ty(module.getContext());
      Constant *index = ConstantInt::get(layout.getIndexType(variable.getType()), offset);
      if (addresses.insert(ConstantExpr::getGetElementPtr(byte, &variable, index)))
        strings.push_back({addresses.back(), textAt(variable, offset, size)});
    }
    return true;
  }

  std::string textAt(GlobalVariable &variable, int64_t offset, int64_t size) const {
    std::string text;
    for (; offset < size; ++offset) {
      const auto *character = dyn_cast_or_null<ConstantInt>(
          ConstantFoldLoadFromConst(variable.getInitializer(), Type::getInt8Ty(module.getContext()),
                                    APInt(64, offset), layout));
      if (!character || character->isZero())
        break;
      text += static_cast<char>(character->getZExtValue());
    }
    return text;
  }

  Module &module;
  const DataLayout &layout;
  SetVector<Place> places;
  SmallPtrSet<PHINode *, 4> phis;
  SetVector<Constant *> addresses;
  std::vector<ConstantString> strings;
};

} // namespace

std::optional<std::vector<ConstantString>> findConstantStrings(Value &pointer, Module &module) {
  return StringFinder(module).find(pointer);
}

} // namespace clast::vulkan
