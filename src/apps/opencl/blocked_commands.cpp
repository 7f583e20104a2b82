#include "apps/opencl/blocked_commands.h"

#include "apps/opencl/event.h"

#include <algorithm>

namespace clast::opencl {

bool BlockedCommands::waitsInQueue(const Command &command, Number number) const {
  auto found = queues.find(command.event->queue.get());
  if (found == queues.end())
    return false;
  const std::set<Number> &awaited =
      command.followsEarlier ? found->second.all : found->second.holding;
  return !awaited.empty() && *awaited.begin() < number;
}

bool BlockedCommands::blocks(const Command &command) const {
  return waitsInQueue(command, nextNumber) ||
         !std::ranges::all_of(command.waitList,
                              [&](const auto &event) { return event->releases(command); });
}

void BlockedCommands::add(Command command) {
  const Number number = nextNumber++;
  Blocked &blocked = commands.emplace(number, Blocked{std::move(command)}).first->second;
  for (const std::shared_ptr<Event> &event : blocked.command.waitList)
    if (!event->releases(blocked.command)) {
      waitingFor[event.get()].push_back(number);
      ++blocked.eventsLeft;
    }
  InQueue &queue = queues[blocked.command.event->queue.get()];
  queue.all.insert(number);
  if (blocked.command.holdsLater)
    queue.holding.insert(number);
}

void BlockedCommands::noteProgress(const Event &event) {
  auto waiting = waitingFor.find(&event);
  if (waiting == waitingFor.end() || !event.isIssued())
    return;
  std::erase_if(waiting->second, [&](Number number) {
    Blocked &blocked = commands.at(number);
    if (!event.releases(blocked.command))
      return false;
    if (--blocked.eventsLeft == 0)
      candidates.insert(number);
    return true;
  });
  if (waiting->second.empty())
    waitingFor.erase(waiting);
}

void BlockedCommands::removeFromQueue(const Command &command, Number number) {
  auto found = queues.find(command.event->queue.get());
  auto &[all, holding] = found->second;
  auto next = all.erase(all.find(number));
  if (all.empty()) {
    queues.erase(found);
    return;
  }
  candidates.insert(*all.begin());
  // Holding commands go in order, so this frees those up to the next one.
  if (holding.erase(number))
    candidates.insert(next, holding.empty() ? all.end() : all.upper_bound(*holding.begin()));
}

std::optional<Command> BlockedCommands::takeReady() {
  while (!candidates.empty()) {
    const Number number = candidates.extract(candidates.begin()).value();
    const Blocked &blocked = commands.at(number);
    if (blocked.eventsLeft != 0 || waitsInQueue(blocked.command, number))
      continue;
    removeFromQueue(blocked.command, number);
    return std::move(commands.extract(number).mapped().command);
  }
  return std::nullopt;
}

} // namespace clast::opencl
