#pragma once

// Settings of the whole process, so only for one that Clast owns.
namespace clast::os {

/// A write past the limit on a file's size then fails, as on a full disk, and does not end it.
void ignoreFileSizeSignal();

/// Makes a child independent of the application's signal handlers and standard streams, apart from
/// `keptDescriptor`. It dies with its parent, and leaves no core file.
void detachFromApplication(int keptDescriptor);

} // namespace clast::os
