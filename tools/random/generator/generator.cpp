#include "generator/generator.h"

#include "generator/buffers.h"
#include "program/contention.h"
#include "program/interpreter.h"

namespace clast::random {
namespace {

/// Of one object in local memory, in bytes. A kernel has up to two, and every device 16 KiB.
constexpr unsigned largestLocalObject = 7000;

class ProgramBuilder {
public:
  explicit ProgramBuilder(Workshop &workshop)
      : workshop(workshop), dice(workshop.dice), types(workshop.types), palette(workshop.palette),
        program(workshop.program), workload(program.workload) {}

  void build() {
    addProgramScope();
    std::vector<Buffer> buffers = newBuffersWithViews(workshop);
    KernelBuilder keeper(workshop, "keep");
    std::optional<Buffer> kept;
    if (palette.dialect.keptPointers)
      kept = keepPointers(keeper, buffers);
    if (kept && palette.dialect.pointersBeyondArguments)
      std::erase_if(buffers, [&](const Buffer &) { return dice.percent(40); });
    KernelBuilder kernel(workshop, kernelName);
    buildMainKernel(kernel, buffers, kept);
    if (kept)
      finish(keeper);
    finish(kernel);
  }

private:
  void finish(KernelBuilder &kernel) {
    program.functions.push_back(kernel.finish());
    workload.launches.push_back(kernel.launch);
  }

  void buildMainKernel(KernelBuilder &kernel, const std::vector<Buffer> &buffers,
                       const std::optional<Buffer> &kept) {
    const Type *uint = types.uint();
    SharedMemory results =
        kernel.take(newBuffer(workshop, Space::Global, Argument::Kind::Buffer, uint, 1));
    Variable sum = kernel.declare(uint, literal(uint, 1));
    kernel.checksum = [sum](int) { return placeOf(sum); };
    takeShuffled(kernel, buffers);
    compareViews(kernel);
    if (kept)
      followPointers(kernel, *kept);
    addOtherArguments(kernel);
    kernel.scope.add(kernel.declare(uint, workItemId(uint, Id::Global)));
    kernel.declareVariables(dice.between(2, 4));
    for (unsigned count = dice.below(3); count > 0; --count)
      addScratchMemory(kernel);
    kernel.declareVariables(dice.between(1, 3));

    Statement report = effectOf(
        assign(elementOf(kernel.scope.slice(results), {literal(uint, 0)}), load(placeOf(sum))));
    kernel.addStatements(workshop.budget, dice.percent(40),
                         [&] { return Block{report, {Statement::Kind::Return}}; });
    for (unsigned count = 0; count < 5; ++count)
      kernel.function.body.push_back(kernel.observe());
    kernel.function.body.push_back(report);
  }

  SharedMemory sliced(const Variable &array, unsigned count) {
    Target slice = sliceTarget(array.space, array.type->element, count, array.alignment);
    return {addressOf(workshop.baseType(slice), placeOf(array)), slice};
  }

  void addProgramScope() {
    Scope scope(dice, types, palette, workload.groupSize);
    auto define = [&](const Type *type, Space space) {
      Variable variable = workshop.newVariable(type, space);
      program.variables.push_back({.kind = Statement::Kind::Declare,
                                   .expressions = {scope.initialValue(type, Scope::constantDepth)},
                                   .variable = variable});
      return variable;
    };
    bool hasVariables = palette.dialect.programScopeVariables;
    for (unsigned count = dice.below(3); count > 0; --count) {
      const Type *type = palette.plain(2);
      if (!workshop.tables.empty() && dice.percent(40))
        type = types.array(scope.pointerType(false), dice.between(1, 3));
      Space space = hasVariables && dice.percent(50) ? Space::Global : Space::Constant;
      scope.add(workshop.tables.emplace_back(define(type, space)), true);
    }
    if (hasVariables) {
      const Type *element = palette.plainElement(1);
      unsigned count = dice.between(1, 2);
      const Type *array = types.array(element, count * ownersOf(workload, Space::Global));
      workshop.shared.push_back(sliced(define(array, Space::Global), count));
    }
  }

  void takeShuffled(KernelBuilder &kernel, std::vector<Buffer> buffers) {
    while (!buffers.empty()) {
      auto next = buffers.begin() + dice.below(buffers.size());
      kernel.scope.add(kernel.take(*next));
      buffers.erase(next);
    }
  }

  /// Makes a kernel that only stores pointers to global memory, and gives the buffer with them.
  Buffer keepPointers(KernelBuilder &keeper, const std::vector<Buffer> &buffers) {
    takeShuffled(keeper, buffers);
    Scope &scope = keeper.scope;
    auto lastingPointer = [&] {
      const Type *type = scope.pointerType();
      while (type->target.space == Space::Constant)
        type = scope.pointerType();
      return type;
    };
    const Type *element = lastingPointer();
    // Only then may a kernel's parameter point straight at it.
    bool canStandAlone = program.needsOpenCl3 && element->target.space == Space::Global &&
                         !element->target.pointee->holdsPointers;
    if (!canStandAlone || dice.percent(50))
      element = palette.recordWith({element, lastingPointer()});
    Buffer kept =
        newBuffer(workshop, Space::Global, Argument::Kind::Scratch, element, dice.between(1, 2));
    fill(keeper, keeper.take(kept), 1);
    return kept;
  }

  /// Makes sure that the kept pointers are used, whatever the random statements do.
  void followPointers(KernelBuilder &kernel, const Buffer &kept) {
    Scope &scope = kernel.scope;
    scope.add(kernel.take(kept));
    for (int count = 0; count < 2; ++count) {
      const Route *place = scope.findPlace([](const Route &route) {
        return route.indirections > 0 && route.target.pointee->isNumber();
      });
      if (!place)
        return;
      kernel.prepare(kernel.addToChecksum(scope.digest(load(place->make(0)))));
      if (Expression target = place->make(0); !place->target.readOnly)
        kernel.prepare(effectOf(assign(target, scope.number(target.type, 0))));
    }
  }

