#include "compiler/ir/types.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Module.h>

#include <array>

using namespace llvm;

namespace clast::ir {
namespace {

using Kind = ir::MangledType::Kind;

struct PlainHandle {
  StringLiteral kind;
  StringLiteral sourceName;
  StringLiteral mangledName;
};

constexpr std::array<PlainHandle, 5> plainHandles = {{
    {"Sampler", "sampler_t", "ocl_sampler"},
    {"Event", "event_t", "ocl_event"},
    {"DeviceEvent", "clk_event_t", "ocl_clkevent"},
    {"Queue", "queue_t", "ocl_queue"},
    {"ReserveId", "reserve_id_t", "ocl_reserveid"},
}};

// In the order of spv::AccessQualifier.
constexpr std::array<StringLiteral, 3> accessNames = {"read_only", "write_only", "read_write"};
constexpr std::array<StringLiteral, 3> accessSuffixes = {"_ro", "_wo", "_rw"};

struct Scalar {
  StringLiteral name;
  bool isFloat;
  unsigned bits;
};

// In the order of the execution mode VecTypeHint.
constexpr std::array<Scalar, 7> scalars = {{{"char", false, 8},
                                            {"short", false, 16},
                                            {"int", false, 32},
                                            {"long", false, 64},
                                            {"half", true, 16},
                                            {"float", true, 32},
                                            {"double", true, 64}}};

// In either direction, the first entry that fits counts.
constexpr std::pair<spv::StorageClass, unsigned> storageClasses[] = {
    {spv::StorageClassFunction, ir::Private},
    {spv::StorageClassCrossWorkgroup, ir::Global},
    {spv::StorageClassUniformConstant, ir::Constant},
    {spv::StorageClassWorkgroup, ir::Local},
    {spv::StorageClassGeneric, ir::Generic},
    {spv::StorageClassInput, ir::Global},
    // SYCL's two kinds of global memory.
    {spv::StorageClassCrossWorkgroup, 5},
    {spv::StorageClassCrossWorkgroup, 6},
    {spv::StorageClassDeviceOnlyINTEL, ir::Global},
    {spv::StorageClassHostOnlyINTEL, ir::Global},
    {spv::StorageClassPrivate, ir::Private},
    // Functions are read into address space 0, and Intel's compilers have them in 9.
    {spv::StorageClassCodeSectionINTEL, ir::Private},
    {spv::StorageClassCodeSectionINTEL, 9},
};

constexpr StringLiteral bfloatName = "bfloat";

Type *numberType(LLVMContext &context, bool isFloat, unsigned bits, unsigned lanes) {
  Type *scalar = !isFloat     ? IntegerType::get(context, bits)
                 : bits == 16 ? Type::getHalfTy(context)
                 : bits == 32 ? Type::getFloatTy(context)
                              : Type::getDoubleTy(context);
  if (lanes <= 1)
    return scalar;
  return is_contained({2U, 3U, 4U, 8U, 16U}, lanes) ? FixedVectorType::get(scalar, lanes) : nullptr;
}

const Scalar *scalarOf(Type *type) {
  const auto *found = find_if(scalars, [&](const Scalar &scalar) {
    return (scalar.isFloat ? type->isFPOrFPVectorTy() : type->isIntOrIntVectorTy()) &&
           scalar.bits == type->getScalarSizeInBits() && !type->getScalarType()->isBFloatTy();
  });
  return found == scalars.end() ? nullptr : found;
}

unsigned lanesOf(Type *type) {
  auto *vector = dyn_cast<FixedVectorType>(type);
  return vector ? vector->getNumElements() : 1;
}

template <class Names> unsigned accessIn(StringRef text, const Names &names) {
  return (find_if(names, [&](StringRef name) { return text.ends_with(name); }) - names.begin()) %
         names.size();
}

/// From a name such as `image2d_array_t`, or the `image2darray` of older manglings.
Type *imageFromName(LLVMContext &context, StringRef name, unsigned access) {
  spv::Dim dimensions = name.contains("buffer") ? spv::DimBuffer
                        : name.contains("1d")   ? spv::Dim1D
                        : name.contains("2d")   ? spv::Dim2D
                                                : spv::Dim3D;
  return handleType(context, "Image", Type::getVoidTy(context),
                    {dimensions, name.contains("depth"), name.contains("array"),
                     name.contains("msaa"), 0, spv::ImageFormatUnknown, access});
}

bool namesImage(StringRef name) {
  return name.starts_with("image1d") || name.starts_with("image2d") || name.starts_with("image3d");
}

std::string imageName(const ImageShape &shape) {
  return "image" + utostr(shape.rank()) + "d" +
         (shape.dimensions == spv::DimBuffer ? "_buffer" : "") + (shape.isArray ? "_array" : "") +
         (shape.isMultisampled ? "_msaa" : "") + (shape.isDepth ? "_depth" : "");
}

/// From the part after `__spirv_` of a name such as `__spirv_Image__void_1_0_0_0_0_0_0`.
Type *handleFromSpirvName(LLVMContext &context, StringRef name) {
  SmallVector<StringRef> words;
  name.split(words, '_', -1, false);
  if (words.size() < 2)
    return nullptr;
  SmallVector<Type *, 1> types;
  SmallVector<unsigned> integers;
  for (StringRef word : drop_begin(words)) {
    if (unsigned number = 0; !word.getAsInteger(10, number))
      integers.push_back(number);
    else if (Type *type = word == "void" ? Type::getVoidTy(context) : typeFromName(context, word))
      types.push_back(type);
    else
      return nullptr;
  }
  return handleType(context, words[0], types, integers);
}

std::string mangledHandleName(TargetExtType *type) {
  StringRef kind = type->getName().split('.').second;
  if (std::optional<ImageShape> shape = imageShapeOf(type); shape && kind == "Image")
    return "ocl_" + imageName(*shape) + accessSuffixes[shape->access].str();
  for (const PlainHandle &handle : plainHandles)
    if (handle.kind == kind)
      return handle.mangledName.str();
  std::string name = "__spirv_" + kind.str() + "_";
  for (Type *parameter : type->type_params())
    name += "_" + nameOfType(parameter);
  for (unsigned parameter : type->int_params())
    name += "_" + utostr(parameter);
  return name;
}

DeclaredType declaredByMetadata(const Function &kernel, unsigned index) {
  LLVMContext &context = kernel.getContext();
  StringRef access = argumentMetadata(kernel, "kernel_arg_access_qual", index);
  if (argumentMetadata(kernel, "kernel_arg_type_qual", index).contains("pipe"))
    return {handleType(context, "Pipe", {}, accessIn(access, accessNames))};
  for (StringRef kind : {"kernel_arg_base_type", "kernel_arg_type"}) {
    StringRef name = argumentMetadata(kernel, kind, index);
    bool isPointer = name.consume_back("*");
    if (Type *type = typeFromName(context, name, access))
      return isPointer ? DeclaredType{nullptr, type} : DeclaredType{dyn_cast<TargetExtType>(type)};
  }
  return {};
}

DeclaredType declaredByName(LLVMContext &context, const ir::MangledType &parameter) {
  Type *type = typeFromMangled(context, parameter);
  auto *handle = dyn_cast_or_null<TargetExtType>(type);
  // Older manglings show the pointer that a handle was, but OpenCL C can point to events.
  if (handle && (!parameter.isPointer || !StringRef(parameter.name).ends_with("event")))
    return {handle};
  return {nullptr, parameter.isPointer ? type : nullptr};
}

} // namespace

TargetExtType *handleType(LLVMContext &context, StringRef kind, ArrayRef<Type *> types,
                          ArrayRef<unsigned> integers) {
  return TargetExtType::get(context, ("spirv." + kind).str(), types, integers);
}

bool isHandle(const Type *type, StringRef kind) {
  StringRef name = type->isTargetExtTy() ? type->getTargetExtName() : "";
  return name.consume_front("spirv.") && name == kind;
}

TargetExtType *sampledImageType(TargetExtType *image) {
  return handleType(image->getContext(), "SampledImage", image->type_params(), image->int_params());
}

std::optional<ImageShape> imageShapeOf(const Type *type) {
  if (!isHandle(type, "Image") && !isHandle(type, "SampledImage"))
    return std::nullopt;
  ArrayRef<unsigned> operands = cast<TargetExtType>(type)->int_params();
  if (operands.size() != 7 || operands[6] >= accessNames.size() ||
      (operands[0] > spv::Dim3D && operands[0] != spv::DimBuffer))
    return std::nullopt;
  return ImageShape{static_cast<spv::Dim>(operands[0]), operands[1] == 1, operands[2] != 0,
                    operands[3] != 0, static_cast<spv::AccessQualifier>(operands[6])};
}

StringRef accessQualifierOf(const Type *type) {
  if (!isHandle(type, "Image") && !isHandle(type, "Pipe"))
    return "none";
  ArrayRef<unsigned> operands = cast<TargetExtType>(type)->int_params();
  return accessNames[operands.empty() ? 0 : operands.back() % accessNames.size()];
}

Type *typeFromName(LLVMContext &context, StringRef name, StringRef accessQualifier) {
  if (namesImage(name) && name.ends_with("_t"))
    return imageFromName(context, name, accessIn(accessQualifier, accessNames));
  for (const PlainHandle &handle : plainHandles)
    if (name == handle.sourceName)
      return handleType(context, handle.kind);
  if (name == bfloatName)
    return Type::getBFloatTy(context);
  if (!name.consume_front("unsigned "))
    name.consume_front("u");
  for (const Scalar &scalar : scalars) {
    StringRef rest = name;
    if (!rest.consume_front(scalar.name))
      continue;
    if (rest.consume_front(" __attribute__((ext_vector_type("))
      rest.consume_back(")))");
    if (unsigned lanes = 1; rest.empty() || !rest.getAsInteger(10, lanes))
      return numberType(context, scalar.isFloat, scalar.bits, lanes);
  }
  return nullptr;
}

std::string nameOfType(Type *type, bool isSigned) {
  std::string lanes = type->isVectorTy() ? utostr(lanesOf(type)) : "";
  if (const Scalar *scalar = scalarOf(type))
    return (isSigned || scalar->isFloat ? "" : "u") + scalar->name.str() + lanes;
  if (type->isIntOrIntVectorTy(1))
    return "bool" + lanes;
  if (type->getScalarType()->isBFloatTy())
    return bfloatName.str() + lanes;
  if (std::optional<ImageShape> shape = imageShapeOf(type))
    return imageName(*shape) + "_t";
  for (const PlainHandle &handle : plainHandles)
    if (isHandle(type, handle.kind))
      return handle.sourceName.str();
  if (auto *record = dyn_cast<StructType>(type)) {
    StringRef name = record->hasName() ? record->getName() : "";
    return name.consume_front("union.")    ? "union " + name.str()
           : name.consume_front("struct.") ? "struct " + name.str()
           : name.empty()                  ? "struct"
                                           : name.str();
  }
  if (type->isArrayTy())
    return nameOfType(type->getArrayElementType(), isSigned);
  return type->isPointerTy() ? "void*" : "void";
}

Type *typeFromMangled(LLVMContext &context, const ir::MangledType &type) {
  if (type.kind == Kind::Signed || type.kind == Kind::Unsigned || type.isFloat())
    return numberType(context, type.isFloat(), type.bits, type.lanes);
  StringRef name = type.name;
  for (const PlainHandle &handle : plainHandles)
    if (name == handle.mangledName || name == "__spirv_" + handle.kind.str())
      return handleType(context, handle.kind);
  if (name.consume_front("__spirv_"))
    return handleFromSpirvName(context, name);
  if (name.consume_front("ocl_") && namesImage(name))
    return imageFromName(context, name, accessIn(name, accessSuffixes));
  return nullptr;
}

ir::MangledType mangledTypeOf(Type *type, bool isSigned) {
  if (type->isIntOrIntVectorTy(1))
    return {Kind::Bool, 1, lanesOf(type)};
  if (type->isIntOrIntVectorTy())
    return ir::MangledType::integer(type->getScalarSizeInBits(), isSigned, lanesOf(type));
  if (type->getScalarType()->isBFloatTy())
    return ir::MangledType::named(nameOfType(type));
  if (type->isFPOrFPVectorTy())
    return ir::MangledType::floating(type->getScalarSizeInBits(), lanesOf(type));
  if (type->isPointerTy())
    return ir::MangledType().pointerIn(type->getPointerAddressSpace());
  if (auto *handle = dyn_cast<TargetExtType>(type))
    return ir::MangledType::named(mangledHandleName(handle));
  return {};
}

StringRef argumentMetadata(const Function &kernel, StringRef kind, unsigned index) {
  const MDNode *list = kernel.getMetadata(kind);
  if (!list || index >= list->getNumOperands())
    return "";
  const auto *text = dyn_cast_or_null<MDString>(list->getOperand(index));
  return text ? text->getString() : "";
}

SmallVector<DeclaredType> declaredTypes(const Function &function) {
  SmallVector<DeclaredType> types(function.arg_size());
  std::optional<ir::MangledName> mangled = ir::demangle(function.getName());
  // A result that is returned through a pointer has no place in the name.
  size_t skipped = function.hasStructRetAttr() ? 1 : 0;
  if (mangled && mangled->parameters.size() + skipped == types.size())
    for (auto [index, parameter] : enumerate(mangled->parameters))
      types[index + skipped] = declaredByName(function.getContext(), parameter);
  if (function.hasMetadata())
    for (auto [index, type] : enumerate(types))
      if (DeclaredType declared = declaredByMetadata(function, index);
          declared.handle || declared.pointee)
        type = declared;
  return types;
}

Type *typeFromVectorHint(LLVMContext &context, uint32_t hint) {
  if ((hint & 0xffff) >= scalars.size())
    return nullptr;
  const Scalar &scalar = scalars[hint & 0xffff];
  return numberType(context, scalar.isFloat, scalar.bits, hint >> 16);
}

std::optional<uint32_t> vectorHintOf(Type *type) {
  const Scalar *scalar = scalarOf(type);
  if (!scalar)
    return std::nullopt;
  return (type->isVectorTy() ? lanesOf(type) << 16 : 0) | (scalar - scalars.data());
}

std::optional<unsigned> addressSpaceOf(spv::StorageClass storage) {
  for (auto [candidate, space] : storageClasses)
    if (candidate == storage)
      return space;
  return std::nullopt;
}

std::optional<spv::StorageClass> storageClassOf(unsigned addressSpace) {
  for (auto [storage, candidate] : storageClasses)
    if (candidate == addressSpace)
      return storage;
  return std::nullopt;
}

void setSpirTarget(Module &module, unsigned pointerBits) {
  // Triple::computeDataLayout gives both triples pointers of 64 bits.
  module.setDataLayout(std::string(pointerBits == 64 ? "e" : "e-p:32:32") +
                       "-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512"
                       "-v1024:1024-G1");
  module.setTargetTriple(
      Triple(pointerBits == 64 ? "spir64-unknown-unknown" : "spir-unknown-unknown"));
}

} // namespace clast::ir
