#pragma once

#include "apps/cli/run/data_files.h"
#include "clast/reflection.h"

// Which type the data of an argument has, so that a kernel never takes the bits of one for another.
namespace clast::cli {

/// The type of a value, or of what a pointer points to, if it is known and a scalar or a vector.
std::optional<ElementType> declaredType(const Argument &parameter);

/// Refuses a `NAME:TYPE` whose values the kernel would misread. It may differ from the declared
/// type in sign, in a buffer's lanes, as integers packed in a wider one, or where that is plain
/// bytes.
Result<void> checkAskedType(ElementType asked, const Argument &parameter);

/// The type of a buffer's elements where the command line has only a file. Without a declared type,
/// that is the file's own, if it agrees with `accessed`: the types as which the code accesses it.
Result<ElementType> typeForBuffer(const DataFile &file, const Argument &parameter,
                                  std::span<const ElementType> accessed);

} // namespace clast::cli
