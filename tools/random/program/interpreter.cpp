#include "program/interpreter.h"

#include "program/steps.h"
#include "program/work_item.h"

#include <algorithm>

namespace clast::random {
namespace {

/// Far below the 65,535 iterations after which some drivers end a loop.
constexpr unsigned mostStepsOfWorkItem = 4000;

struct Frame {
  size_t function;
  const Statement *call = nullptr;
  size_t next = 0;
  std::vector<Lane> objects;
};

struct Thread {
  WorkItem item;
  std::vector<Frame> frames;
  unsigned steps = 0;
};

class Interpreter {
public:
  explicit Interpreter(const Program &program) : program(program), workload(program.workload) {
    for (const Function &function : program.functions)
      code.push_back(flatten(function.body));
    shared.memory = &memory;
    shared.groupSize = workload.groupSize;
  }

  std::variant<Expectation, Fault> run() {
    try {
      requireLabels();
      for (const Statement &declaration : program.variables) {
        current = &declaration;
        define(shared, declaration.variable, shared.evaluate(declaration.expressions[0]));
      }
      makeArguments();
      for (size_t kernel = program.firstKernel(); const Launch &launch : workload.launches) {
        for (unsigned group = 0; group < workload.groupCount; ++group)
          runGroup(kernel, launch, group);
        ++kernel;
      }
    } catch (const Undefined &) {
      return Fault{current, running ? running->item.culprit : shared.culprit};
    }
    Expectation expectation(arguments.size());
    for (size_t index = 0; index < arguments.size(); ++index)
      if (const Argument &argument = workload.arguments[index];
          argument.kind == Argument::Kind::Buffer) {
        const Byte *bytes = memory.at(arguments[index].lanes[0], argument.bytes.size());
        expectation[index].assign(bytes, bytes + argument.bytes.size());
      }
    return expectation;
  }

private:
  void requireLabels() {
    for (const std::vector<Step> &steps : code)
      for (const Step &step : steps) {
        current = step.statement;
        require(step.destination != nowhere);
      }
    current = nullptr;
  }

  void makeArguments() {
    argumentTypes.resize(workload.arguments.size());
    for (size_t kernel = program.firstKernel(); const Launch &launch : workload.launches) {
      for (size_t index = 0; index < launch.arguments.size(); ++index)
        argumentTypes[launch.arguments[index]] = program.functions[kernel].parameters[index].type;
      ++kernel;
    }
    for (size_t index = 0; index < workload.arguments.size(); ++index)
      arguments.push_back(makeArgument(index));
  }

  Value makeArgument(size_t index) {
    const Argument &argument = workload.arguments[index];
    const Type &type = *argumentTypes[index];
    std::vector<Byte> bytes(argument.bytes.begin(), argument.bytes.end());
    if (argument.kind == Argument::Kind::Value)
      return decode(type, bytes.data());
    if (argument.kind == Argument::Kind::Null)
      return {};
    if (argument.kind == Argument::Kind::Alias || argument.kind == Argument::Kind::SubBuffer)
      return {{arguments[argument.original].lanes[0] + argument.origin}};
    Lane address =
        memory.allocate(bytes.size(), type.target.space, type.target.pointee->holdsPointers);
    if (argument.kind == Argument::Kind::Buffer)
      std::ranges::copy(bytes, memory.at(address, bytes.size()));
    return {{address}};
  }

  Lane define(WorkItem &item, const Variable &variable, const std::optional<Value> &value) {
    Lane address = item.addresses[variable.id] =
        memory.allocate(variable.type->size, variable.space, variable.type->holdsPointers);
    if (value)
      memory.store(*variable.type, address, *value);
    return address;
  }

  void enter(Thread &thread, size_t function, const std::vector<Value> &values,
             const Statement *call) {
    Frame &frame = thread.frames.emplace_back(Frame{function, call});
    for (size_t index = 0; index < values.size(); ++index)
      frame.objects.push_back(
          define(thread.item, program.functions[function].parameters[index], values[index]));
  }

  void runGroup(size_t kernel, const Launch &launch, unsigned group) {
    shared.group = group;
    for (const Statement &statement : program.functions[kernel].body)
      if (statement.kind == Statement::Kind::Declare && statement.variable.space == Space::Local)
        define(shared, statement.variable, std::nullopt);
    std::vector<Value> values;
    for (uint32_t index : launch.arguments) {
      bool isLocal = workload.arguments[index].kind == Argument::Kind::Local;
      values.push_back(isLocal ? makeArgument(index) : arguments[index]);
    }

    threads.assign(workload.groupSize, {shared});
    for (unsigned id = 0; id < workload.groupSize; ++id) {
      threads[id].item.localId = id;
      enter(threads[id], kernel, values, nullptr);
    }
    while (!threads.front().frames.empty())
      for (Thread &thread : threads) {
        running = &thread;
        while (!thread.frames.empty() && advance(thread)) {
        }
      }
  }

  /// False at a barrier.
  bool advance(Thread &thread) {
    Frame &frame = thread.frames.back();
    const Step &step = code[frame.function][frame.next++];
    current = step.statement;
    require(++thread.steps < mostStepsOfWorkItem || step.kind != Step::Kind::Jump);
    std::optional<Value> value;
    if (step.expression)
      value = thread.item.evaluate(*step.expression);

    if (step.kind == Step::Kind::Jump ||
        (step.kind == Step::Kind::JumpIfZero && value->lanes[0] == 0) ||
        (step.kind == Step::Kind::JumpIfEqual && value->lanes[0] == step.value))
      frame.next = step.destination;
    else if (step.kind == Step::Kind::Declare && current->variable.space == Space::Private)
      frame.objects.push_back(define(thread.item, current->variable, value));
    else if (step.kind == Step::Kind::Call)
      call(thread, *current);
    else if (step.kind == Step::Kind::Return)
      leave(thread, value);
    return step.kind != Step::Kind::Barrier;
  }

  void call(Thread &thread, const Statement &statement) {
    std::vector<Value> values;
    values.reserve(statement.expressions.size());
    for (const Expression &argument : statement.expressions)
      values.push_back(thread.item.evaluate(argument));
    enter(thread, statement.number, values, &statement);
  }

  void leave(Thread &thread, const std::optional<Value> &result) {
    for (Lane object : thread.frames.back().objects)
      memory.release(object);
    current = thread.frames.back().call;
    thread.frames.pop_back();
    if (!current || !current->variable.id)
      return;
    const Type &type = *current->variable.type;
    require(result.has_value());
    if (type.isPointer() && result->lanes[0] != 0)
      memory.at(result->lanes[0], 0);
    memory.store(type, thread.item.addresses.at(current->variable.id), *result);
  }

  const Program &program;
  const Workload &workload;
  std::vector<std::vector<Step>> code;
  Memory memory;
  /// Knows the variables at program scope and in local memory.
  WorkItem shared;
  std::vector<const Type *> argumentTypes;
  std::vector<Value> arguments;
  std::vector<Thread> threads;
  const Thread *running = nullptr;
  const Statement *current = nullptr;
};

} // namespace

std::variant<Expectation, Fault> interpret(const Program &program) {
  return Interpreter(program).run();
}

} // namespace clast::random
