// Pipes and device-side enqueue.

#include "compiler/lower/builtins/table.h"

using namespace llvm;
using namespace spv;

namespace clast::builtins {
namespace {

Value *refusePipe(Call &call) { return call.fail("needs pipes, which Vulkan does not have"); }

Value *refuseEnqueue(Call &call) {
  return call.fail("needs device-side enqueue, which Vulkan does not have");
}

Value *refuseBlock(Call &call) {
  return call.fail("cannot be used: device-side enqueue is not supported");
}

constexpr Builtin pipe(StringLiteral name, Op opcode, unsigned traits = 0) {
  return {name, "*", instruction(opcode, traits).neverRead(), refusePipe};
}

constexpr Builtin table[] = {
    pipe("__read_pipe_2", OpReadPipe),
    pipe("__write_pipe_2", OpWritePipe),
    pipe("__read_pipe_4", OpReservedReadPipe),
    pipe("__write_pipe_4", OpReservedWritePipe),
    pipe("__reserve_read_pipe", OpReserveReadPipePackets),
    pipe("__reserve_write_pipe", OpReserveWritePipePackets),
    pipe("__commit_read_pipe", OpCommitReadPipe),
    pipe("__commit_write_pipe", OpCommitWritePipe),
    pipe("__work_group_reserve_read_pipe", OpGroupReserveReadPipePackets, InWorkGroup),
    pipe("__work_group_reserve_write_pipe", OpGroupReserveWritePipePackets, InWorkGroup),
    pipe("__work_group_commit_read_pipe", OpGroupCommitReadPipe, InWorkGroup),
    pipe("__work_group_commit_write_pipe", OpGroupCommitWritePipe, InWorkGroup),
    pipe("__sub_group_reserve_read_pipe", OpGroupReserveReadPipePackets, InSubgroup),
    pipe("__sub_group_reserve_write_pipe", OpGroupReserveWritePipePackets, InSubgroup),
    pipe("__sub_group_commit_read_pipe", OpGroupCommitReadPipe, InSubgroup),
    pipe("__sub_group_commit_write_pipe", OpGroupCommitWritePipe, InSubgroup),
    pipe("__get_pipe_num_packets_{rest}", OpGetNumPipePackets),
    pipe("__get_pipe_max_packets_{rest}", OpGetMaxPipePackets),
    pipe("is_valid_reserve_id", OpIsValidReserveId, GivesPredicate),
    {"__enqueue_kernel_{rest}", "*", irregular(refuseBlock), refuseEnqueue},
    {"__get_kernel_{rest}", "*", irregular(refuseBlock), refuseEnqueue},
    {"ndrange_{rest}", "*", irregular(refuseBlock), refuseEnqueue},
    {"enqueue_marker", "*", noForm, refuseEnqueue},
    {"get_default_queue", "*", noForm, refuseEnqueue},
    {"create_user_event", "*", noForm, refuseEnqueue},
    {"is_valid_event", "*", noForm, refuseEnqueue},
    {"retain_event", "*", noForm, refuseEnqueue},
    {"release_event", "*", noForm, refuseEnqueue},
    {"set_user_event_status", "*", noForm, refuseEnqueue},
    {"capture_event_profiling_info", "*", noForm, refuseEnqueue},
};

} // namespace

Family pipeBuiltins() { return table; }

} // namespace clast::builtins
