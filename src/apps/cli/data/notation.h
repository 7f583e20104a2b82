#pragma once

#include "apps/cli/data/grid.h"

// The notation for data on the command line of `clast run`.
namespace clast::cli {

/// Refuses a number with a leading zero: `024` may be octal, or the end of `1,024` or of `0,024`.
Result<void> checkNoLeadingZero(std::string_view number);

/// One to three lengths, none of them 0, with one of `separators` between them: `640x480`.
Result<std::vector<size_t>> parseExtent(std::string_view text, std::string_view separators,
                                        size_t largest = UINT32_MAX);

/// The bytes of one scalar or vector: `2.5` or `1,2,3,4`. One number fills all lanes.
Result<std::vector<uint8_t>> parseElement(std::string_view text, ElementType type);

/// The bytes of a struct whose fields have their natural alignment: `int:3,float2:0.5:1`.
Result<std::vector<uint8_t>> parseStruct(std::string_view text);

/// Numbers such as `1,2,3`, or a generator such as `zeros:640x480`.
Result<Grid> generate(std::string_view text, ElementType type);

} // namespace clast::cli
