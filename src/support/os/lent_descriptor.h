#pragma once

namespace clast::os {

/// A second file descriptor for an open file, for a call that may close it even when it fails.
class LentDescriptor {
public:
  explicit LentDescriptor(int original);
  LentDescriptor(const LentDescriptor &) = delete;
  ~LentDescriptor();

  /// Negative if the original is not open, or the process can have no more.
  int number() const { return copy; }
  /// The borrower keeps it for good.
  void giveAway() { copy = -1; }
  void closeOriginal() const;

private:
  int original;
  int copy;
};

} // namespace clast::os
