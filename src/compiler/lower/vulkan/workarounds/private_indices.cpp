#include "compiler/lower/vulkan/workarounds/private_indices.h"

#include "compiler/ir/primitives.h"
#include "compiler/ir/variables.h"
#include "options/workarounds.h"

#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace clast::vulkan {
namespace {

/// A mask or a remainder, by contrast, gives a range of its own.
bool passesOnRange(const Value *value) {
  return isa<SelectInst, PHINode, TruncInst, ZExtInst, SExtInst>(value) ||
         is_contained<unsigned>({Instruction::Add, Instruction::Sub, Instruction::Mul,
                                 Instruction::Shl, Instruction::LShr, Instruction::AShr,
                                 Instruction::Or},
                                Operator::getOpcode(value));
}

bool isNegativeTerm(const Use &operand) {
  return match(operand.get(), m_Negative()) ||
         (Operator::getOpcode(operand.getUser()) == Instruction::Sub &&
          operand.getOperandNo() == 1 && !isa<Constant>(operand));
}

/// Walks from an index to its terms, and from a parameter to what each call passes.
class NegativeTerms {
public:
  bool occurIn(const Value *value) {
    if (isa<Constant>(value))
      return false;
    auto [known, isNew] = answers.try_emplace(value, false);
    if (!isNew)
      return known->second;
    // The bound is always right, so a long chain gets one.
    bool answer = ++depth > deepest || occurInSourcesOf(value);
    --depth;
    return answers[value] = answer;
  }

private:
  bool occurInSourcesOf(const Value *value) {
    if (const auto *parameter = dyn_cast<llvm::Argument>(value))
      return any_of(parameter->getParent()->users(), [&](const User *call) {
        return occurIn(call->getOperand(parameter->getArgNo()));
      });
    return !ir::isBool(value) && passesOnRange(value) &&
           any_of(cast<User>(value)->operands(),
                  [&](const Use &operand) { return isNegativeTerm(operand) || occurIn(operand); });
  }

  static constexpr unsigned deepest = 64;
  DenseMap<const Value *, bool> answers;
  unsigned depth = 0;
};

uint64_t lengthOf(const Value *array) {
  const auto *global = dyn_cast<GlobalVariable>(array);
  return (global ? global->getValueType() : cast<AllocaInst>(array)->getAllocatedType())
      ->getArrayNumElements();
}

} // namespace

void boundPrivateIndices(Module &module, const Workarounds &workarounds) {
  const bool boundsAll = target::applies(workarounds, "bound-private-indices");
  const bool boundsNegative = target::applies(workarounds, "bound-negative-indices");
  NegativeTerms negativeTerms;
  for (CallInst *element : ir::callsOf(module, ir::Primitive::Element)) {
    if (element->arg_size() == 1 || isa<Constant>(element->getArgOperand(1)))
      continue;
    Value *index = element->getArgOperand(1);
    const Value *array = ir::privateVariableAt(element);
    if (!array || !(boundsAll || (boundsNegative && negativeTerms.occurIn(index))))
      continue;
    IRBuilder<> builder(element);
    // The driver would take two minima for one.
    if (boundsAll && match(index, m_c_UMin(m_Value(), m_Constant())))
      index = builder.CreateBinaryIntrinsic(Intrinsic::smax, index, builder.getInt32(0));
    element->setArgOperand(1, builder.CreateBinaryIntrinsic(Intrinsic::umin, index,
                                                            builder.getInt32(lengthOf(array) - 1)));
  }
}

} // namespace clast::vulkan
