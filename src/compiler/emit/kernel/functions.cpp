#include "compiler/emit/kernel/kernel_writer.h"
#include "compiler/emit/kernel/write_kernel.h"
#include "compiler/ir/conventions.h"
#include "compiler/ir/distinct_pointers.h"
#include "compiler/ir/types.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace clast::writer {
namespace {

/// No module defines these, so an import would fail only when it is linked on a device.
bool isReservedForBuiltins(StringRef symbol) {
  StringRef name = ir::baseName(symbol);
  // The names of instructions are capitalized.
  if (name.consume_front("__spirv_"))
    return name.starts_with("ocl_") || (!name.empty() && isUpper(name.front()));
  return name.starts_with("__builtin_spirv_") || name.starts_with("intel_sub_group_");
}

} // namespace

/// The others stand for instructions.
bool KernelWriter::isImported(const Function &declaration) const {
  StringRef name = declaration.getName();
  if (declaration.isIntrinsic())
    return !name.starts_with("llvm.memcpy") &&
           any_of(options.spirv.importedIntrinsics,
                  [&](const std::string &prefix) { return name.starts_with(prefix); });
  return !name.starts_with(ir::samplerInitializer) && !ir::parseSpirvFunction(name) &&
         !ir::parseSpirvVariable(name);
}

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
      decorateOnce(id, spv::DecorationFuncParamAttr, {counterpart});
  if (capturesNothing(attributes.getCaptureInfo()))
    decorateOnce(id, spv::DecorationFuncParamAttr, {spv::FunctionParameterAttributeNoCapture});
  if (MaybeAlign alignment = attributes.getAlignment())
    builder.decorate(id, spv::DecorationAlignment, {static_cast<uint32_t>(alignment->value())});
}

void KernelWriter::describeFunction(const Function &function) {
  if (function.isVarArg())
    diagnostics.error(ir::locationOf(function),
                      "'" + function.getName().str() +
                          "' has a variable number of arguments, which is not supported");
  decorateAsListed(function, idOf(&function));
  if (!ir::isKernel(function))
    decorateLinkage(function, idOf(&function));
  if (function.getReturnType()->isIntegerTy())
    decorateParameter(idOf(&function), function.getAttributes().getRetAttrs());
  for (const llvm::Argument &parameter : function.args()) {
    StringRef name = ir::argumentMetadata(function, "kernel_arg_name", parameter.getArgNo());
    if (!name.empty() || parameter.hasName())
      builder.name(idOf(&parameter), name.empty() ? parameter.getName() : name);
    AttributeSet attributes = parameter.getAttributes();
    if (ir::isDistinct(parameter))
      attributes = attributes.addAttribute(function.getContext(), Attribute::NoAlias);
    decorateParameter(idOf(&parameter), attributes);
    decorateAsListed(parameter, idOf(&parameter));
  }
}

void KernelWriter::writeImport(const Function &function) {
  constexpr Section section = Section::FunctionDeclarations;
  if (isReservedForBuiltins(function.getName()) && !function.use_empty()) {
    const auto *call = dyn_cast<Instruction>(function.user_back());
    diagnostics.error(call ? ir::locationOf(*call) : ir::locationOf(function),
                      "the built-in '" + ir::baseName(function.getName()).str() +
                          "' is not supported");
  }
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
  SmallVector<const Function *> definitions;
  for (const Function &function : module)
    if (!function.isDeclaration())
      definitions.push_back(&function);
  beginDebugInformation(definitions);
  for (const Function &function : module)
    if (!function.isDeclaration())
      writeDefinition(function);
    else if (isImported(function))
      writeImport(function);
  for (const GlobalObject &global : module.global_objects())
    if (const auto *function = dyn_cast<Function>(&global);
        options.spirv.keepAuxiliaryData &&
        (!function || !function->isDeclaration() || isImported(*function)))
      writeAuxiliaryData(global);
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