  /// Orders and subtracts pointers that reach one allocation through different arguments.
  void compareViews(KernelBuilder &kernel) {
    const Type *bytes = workshop.baseType({Space::Global, types.number(Type::Kind::Unsigned, 8)});
    for (const SharedMemory &first : kernel.scope.shared)
      for (const SharedMemory &second : kernel.scope.shared) {
        if (&first >= &second || first.allocation == 0 || first.allocation != second.allocation)
          continue;
        Expression left = skipBytes(bytes, first.base, dice.below(2));
        Expression right = skipBytes(bytes, second.base, dice.below(2));
        kernel.prepare(kernel.addToChecksum(kernel.scope.digest(
            dice.percent(50)
                ? distance(types.integer(), left, right)
                : comparePointers(types.integer(), dice.among(relations), left, right))));
      }
  }

  void addReadOnlyOrNullBuffer(KernelBuilder &kernel) {
    const Type *element = palette.plainElement(2);
    bool isNull = dice.percent(35);
    Target target = {.space = dice.among({Space::Global, Space::Constant}),
                     .pointee = element,
                     .count = sliceLength(dice, element),
                     .alignment = bufferAlignment,
                     .readOnly = !isNull,
                     .nullable = isNull || dice.percent(20)};
    target.readOnly |= target.space == Space::Constant;
    Argument argument = {isNull ? Argument::Kind::Null : Argument::Kind::Buffer,
                         palette.bytes(element->size * target.count)};
    kernel.scope.add(kernel.take(types.pointer(target), argument));
  }

  void addOtherArguments(KernelBuilder &kernel) {
    using Kind = Argument::Kind;
    for (unsigned count = dice.below(3); count > 0; --count)
      addReadOnlyOrNullBuffer(kernel);
    for (unsigned count = dice.below(3); count > 0; --count) {
      const Type *type = palette.plainElement(2);
      kernel.scope.add(kernel.take(type, {Kind::Value, palette.bytes(type->size)}));
    }
    const Type *uint = types.uint();
    if (dice.percent(40)) {
      const Type *tally = dice.among({uint, types.integer()});
      Buffer buffer = newBuffer(workshop, Space::Global, Kind::Buffer, tally, commutingAtomics);
      kernel.tallies.push_back(kernel.take(buffer).base);
    }
    if (palette.hasContention) {
      std::vector<uint8_t> zeros(workload.groupCount * cellLength * uint->size);
      const Type *type = workshop.baseType({Space::Global, uint, 0, uint->alignment});
      kernel.cells = load(placeOf(kernel.take(type, {Kind::Buffer, zeros})));
    }
  }

  /// Memory that starts undefined and is never compared, so that it can hold pointers.
  void addScratchMemory(KernelBuilder &kernel) {
    Scope &scope = kernel.scope;
    bool holdsPointers = dice.percent(30);
    const Type *element =
        holdsPointers ? palette.recordWith({scope.pointerType()}) : palette.plainElement(1);
    unsigned count = holdsPointers ? 1 : std::min(sliceLength(dice, element), 5U);
    unsigned fitsLocal = element->size * count * workload.groupSize <= largestLocalObject;
    auto argument = [&](Space space, Argument::Kind kind) {
      return kernel.take(newBuffer(workshop, space, kind, element, count));
    };
    SharedMemory memory = dice.choose<SharedMemory>({
        {holdsPointers || !fitsLocal,
         [&] { return argument(Space::Global, Argument::Kind::Scratch); }},
        {fitsLocal, [&] { return argument(Space::Local, Argument::Kind::Local); }},
        {2 * fitsLocal,
         [&] {
           const Type *array = types.array(element, count * workload.groupSize);
           return sliced(kernel.declare(array, std::nullopt, Space::Local), count);
         }},
    });
    fill(kernel, memory, 0);
    scope.add(memory);
  }

  /// Has each work-item give a value to all of its slice.
  void fill(KernelBuilder &kernel, const SharedMemory &memory, int depth) {
    const Target &slice = memory.slice;
    for (unsigned index = 0; index < slice.count; ++index) {
      Expression place =
          elementOf(kernel.scope.slice(memory), {literal(types.uint(), index), slice.count});
      kernel.prepare(effectOf(assign(place, kernel.scope.value(slice.pointee, depth))));
    }
  }

  Workshop &workshop;
  Dice &dice;
  Types &types;
  Palette &palette;
  Program &program;
  Workload &workload;
};

/// Replaces undefined numbers by constants, and removes the statements that this cannot mend.
bool makeDefined(Program &program, Palette &palette) {
  for (int repairs = 0; repairs < 200; ++repairs) {
    std::variant<Expectation, Fault> outcome = interpret(program);
    const Fault *fault = std::get_if<Fault>(&outcome);
    if (!fault)
      return true;
    if (!fault->statement)
      return false;
    if (const Expression *number = fault->expression;
        number && fault->statement->kind != Statement::Kind::For)
      *const_cast<Expression *>(number) = literal(number->type, palette.value(*number->type));
    else
      erase(program, fault->statement);
  }
  return false;
}

} // namespace

Program generate(uint64_t seed, const Dialect &dialect, unsigned size) {
  for (Dice seeds(seed);;) {
    Workshop workshop(seeds.bits(), dialect, size);
    ProgramBuilder(workshop).build();
    if (makeDefined(workshop.program, workshop.palette)) {
      removeUnused(workshop.program);
      return std::move(workshop.program);
    }
  }
}

} // namespace clast::random
