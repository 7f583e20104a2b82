#include "compiler/import/opencl_c/dependencies.h"

#include "compiler/import/opencl_c/recording_disk.h"

namespace clast::frontend {
namespace {

/// Asks again. A pipe that has taken a file's place is not opened, as that could wait for ever.
FileLookup repeated(const FileLookup &lookup) {
  Dependencies now;
  auto disk = makeRecordingDisk(now);
  if (disk->status(lookup.path) && lookup.reads && !now.unrepeatable)
    disk->openFileForRead(lookup.path);
  return now.lookups.back();
}

} // namespace

bool stillHold(const Dependencies &dependencies) {
  // `#pragma once`, and a folder that is searched twice, depend on which paths lead to one place.
  std::map<std::string, std::string> becomes;
  std::map<std::string, std::string> was;
  auto holds = [&](const FileLookup &then) {
    const FileLookup now = repeated(then);
    return now.found == then.found &&
           becomes.emplace(then.identity, now.identity).first->second == now.identity &&
           was.emplace(now.identity, then.identity).first->second == then.identity;
  };
  return !dependencies.unrepeatable && llvm::all_of(dependencies.lookups, holds);
}

} // namespace clast::frontend
