#pragma once

#include <cstdint>
#include <functional>

// Caps on a process that exists for one job, and ends with it.
namespace clast::os {

enum class Cap { Memory, Stack, Time };

struct Caps {
  /// Bytes beyond those that the process already has.
  uint64_t memory = 0;
  uint64_t stack = 0;
  /// Of CPU time.
  uint64_t seconds = 0;
  /// Interrupts the job on its own thread, and must end the process. Should it hang, the process is
  /// killed.
  void (*onReached)(Cap) = nullptr;
};

/// Runs `job` on a thread of its own. Returns at once if there is none to be had.
void runCapped(const Caps &caps, const std::function<void()> &job);

/// For the job. The cap never exceeds a limit that the process inherited.
void setTimeCap(uint64_t seconds);
uint64_t timeCap();

} // namespace clast::os
