#pragma once

#include "apps/cli/run/arguments.h"

namespace clast::cli {

/// Makes the image for a parameter from a file or a generator. Its format follows from `asked`, or
/// else from the file, and from `access`: how the kernel reads or writes it.
Result<void> bindImage(BoundArgument &argument, const std::string &text,
                       std::optional<ElementType> asked, const Argument &parameter,
                       std::optional<ScalarType::Kind> access, runtime::Device &device);

} // namespace clast::cli
