#include "compiler/emit/kernel/kernel_writer.h"
#include "compiler/emit/kernel/write_kernel.h"
#include "compiler/ir/conventions.h"
#include "compiler/ir/types.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace clast::writer {
namespace {

bool standsForInstruction(const Function &declaration) {
  StringRef name = declaration.getName();
  return declaration.isIntrinsic() || name.starts_with(ir::samplerInitializer) ||
         ir::parseSpirvFunction(name) || ir::parseSpirvVariable(name);
}

} // namespace

void KernelWriter::decorateLinkage(const GlobalObject &global, Id id) {
  if (global.hasLocalLinkage())
    return;
  require(spv::CapabilityLinkage);
  if (global.hasLinkOnceODRLinkage())
    builder.requireExtension("SPV_KHR_linkonce_odr");
  spirv::Words operands;
  spirv::appendString(operands, global.getName());
  operands.push_back(global.isDeclaration()           ? spv::LinkageTypeImport
                     : global.hasLinkOnceODRLinkage() ? spv::LinkageTypeLinkOnceODR
                                                      : spv::LinkageTypeExport);
  builder.decorate(id, spv::DecorationLinkageAttributes, operands);
}

void KernelWriter::decorateParameter(Id id, AttributeSet attributes) {
  constexpr std::pair<Attribute::AttrKind, spv::FunctionParameterAttribute> counterparts[] = {
      {Attribute::ZExt, spv::FunctionParameterAttributeZext},
      {Attribute::SExt, spv::FunctionParameterAttributeSext},
      {Attribute::ByVal, spv::FunctionParameterAttributeByVal},
      {Attribute::StructRet, spv::FunctionParameterAttributeSret},
      {Attribute::NoAlias, spv::FunctionParameterAttributeNoAlias},
      {Attribute::ReadOnly, spv::FunctionParameterAttributeNoWrite}};
  for (auto [kind, counterpart] : counterparts)
    if (attributes.hasAttribute(kind))
      builder.decorate(id, spv::DecorationFuncParamAttr, {counterpart});
  if (capturesNothing(attributes.getCaptureInfo()))
    builder.decorate(id, spv::DecorationFuncParamAttr, {spv::FunctionParameterAttributeNoCapture});
  if (MaybeAlign alignment = attributes.getAlignment())
    builder.decorate(id, spv::DecorationAlignment, {static_cast<uint32_t>(alignment->value())});
}

void KernelWriter::describeFunction(const Function &function) {
  function.removeDeadConstantUsers();
  if (function.isVarArg() || function.hasAddressTaken())
    diagnostics.error(
        ir::locationOf(function),
        "'" + function.getName().str() + "' " +
            (function.isVarArg() ? "has a variable number of arguments" : "is used as a pointer") +
            ", which is not supported");
  if (!ir::isKernel(function))
    decorateLinkage(function, idOf(&function));
  if (function.getReturnType()->isIntegerTy())
    decorateParameter(idOf(&function), function.getAttributes().getRetAttrs());
  for (const llvm::Argument &parameter : function.args()) {
    StringRef name = ir::argumentMetadata(function, "kernel_arg_name", parameter.getArgNo());
    if (!name.empty() || parameter.hasName())
      builder.name(idOf(&parameter), name.empty() ? parameter.getName() : name);
    decorateParameter(idOf(&parameter), parameter.getAttributes());
  }
}

void KernelWriter::writeImport(const Function &function) {
  constexpr Section section = Section::FunctionDeclarations;
  describeFunction(function);
  builder.name(idOf(&function), function.getName());
  auto *signature = cast<FunctionType>(typeOfValue(function));
  builder.add(section, spv::OpFunction,
              {typeOf(signature->getReturnType()), idOf(&function), spv::FunctionControlMaskNone,
               typeOf(signature)});
  for (const llvm::Argument &parameter : function.args())
    builder.add(section, spv::OpFunctionParameter,
                {typeOf(typeOfValue(parameter)), idOf(&parameter)});
  builder.add(section, spv::OpFunctionEnd);
}

void KernelWriter::writeDefinition(const Function &function) {
  describeFunction(function);
  for (const Instruction &instruction : instructions(function))
    if (Id constant = constantFor(instruction)) {
      bind(instruction, constant);
      constantInstructions[&instruction] = constant;
    }
  writeFunction(function);
}

void KernelWriter::writeSource() {
  const NamedMDNode *versions = module.getNamedMetadata("opencl.ocl.version");
  if (!versions || versions->getNumOperands() == 0)
    return;
  uint32_t number = 0;
  for (auto [part, weight] : zip(versions->getOperand(0)->operands(), std::array{100000, 1000}))
    if (auto *value = mdconst::dyn_extract_or_null<ConstantInt>(part))
      number += value->getLimitedValue() * weight;
  builder.add(Section::Strings, spv::OpSource, {spv::SourceLanguageOpenCL_C, number});
}

spirv::Words KernelWriter::write() {
  require(spv::CapabilityAddresses);
  require(spv::CapabilityKernel);
  // Some readers expect it whether it is used or not.
  builder.importSet("OpenCL.std");
  builder.add(Section::MemoryModel, spv::OpMemoryModel,
              {module.getDataLayout().getPointerSizeInBits() == 64 ? spv::AddressingModelPhysical64
                                                                   : spv::AddressingModelPhysical32,
               spv::MemoryModelOpenCL});
  writeSource();
  for (const GlobalVariable &variable : module.globals())
    idOf(&variable);
  for (const Function &function : module)
    if (!function.isDeclaration())
      writeDefinition(function);
    else if (!standsForInstruction(function))
      writeImport(function);
  // What an entry point lists depends on the version, which is known only now.
  for (const Function &function : module)
    if (ir::isKernel(function))
      writeExecutionModes(function);
  for (const Function &function : module)
    if (ir::isKernel(function))
      writeEntryPoint(function);
  if (none_of(module, ir::isKernel))
    require(spv::CapabilityLinkage);
  requireHalf();
  decorateWrapping();
  return finish();
}

spirv::Words writeKernel(const Module &module, const ir::PointerTypes &pointers,
                         const ir::LoopControls &loops, const Options &options,
                         Diagnostics &diagnostics) {
  return KernelWriter(module, pointers, loops, options, diagnostics).write();
}

} // namespace clast::writer
