#include "program/value.h"

#include <bit>
#include <cmath>

namespace clast::random {

Wide toWide(const Type &type, Lane lane) {
  return type.isSigned() ? Wide{static_cast<int64_t>(lane)} : Wide{lane};
}

Lane fromWide(const Type &type, Wide value) {
  unsigned unused = 64 - type.bits;
  Lane high = static_cast<Lane>(value) << unused;
  return type.isSigned() ? static_cast<int64_t>(high) >> unused : high >> unused;
}

Wide minimumOf(const Type &type) { return type.isSigned() ? -(Wide{1} << (type.bits - 1)) : 0; }

Wide maximumOf(const Type &type) { return (Wide{1} << (type.bits - type.isSigned())) - 1; }

double toReal(const Type &type, Lane lane) {
  if (type.bits == 32)
    return std::bit_cast<float>(static_cast<uint32_t>(lane));
  return std::bit_cast<double>(lane);
}

Lane fromReal(const Type &type, double value) {
  require(value == 0 || std::isnormal(value));
  if (type.bits == 64)
    return std::bit_cast<Lane>(value);
  require(value == 0 || (std::abs(value) >= 0x1p-126 && std::abs(value) <= 0x1.fffffep127));
  return std::bit_cast<uint32_t>(static_cast<float>(value));
}

std::vector<Byte> encode(const Type &type, const Value &value) {
  if (type.isArray() || type.isRecord())
    return value.bytes;
  std::vector<Byte> bytes(type.size, undefinedByte);
  unsigned width = type.bits / 8;
  for (unsigned byte = 0; byte < type.lanes * width; ++byte)
    bytes[byte] = static_cast<uint8_t>(value.lanes[byte / width] >> (byte % width * 8));
  return bytes;
}

Value decode(const Type &type, const Byte *bytes) {
  Value value;
  if (type.isArray() || type.isRecord()) {
    for (unsigned byte = 0; byte < type.size; ++byte)
      value.bytes.push_back(type.holdsData[byte] ? bytes[byte] : undefinedByte);
    return value;
  }
  for (unsigned index = 0; index < type.lanes; ++index) {
    Lane lane = 0;
    for (unsigned shift = 0; shift < type.bits; shift += 8, ++bytes) {
      require(*bytes != undefinedByte);
      lane |= static_cast<Lane>(*bytes) << shift;
    }
    value.lanes[index] = type.isFloat() ? fromReal(type, toReal(type, lane)) : fromWide(type, lane);
  }
  return value;
}

} // namespace clast::random
