#pragma once

#include "clast/compiler.h"

#include <llvm/Support/VirtualFileSystem.h>

namespace clast::frontend {

/// The real file system, which notes each question and its answer in `dependencies`. A digest is of
/// the very bytes that the reader gets, whatever happens to the file meanwhile.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> makeRecordingDisk(Dependencies &dependencies);

} // namespace clast::frontend
