#include "compiler/import/spirv/state.h"

using namespace llvm;

namespace clast::reader {
namespace {

void addParameterAttribute(State &state, const Op &parameter, uint32_t kind, AttrBuilder &to) {
  Type *type = state.type(parameter.type);
  if (type->isIntegerTy() && kind == spv::FunctionParameterAttributeZext)
    to.addAttribute(Attribute::ZExt);
  if (type->isIntegerTy() && kind == spv::FunctionParameterAttributeSext)
    to.addAttribute(Attribute::SExt);
  if (!type->isPointerTy() || parameter.opcode == spv::OpFunction)
    return;
  Id pointee = state.index.pointeeOf(parameter.type);
  switch (kind) {
  case spv::FunctionParameterAttributeByVal:
    require(pointee != 0, "an untyped pointer is passed by value");
    to.addByValAttr(state.sizedType(pointee));
    to.addAlignmentAttr(alignmentOf(state, parameter.result, state.type(pointee)));
    break;
  case spv::FunctionParameterAttributeSret:
    if (pointee != 0)
      to.addStructRetAttr(state.sizedType(pointee));
    break;
  case spv::FunctionParameterAttributeNoAlias: to.addAttribute(Attribute::NoAlias); break;
  case spv::FunctionParameterAttributeNoCapture: to.addCapturesAttr(CaptureInfo::none()); break;
  case spv::FunctionParameterAttributeNoWrite: to.addAttribute(Attribute::ReadOnly); break;
  default: break;
  }
}

/// Of a parameter, or of the result of an OpFunction.
AttrBuilder attributesOf(State &state, const Op &parameter) {
  AttrBuilder attributes(state.context);
  bool isPointer = state.type(parameter.type)->isPointerTy() && parameter.opcode != spv::OpFunction;
  for (const auto &[kind, operands] : state.index.decorationsOf(parameter.result)) {
    if (kind == spv::DecorationFuncParamAttr && !operands.empty())
      addParameterAttribute(state, parameter, operands[0], attributes);
    else if (kind == spv::DecorationRestrict && isPointer)
      attributes.addAttribute(Attribute::NoAlias);
    else if (kind == spv::DecorationAlignment && isPointer)
      attributes.addAlignmentAttr(alignmentOf(state, parameter.result, state.builder.getInt8Ty()));
  }
  return attributes;
}

} // namespace

void declareFunction(State &state, std::span<const Op> instructions) {
  const Op &op = instructions.front();
  auto *type = dyn_cast<FunctionType>(state.type(op[1]));
  require(type && type->getReturnType() == state.type(op.type), "a function has the wrong type");
  Function *function = Function::Create(type, GlobalValue::ExternalLinkage, "", state.module);
  state.bind(op.result, function);
  applyLinkage(state, op.result, *function);
  keepDecorations(state, op.result, *function);
  function->setCallingConv(CallingConv::SPIR_FUNC);
  function->setConvergent();
  function->setDoesNotThrow();
  if (op[0] & spv::FunctionControlDontInlineMask)
    function->addFnAttr(Attribute::NoInline);
  else if (op[0] & spv::FunctionControlInlineMask)
    function->addFnAttr(Attribute::AlwaysInline);
  function->addRetAttrs(attributesOf(state, op));

  unsigned count = 0;
  for (const Op &parameter : instructions) {
    if (parameter.opcode != spv::OpFunctionParameter)
      continue;
    state.current = &parameter;
    require(count < function->arg_size() && state.type(parameter.type) == type->getParamType(count),
            "a parameter is not in its function's type");
    function->addParamAttrs(count++, attributesOf(state, parameter));
  }
  require(count == function->arg_size(), "a parameter is missing");
}

} // namespace clast::reader
