#include "compiler/import/spirv/state.h"

using namespace llvm;

namespace clast::reader {
namespace {

using Columns = SmallVector<Value *, 4>;

unsigned lanesOf(const Value *vector) {
  const auto *type = dyn_cast<FixedVectorType>(vector->getType());
  require(type && type->isFPOrFPVectorTy(), "a vector of floats is expected");
  return type->getNumElements();
}

/// A vector is a matrix of one column.
Columns columnsOf(State &state, Id id) {
  Value *value = state.value(id);
  if (state.index.definition(state.index.definition(id).type).opcode != spv::OpTypeMatrix) {
    lanesOf(value);
    return {value};
  }
  Columns columns;
  for (unsigned index = 0; index < value->getType()->getArrayNumElements(); ++index)
    columns.push_back(state.builder.CreateExtractValue(value, index));
  return columns;
}

Columns transpose(IRBuilderBase &builder, const Columns &columns) {
  Type *type = FixedVectorType::get(columns[0]->getType()->getScalarType(), columns.size());
  Columns rows(lanesOf(columns[0]), PoisonValue::get(type));
  for (auto [x, column] : enumerate(columns))
    for (auto [y, row] : enumerate(rows))
      row = builder.CreateInsertElement(row, builder.CreateExtractElement(column, y), x);
  return rows;
}

Value *scale(IRBuilderBase &builder, Value *vector, Value *factor) {
  require(factor->getType() == vector->getType()->getScalarType(), "the operands do not match");
  return builder.CreateFMul(vector, builder.CreateVectorSplat(lanesOf(vector), factor));
}

Columns multiply(IRBuilderBase &builder, const Columns &left, const Columns &right) {
  require(left.size() == lanesOf(right[0]), "the operands do not match");
  Columns product;
  for (Value *weights : right) {
    Value *sum = nullptr;
    for (auto [index, column] : enumerate(left)) {
      Value *term = scale(builder, column, builder.CreateExtractElement(weights, index));
      sum = sum ? builder.CreateFAdd(sum, term) : term;
    }
    product.push_back(sum);
  }
  return product;
}

Columns calculate(State &state, const Op &op) {
  IRBuilderBase &builder = state.builder;
  Columns left = columnsOf(state, op[0]);
  if (op.opcode == spv::OpTranspose)
    return transpose(builder, left);
  if (op.opcode == spv::OpMatrixTimesScalar) {
    for (Value *&column : left)
      column = scale(builder, column, state.value(op[1]));
    return left;
  }
  const Columns right = columnsOf(state, op[1]);
  if (op.opcode == spv::OpVectorTimesMatrix)
    return multiply(builder, transpose(builder, right), left);
  return multiply(builder, left,
                  op.opcode == spv::OpOuterProduct ? transpose(builder, right) : right);
}

} // namespace

Value *readLinearAlgebra(State &state, const Op &op) {
  if ((op.opcode != spv::OpTranspose &&
       (op.opcode < spv::OpMatrixTimesScalar || op.opcode > spv::OpOuterProduct)) ||
      state.type(op.type)->isTargetExtTy())
    return nullptr;
  const Columns columns = calculate(state, op);
  if (columns.size() == 1)
    return columns[0];
  Value *matrix = PoisonValue::get(ArrayType::get(columns[0]->getType(), columns.size()));
  for (auto [index, column] : enumerate(columns))
    matrix = state.builder.CreateInsertValue(matrix, column, index);
  return matrix;
}

} // namespace clast::reader
