#include "compiler/lower/builtins/conversions.h"
#include "compiler/lower/builtins/synchronization.h"

#include <llvm/IR/Module.h>

using namespace llvm;

namespace clast::builtins {
namespace {

enum Layout : unsigned { Packed, AlignedAsVector };

struct Place {
  Value *pointer;
  Align alignment;
};

/// Where vector number `index` of the given type lies, counting from `base`.
Place placeOf(Call &call, Type *type, Value *index, Value *base) {
  const bool aligned = call.code == AlignedAsVector;
  const unsigned stride = aligned ? PowerOf2Ceil(laneCount(type)) : laneCount(type);
  Value *offset = call.CreateMul(index, integerLike(index, stride));
  return {call.CreateInBoundsGEP(type->getScalarType(), base, offset),
          Align(type->getScalarSizeInBits() / 8 * (aligned ? stride : 1))};
}

Value *load(Call &call, Type *type) {
  const Place place = placeOf(call, type, call[0], call[1]);
  return call.CreateAlignedLoad(type, place.pointer, place.alignment);
}

Value *store(Call &call, Value *value) {
  const Place place = placeOf(call, value->getType(), call[1], call[2]);
  call.CreateAlignedStore(value, place.pointer, place.alignment);
  return call.done();
}

Value *lowerLoad(Call &call) {
  return call.resultType()->getScalarSizeInBits() >= 8 ? load(call, call.resultType()) : nullptr;
}

Value *lowerStore(Call &call) { return store(call, call[0]); }

Value *lowerLoadHalf(Call &call) {
  return emitHalfBitsToFloat(call,
                             load(call, call.resultType()->getWithNewType(call.getInt16Ty())));
}

Value *lowerStoreHalf(Call &call) {
  const Rounding rounding = call.roundingOr(Rounding::NearestEven);
  const bool isHalf = call[0]->getType()->getScalarType()->isHalfTy();
  return store(call, isHalf ? call[0] : emitHalfBits(call, call[0], rounding));
}

Value *lowerPrefetch(Call &call) { return call.done(); }

Value *pointsInto(Call &call, ir::AddressSpace space) {
  return ir::emitIsInAddressSpace(
      call, call.CreateAddrSpaceCast(call[0], call.getPtrTy(ir::Generic)), space);
}

Value *lowerToAddressSpace(Call &call) {
  const auto space = static_cast<ir::AddressSpace>(call.code);
  PointerType *type = call.getPtrTy(space);
  Value *matches = pointsInto(call, space);
  return call.CreateSelect(matches, call.CreateAddrSpaceCast(call[0], type),
                           ConstantPointerNull::get(type));
}

Value *lowerGetFence(Call &call) {
  return call.CreateSelect(pointsInto(call, ir::Local), call.getInt32(LocalFence),
                           call.getInt32(GlobalFence));
}

constexpr Form loads(StringLiteral stem) { return openclStdNamed(stem).writtenBy(writeVectorLoad); }
constexpr Form stores(StringLiteral stem) {
  return openclStdNamed(stem).writtenBy(writeVectorStore);
}
constexpr Form castsGeneric = instruction(spv::OpGenericCastToPtrExplicit).neverRead();

constexpr Builtin table[] = {
    {"vload_half{n}", "up", loads("vload_half"), lowerLoadHalf, Packed},
    {"vloada_half{n}", "up", loads("vloada_half"), lowerLoadHalf, AlignedAsVector},
    {"__clspv_vloada_half{n}", "up", asForVulkan, lowerLoadHalf, AlignedAsVector},
    {"vstore_half{n}{rounding}", "fup", stores("vstore_half"), lowerStoreHalf, Packed},
    {"vstorea_half{n}{rounding}", "fup", stores("vstorea_half"), lowerStoreHalf, AlignedAsVector},
    {"vload{n}", "up", loads("vload"), lowerLoad, Packed},
    {"vstore{n}", "nup", stores("vstore"), lowerStore, Packed},
    {"prefetch", "pu", openclStd, lowerPrefetch},
    {"__to_global", "p", castsGeneric, lowerToAddressSpace, ir::Global},
    {"__to_local", "p", castsGeneric, lowerToAddressSpace, ir::Local},
    {"__to_private", "p", castsGeneric, lowerToAddressSpace, ir::Private},
    {"get_fence", "p", irregular(writeGetFence), lowerGetFence},
    // For Vulkan, `lowerPrintf` replaces it once its strings are known.
    {"printf", "p*", irregular(writePrintf)},
};

} // namespace

Family memoryBuiltins() { return table; }

} // namespace clast::builtins
