#pragma once

#include "spirv/builder.h"

#include <bit>
#include <type_traits>

/// Arithmetic that writes itself into the function that a `Builder` is at.
namespace clast::spirv::denormals {

template <class T> Id typeOf(Builder &module) {
  if constexpr (std::is_same_v<T, double>)
    return module.type(spv::OpTypeFloat, {64});
  else if constexpr (std::is_same_v<T, uint64_t>)
    return module.type(spv::OpTypeInt, {64, 0});
  else
    return module.type(spv::OpTypeBool);
}

template <class T> struct Value {
  Builder *module = nullptr;
  Id id = 0;

  template <class R> Value<R> emit(spv::Op opcode, Operands operands) const {
    const Id result = module->addValue(Section::Functions, opcode, typeOf<R>(*module), operands);
    if (std::is_same_v<R, double> && opcode != spv::OpBitcast && opcode != spv::OpSelect &&
        opcode != spv::OpPhi)
      module->decorate(result, spv::DecorationNoContraction);
    return {module, result};
  }

  Value constant(T value) const {
    const auto bits = std::bit_cast<uint64_t>(value);
    return {module,
            module->constant(spv::OpConstant, typeOf<T>(*module),
                             {static_cast<uint32_t>(bits), static_cast<uint32_t>(bits >> 32)})};
  }

  /// An operation whose second operand is another value or a C++ constant.
  template <class R = T> Value<R> with(spv::Op opcode, Value other) const {
    return emit<R>(opcode, {id, other.id});
  }
  template <class R = T> Value<R> with(spv::Op opcode, T other) const {
    return with<R>(opcode, constant(other));
  }
};

using Real = Value<double>;
using Bits = Value<uint64_t>;
using Flag = Value<bool>;

Real operator+(Real a, auto b) { return a.with(spv::OpFAdd, b); }
Real operator-(Real a, auto b) { return a.with(spv::OpFSub, b); }
Real operator*(Real a, auto b) { return a.with(spv::OpFMul, b); }
Real operator/(Real a, auto b) { return a.with(spv::OpFDiv, b); }
inline Real operator-(Real a) { return a.emit<double>(spv::OpFNegate, {a.id}); }

Bits operator+(Bits a, auto b) { return a.with(spv::OpIAdd, b); }
Bits operator-(Bits a, auto b) { return a.with(spv::OpISub, b); }
Bits operator&(Bits a, auto b) { return a.with(spv::OpBitwiseAnd, b); }
Bits operator|(Bits a, auto b) { return a.with(spv::OpBitwiseOr, b); }
Bits operator^(Bits a, auto b) { return a.with(spv::OpBitwiseXor, b); }
Flag operator<(Bits a, auto b) { return a.with<bool>(spv::OpULessThan, b); }
Flag operator>=(Bits a, auto b) { return a.with<bool>(spv::OpUGreaterThanEqual, b); }
Flag equals(Bits a, auto b) { return a.with<bool>(spv::OpIEqual, b); }

inline Flag operator&(Flag a, Flag b) { return a.with(spv::OpLogicalAnd, b); }
inline Flag operator|(Flag a, Flag b) { return a.with(spv::OpLogicalOr, b); }
inline Flag operator!(Flag a) { return a.emit<bool>(spv::OpLogicalNot, {a.id}); }

inline Bits bitsOf(Real x) { return x.emit<uint64_t>(spv::OpBitcast, {x.id}); }
inline Real fromBits(Bits x) { return x.emit<double>(spv::OpBitcast, {x.id}); }

template <class T> Value<T> select(Flag condition, Value<T> ifTrue, Value<T> ifFalse) {
  return condition.emit<T>(spv::OpSelect, {condition.id, ifTrue.id, ifFalse.id});
}

} // namespace clast::spirv::denormals
