#pragma once

#include "apps/opencl/command.h"

#include <map>
#include <set>
#include <unordered_map>

namespace clast::opencl {

/// The commands that user events or other devices keep from being issued, directly or through other
/// commands. Each is looked at only when something that it waits for goes, however many there are.
class BlockedCommands {
public:
  /// Whether a new command has to wait here.
  bool blocks(const Command &command) const;
  void add(Command command);
  bool holdsAnyOf(const CommandQueue &queue) const { return queues.contains(&queue); }
  void keepForAll(const std::shared_ptr<const void> &object) {
    for (auto &[number, blocked] : commands)
      blocked.command.objects.push_back(object);
  }

  bool isEmpty() const { return commands.empty(); }

  /// To be called when an event's status has changed.
  void noteProgress(const Event &event);
  bool mayHaveReady() const { return !candidates.empty(); }
  /// The first command that has nothing left to wait for.
  std::optional<Command> takeReady();

private:
  /// Commands are numbered in the order enqueued.
  using Number = uint64_t;

  struct Blocked {
    Command command;
    size_t eventsLeft = 0;
  };
  struct InQueue {
    std::set<Number> all;
    /// Those that also keep every later command back.
    std::set<Number> holding;
  };

  bool waitsInQueue(const Command &command, Number number) const;
  void removeFromQueue(const Command &command, Number number);

  Number nextNumber = 0;
  std::unordered_map<Number, Blocked> commands;
  std::map<const CommandQueue *, InQueue> queues;
  std::unordered_map<const Event *, std::vector<Number>> waitingFor;
  /// All that are ready, and some that are not.
  std::set<Number> candidates;
};

} // namespace clast::opencl
