#include "support/os/files.h"

#include "support/text.h"
#include "support/try.h"

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <list>
#include <random>
#include <system_error>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace clast {
namespace {

/// Keeps a stream without end, such as /dev/zero, from taking all memory.
constexpr size_t maxStreamSize = size_t{1} << 29;

Error failure(std::string_view action, const std::string &path) {
  std::string reason = std::generic_category().message(errno);
  return {"cannot " + std::string(action) + " " + inQuotes(path) + ": " + reason};
}

class Descriptor {
public:
  explicit Descriptor(int number = -1) : number(number) {}
  Descriptor(const Descriptor &) = delete;
  ~Descriptor() { reset(-1); }

  void reset(int replacement) {
    if (number >= 0)
      close(number);
    number = replacement;
  }
  operator int() const { return number; }

private:
  int number;
};

bool writeAll(int file, std::string_view bytes) {
  while (!bytes.empty()) {
    ssize_t written = write(file, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR)
      return false;
    bytes.remove_prefix(written < 0 ? 0 : written);
  }
  return true;
}

/// The path at the end of any symbolic links, whether or not a file is there.
std::filesystem::path followLinks(std::filesystem::path path) {
  constexpr int maxLinks = 40;
  std::error_code error;
  for (int i = 0; i < maxLinks && is_symlink(path, error); ++i)
    path = path.parent_path() / read_symlink(path, error);
  return path;
}

/// A file's next contents, kept out of sight until `publish`.
class PendingFile {
public:
  explicit PendingFile(const OutputFile &output) : output(output) {}
  PendingFile(const PendingFile &) = delete;
  ~PendingFile() {
    if (!temporary.empty())
      unlink(temporary.c_str());
  }

  /// A device or a pipe is opened first, because that may wait for a reader.
  Result<void> openIfDirect() {
    const std::string &path = output.path;
    struct stat old{};
    if (path != "-" && stat(path.c_str(), &old) == 0)
      oldMode = old.st_mode;
    direct = path == "-" || (oldMode && !S_ISREG(*oldMode)) || path == "/dev/stdout" ||
             path == "/dev/stderr" || path.starts_with("/dev/fd/");
    if (!direct)
      return {};
    file.reset(path == "-" ? dup(STDOUT_FILENO)
                           : open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
    return check(file >= 0);
  }

  Result<void> writeTemporary() {
    if (direct)
      return {};
    destination = followLinks(output.path);
    std::random_device random;
    std::string name = destination.parent_path() /
                       (".clast-" + std::to_string(uint64_t{random()} << 32 | random()));
    // Unlike mkstemp, this lets the umask decide a new file's mode.
    file.reset(open(name.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666));
    CLAST_TRY(check(file >= 0));
    temporary = name;
    // A network file system may report a full disk only when the file is closed.
    return check((!oldMode || fchmod(file, *oldMode & 0777) == 0) &&
                 writeAll(file, output.contents) && close(dup(file)) == 0);
  }

  Result<void> writeDirect() { return check(!direct || writeAll(file, output.contents)); }

  Result<void> publish() {
    CLAST_TRY(check(direct || rename(temporary.c_str(), destination.c_str()) == 0));
    temporary.clear();
    return {};
  }

private:
  Result<void> check(bool succeeded) const {
    return succeeded ? Result<void>() : failure("write", output.path);
  }

  const OutputFile &output;
  bool direct = false;
  std::optional<mode_t> oldMode;
  std::filesystem::path destination;
  std::string temporary;
  Descriptor file;
};

} // namespace

Result<std::string> readFile(const std::string &path, size_t maxSize) {
  Descriptor file(path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat status{};
  if (file < 0 || fstat(file, &status) != 0)
    return failure("read", path);
  size_t limit = S_ISREG(status.st_mode) ? maxSize : std::min(maxSize, maxStreamSize);
  std::string bytes;
  size_t filled = 0;
  for (size_t expected = status.st_size; expected <= limit; expected = filled) {
    constexpr size_t chunk = 1 << 14;
    bytes.resize(std::max(bytes.size(), expected + chunk));
    ssize_t count = read(file, &bytes[filled], bytes.size() - filled);
    if (count < 0 && errno != EINTR)
      return failure("read", path);
    if (count == 0) {
      bytes.resize(filled);
      return bytes;
    }
    filled += count < 0 ? 0 : count;
  }
  return Error{inQuotes(path) + " is larger than the limit of " + std::to_string(limit) + " bytes"};
}

Result<void> writeFiles(std::span<const OutputFile> files) {
  std::list<PendingFile> pending(files.begin(), files.end());
  for (auto step : {&PendingFile::openIfDirect, &PendingFile::writeTemporary,
                    &PendingFile::writeDirect, &PendingFile::publish})
    for (PendingFile &file : pending)
      CLAST_TRY((file.*step)());
  return {};
}

std::optional<FileIdentity> identityOf(const std::string &path, Stream dash) {
  struct stat status{};
  if ((path == "-" ? fstat(static_cast<int>(dash), &status) : stat(path.c_str(), &status)) == 0)
    return S_ISREG(status.st_mode) ? std::optional(FileIdentity{status.st_dev, status.st_ino})
                                   : std::nullopt;
  std::filesystem::path absent = followLinks(path);
  if (stat((absent.parent_path() / ".").c_str(), &status) != 0)
    return std::nullopt;
  return FileIdentity{status.st_dev, status.st_ino, absent.filename()};
}

bool isTerminal(Stream stream) { return isatty(static_cast<int>(stream)) != 0; }

} // namespace clast
