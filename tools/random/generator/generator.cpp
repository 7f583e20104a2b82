#include "generator/generator.h"

#include "generator/function_builder.h"
#include "program/interpreter.h"

#include <numeric>

namespace clast::random {
namespace {

/// What every device promises for the start of a buffer.
constexpr unsigned bufferAlignment = 128;

class KernelBuilder {
public:
  explicit KernelBuilder(Workshop &workshop)
      : workshop(workshop), dice(workshop.dice), types(workshop.types), palette(workshop.palette),
        program(workshop.program), workload(program.workload) {}

  void build() {
    addProgramScope();
    FunctionBuilder builder(workshop, 0);
    kernel = &builder;
    const Type *uint = types.uint();
    SharedMemory results = addBuffer(Space::Global, Argument::Kind::Buffer, uint, 1);
    Variable sum = builder.declare(uint, literal(uint, 1));
    builder.checksum = [sum](int) { return placeOf(sum); };
    addArguments();
    builder.scope.add(builder.declare(uint, workItemId(uint, Id::Global)));
    builder.declareVariables(dice.between(2, 4));
    for (unsigned count = dice.below(3); count > 0; --count)
      addScratchMemory();
    builder.declareVariables(dice.between(1, 3));

    Statement report = effectOf(
        assign(elementOf(builder.scope.slice(results), {literal(uint, 0)}), load(placeOf(sum))));
    builder.addStatements(workshop.budget, dice.percent(40),
                          [&] { return Block{report, {Statement::Kind::Return}}; });
    for (unsigned count = 0; count < 5; ++count)
      builder.function.body.push_back(builder.observe());
    builder.function.body.push_back(report);
    program.functions.push_back(builder.finish());
    workload.launches.push_back(launch);
  }

private:
  unsigned ownersOf(Space space) const {
    return workload.groupSize * (space == Space::Local ? 1 : workload.groupCount);
  }

  static Target sliceOf(Space space, const Type *element, unsigned count, unsigned baseAlignment) {
    unsigned alignment = std::gcd(baseAlignment, element->size * count);
    return {space, element, count,
            element->holdsPointers ? element->alignment : std::max(alignment, element->alignment)};
  }

  unsigned sliceLength(const Type *element) {
    return dice.between(1, element->size <= 2 ? 12 : element->size <= 16 ? 4 : 2);
  }

  SharedMemory sliced(const Variable &array, unsigned count) {
    Target slice = sliceOf(array.space, array.type->element, count, array.alignment);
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
      workshop.shared.push_back(sliced(
          define(types.array(element, count * ownersOf(Space::Global)), Space::Global), count));
    }
  }

  Variable addParameter(const Type *type, Argument argument) {
    launch.arguments.push_back(workload.arguments.size());
    workload.arguments.push_back(std::move(argument));
    return kernel->addParameter(type);
  }

  SharedMemory addBuffer(Space space, Argument::Kind kind, const Type *element, unsigned count) {
    Target slice = sliceOf(space, element, count, space == Space::Global ? bufferAlignment : 1);
    Argument argument = {kind, palette.bytes(element->size * count * ownersOf(space))};
    return {load(placeOf(addParameter(workshop.baseType(slice), argument))), slice};
  }

  /// The buffer before it once more, perhaps as another type.
  void addAlias(SharedMemory original) {
    uint32_t ordinal = workload.arguments.size() - 1;
    Target &slice = original.slice;
    if (const Type *other = palette.number(); palette.hasPunning && other->size <= slice.alignment)
      slice = sliceOf(Space::Global, other, slice.count * slice.pointee->size / other->size,
                      bufferAlignment);
    Variable alias = addParameter(workshop.baseType(slice), {Argument::Kind::Alias, {}, ordinal});
    kernel->scope.add({load(placeOf(alias)), slice});
  }

  void addReadOnlyOrNullBuffer() {
    const Type *element = palette.plainElement(2);
    bool isNull = dice.percent(35);
    Target target = {.space = dice.among({Space::Global, Space::Constant}),
                     .pointee = element,
                     .count = sliceLength(element),
                     .alignment = bufferAlignment,
                     .readOnly = !isNull,
                     .nullable = isNull || dice.percent(20)};
    target.readOnly |= target.space == Space::Constant;
    Argument argument = {isNull ? Argument::Kind::Null : Argument::Kind::Buffer,
                         palette.bytes(element->size * target.count)};
    kernel->scope.add(addParameter(types.pointer(target), argument));
  }

  void addArguments() {
    for (unsigned count = dice.between(1, 3); count > 0; --count) {
      const Type *element = palette.plainElement(2);
      SharedMemory buffer =
          addBuffer(Space::Global, Argument::Kind::Buffer, element, sliceLength(element));
      kernel->scope.add(buffer);
      if (dice.percent(20))
        addAlias(buffer);
    }
    for (unsigned count = dice.below(3); count > 0; --count)
      addReadOnlyOrNullBuffer();
    for (unsigned count = dice.below(3); count > 0; --count) {
      const Type *type = palette.plainElement(2);
      kernel->scope.add(addParameter(type, {Argument::Kind::Value, palette.bytes(type->size)}));
    }
    if (dice.percent(40)) {
      const Type *tally = dice.among({types.uint(), types.integer()});
      kernel->tallies.push_back(
          addBuffer(Space::Global, Argument::Kind::Buffer, tally, commutingAtomics).base);
    }
  }

  /// Memory that starts undefined and is never compared, so that it can hold pointers.
  void addScratchMemory() {
    Scope &scope = kernel->scope;
    bool holdsPointers = dice.percent(30);
    const Type *element =
        holdsPointers ? palette.recordWith({scope.pointerType()}) : palette.plainElement(1);
    unsigned count = holdsPointers ? 1 : std::min(sliceLength(element), 5U);
    SharedMemory memory = dice.choose<SharedMemory>({
        {holdsPointers,
         [&] { return addBuffer(Space::Global, Argument::Kind::Scratch, element, count); }},
        {1, [&] { return addBuffer(Space::Local, Argument::Kind::Local, element, count); }},
        {2,
         [&] {
           const Type *array = types.array(element, count * workload.groupSize);
           return sliced(kernel->declare(array, std::nullopt, Space::Local), count);
         }},
    });
    for (unsigned index = 0; index < count; ++index)
      kernel->prepare(assign(elementOf(scope.slice(memory), {literal(types.uint(), index), count}),
                             scope.value(element, 0)));
    scope.add(memory);
  }

  Workshop &workshop;
  Dice &dice;
  Types &types;
  Palette &palette;
  Program &program;
  Workload &workload;
  FunctionBuilder *kernel = nullptr;
  Launch launch = {kernelName};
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
    KernelBuilder(workshop).build();
    if (makeDefined(workshop.program, workshop.palette)) {
      removeUnused(workshop.program);
      return std::move(workshop.program);
    }
  }
}

} // namespace clast::random
