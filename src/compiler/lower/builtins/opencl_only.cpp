// Pipes, device-side enqueue and the other functions that only OpenCL's SPIR-V has.

#include "compiler/lower/builtins/to_spirv/enqueue.h"
#include "compiler/lower/builtins/to_spirv/instructions.h"

using namespace llvm;
using namespace spv;

namespace clast::builtins {
namespace {

Value *refusePipe(Call &call) { return call.fail("needs pipes, which Vulkan does not have"); }

Value *refuseEnqueue(Call &call) {
  return call.fail("needs device-side enqueue, which Vulkan does not have");
}

/// OpenCL C has the image last, and SPIR-V first.
Value *writeMediaBlock(Call &call) {
  Operands operands = operandsOf(call);
  std::rotate(operands.begin(), operands.end() - 1, operands.end());
  return emitInstruction(call, static_cast<Op>(call.code), call.resultType(), operands);
}

constexpr Builtin enqueue(StringLiteral name, Op opcode, unsigned traits = 0) {
  return {name, "*", instruction(opcode, traits).neverRead(), refuseEnqueue};
}

constexpr Builtin query(StringLiteral name, Op opcode) {
  return {name, "*", irregular(writeKernelQuery), refuseEnqueue, opcode};
}

constexpr Builtin clock(StringLiteral name, Scope scope) {
  return {name, "", instruction(OpReadClockKHR, HasCodeOperand).neverRead(), nullptr, scope};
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
    {"__enqueue_kernel_{rest}", "*", irregular(writeEnqueueKernel), refuseEnqueue},
    {"ndrange_{rest}", "*", irregular(writeRange), refuseEnqueue},
    query("__get_kernel_work_group_size_impl", OpGetKernelWorkGroupSize),
    query("__get_kernel_preferred_work_group_size_multiple_impl",
          OpGetKernelPreferredWorkGroupSizeMultiple),
    query("__get_kernel_max_sub_group_size_for_ndrange_impl", OpGetKernelNDrangeMaxSubGroupSize),
    query("__get_kernel_sub_group_count_for_ndrange_impl", OpGetKernelNDrangeSubGroupCount),
    enqueue("enqueue_marker", OpEnqueueMarker),
    enqueue("get_default_queue", OpGetDefaultQueue),
    enqueue("create_user_event", OpCreateUserEvent),
    enqueue("is_valid_event", OpIsValidEvent, GivesPredicate),
    enqueue("retain_event", OpRetainEvent),
    enqueue("release_event", OpReleaseEvent),
    enqueue("set_user_event_status", OpSetUserEventStatus),
    enqueue("capture_event_profiling_info", OpCaptureEventProfilingInfo),
    clock("clock_read_[hilo_]device", ScopeDevice),
    clock("clock_read_[hilo_]work_group", ScopeWorkgroup),
    clock("clock_read_[hilo_]sub_group", ScopeSubgroup),
    {"intel_sub_group_media_block_read_{rest}", "iuum", irregular(writeMediaBlock), nullptr,
     OpSubgroupImageMediaBlockReadINTEL},
    {"intel_sub_group_media_block_write_{rest}", "iuuim", irregular(writeMediaBlock), nullptr,
     OpSubgroupImageMediaBlockWriteINTEL},
};

} // namespace

Family openclOnlyBuiltins() { return table; }

} // namespace clast::builtins
