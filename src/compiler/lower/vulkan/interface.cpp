#include "compiler/lower/vulkan/interface.h"

using namespace llvm;

namespace clast::vulkan {
namespace {

constexpr StringLiteral ownerAttribute = "clast.kernel";

} // namespace

void Interface::addKernel(Kernel kernel) {
  kernelIndices[kernel.name] = reflection.kernels.size();
  reflection.kernels.push_back(std::move(kernel));
}

Kernel &Interface::kernelOf(const Function &function) {
  Attribute owner = function.getFnAttribute(ownerAttribute);
  StringRef name = owner.isValid() ? owner.getValueAsString() : function.getName();
  return reflection.kernels[kernelIndices.at(name)];
}

DescriptorBinding Interface::newBinding(const Kernel &kernel) {
  DescriptorBinding &next = nextBindings[kernel.name];
  return {next.set, next.binding++};
}

void setOwningKernel(Function &function, const Function &kernel) {
  function.addFnAttr(ownerAttribute, kernel.getName());
}

} // namespace clast::vulkan
