#include "compiler/lower/builtins/table.h"

using namespace llvm;

namespace clast::builtins {
namespace {

Value *refusePipe(Call &call) { return call.fail("needs pipes, which Vulkan does not have"); }

Value *refuseEnqueue(Call &call) {
  return call.fail("needs device-side enqueue, which Vulkan does not have");
}

constexpr Builtin table[] = {
    {"__read_pipe_*", "*", refusePipe},
    {"__write_pipe_*", "*", refusePipe},
    {"__reserve_*", "*", refusePipe},
    {"__commit_*", "*", refusePipe},
    {"__work_group_reserve_*", "*", refusePipe},
    {"__work_group_commit_*", "*", refusePipe},
    {"__sub_group_reserve_*", "*", refusePipe},
    {"__sub_group_commit_*", "*", refusePipe},
    {"__get_pipe_*", "*", refusePipe},
    {"is_valid_reserve_id", "*", refusePipe},
    {"__enqueue_kernel_*", "*", refuseEnqueue},
    {"__get_kernel_*", "*", refuseEnqueue},
    {"enqueue_marker", "*", refuseEnqueue},
    {"get_default_queue", "*", refuseEnqueue},
    {"ndrange_*", "*", refuseEnqueue},
    {"create_user_event", "*", refuseEnqueue},
    {"is_valid_event", "*", refuseEnqueue},
    {"retain_event", "*", refuseEnqueue},
    {"release_event", "*", refuseEnqueue},
    {"set_user_event_status", "*", refuseEnqueue},
    {"capture_event_profiling_info", "*", refuseEnqueue},
};

} // namespace

Family unsupportedBuiltins() { return table; }

} // namespace clast::builtins
