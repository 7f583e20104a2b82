#include "compiler/import/opencl_c/recording_disk.h"

#include "support/limits.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/xxhash.h>

#include <set>

using namespace llvm;

namespace clast::frontend {
namespace {

std::string digestOf(StringRef bytes) {
  const XXH128_hash_t hash = xxh3_128bits(arrayRefFromStringRef(bytes));
  return utohexstr(hash.high64) + '-' + utohexstr(hash.low64);
}

/// A file that has been read already.
class Snapshot : public vfs::File {
public:
  Snapshot(vfs::Status state, std::unique_ptr<MemoryBuffer> contents)
      : state(std::move(state)), contents(std::move(contents)) {}

  ErrorOr<vfs::Status> status() override { return state; }
  ErrorOr<std::unique_ptr<MemoryBuffer>> getBuffer(const Twine &name, int64_t, bool,
                                                   bool) override {
    return MemoryBuffer::getMemBufferCopy(contents->getBuffer(), name);
  }
  std::error_code close() override { return {}; }

private:
  vfs::Status state;
  std::unique_ptr<MemoryBuffer> contents;
};

class RecordingDisk : public vfs::ProxyFileSystem {
public:
  explicit RecordingDisk(Dependencies &dependencies)
      : ProxyFileSystem(vfs::getRealFileSystem()), dependencies(dependencies) {}

  ErrorOr<vfs::Status> status(const Twine &path) override {
    ErrorOr<vfs::Status> state = ProxyFileSystem::status(path);
    record(describe(path, false, state));
    return state;
  }

  bool exists(const Twine &path) override { return static_cast<bool>(status(path)); }

  ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const Twine &path) override {
    ErrorOr<std::unique_ptr<vfs::File>> file = ProxyFileSystem::openFileForRead(path);
    const ErrorOr<vfs::Status> state = file ? (*file)->status() : file.getError();
    FileLookup lookup = describe(path, true, state);
    if (state && state->isRegularFile() && state->getSize() <= limits::sourceBytes) {
      auto contents = (*file)->getBuffer(path, static_cast<int64_t>(state->getSize()),
                                         /*RequiresNullTerminator=*/false, /*IsVolatile=*/true);
      if (contents) {
        lookup.found = digestOf((*contents)->getBuffer());
        file = std::make_unique<Snapshot>(*state, std::move(*contents));
      }
    }
    dependencies.unrepeatable |= lookup.found == "a file";
    record(std::move(lookup));
    return file;
  }

  /// LLVM's overlay takes it for granted that there is one, but it may have been removed.
  ErrorOr<std::string> getCurrentWorkingDirectory() const override {
    ErrorOr<std::string> folder = ProxyFileSystem::getCurrentWorkingDirectory();
    return folder ? *folder : "/<removed>";
  }

private:
  FileLookup describe(const Twine &path, bool reads, const ErrorOr<vfs::Status> &state) {
    if (!state)
      return {path.str(), reads, "nothing"};
    dependencies.unrepeatable |= state->isOther();
    const sys::fs::UniqueID identity = state->getUniqueID();
    return {path.str(), reads, state->isDirectory() ? "a folder" : "a file",
            std::to_string(identity.getDevice()) + ':' + std::to_string(identity.getFile())};
  }

  void record(FileLookup lookup) {
    if (recorded.emplace(lookup.path, lookup.found, lookup.identity).second)
      dependencies.lookups.push_back(std::move(lookup));
  }

  Dependencies &dependencies;
  std::set<std::tuple<std::string, std::string, std::string>> recorded;
};

} // namespace

IntrusiveRefCntPtr<vfs::FileSystem> makeRecordingDisk(Dependencies &dependencies) {
  return makeIntrusiveRefCnt<RecordingDisk>(dependencies);
}

} // namespace clast::frontend
