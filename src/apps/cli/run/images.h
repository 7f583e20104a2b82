#pragma once

#include "apps/cli/run/arguments.h"

namespace clast::cli {

/// What the command line and the kernel say about an image.
struct ImageRequest {
  /// A file's name or a generator.
  const std::string &text;
  std::optional<ElementType> asked;
  /// The types as which the kernel reads or writes it.
  std::vector<ElementType> accessed;
};

/// Makes the image for a parameter. Its format follows from the type that is asked for, or else
/// from the file, and from how the kernel accesses it.
Result<void> bindImage(BoundArgument &argument, const Argument &parameter,
                       const ImageRequest &request, const BindContext &context);

} // namespace clast::cli
