#pragma once

#include <llvm/BinaryFormat/Dwarf.h>

#include <string_view>

/// DWARF's enumerations, each in the order in which SPIR-V's debug information numbers them.
namespace clast::ir {

constexpr std::string_view openclDebugSet = "OpenCL.DebugInfo.100";
constexpr std::string_view nonSemanticDebugSet = "NonSemantic.Shader.DebugInfo.100";

constexpr unsigned debugEncodings[] = {0,
                                       llvm::dwarf::DW_ATE_address,
                                       llvm::dwarf::DW_ATE_boolean,
                                       llvm::dwarf::DW_ATE_float,
                                       llvm::dwarf::DW_ATE_signed,
                                       llvm::dwarf::DW_ATE_signed_char,
                                       llvm::dwarf::DW_ATE_unsigned,
                                       llvm::dwarf::DW_ATE_unsigned_char};

constexpr unsigned debugRecordTags[] = {llvm::dwarf::DW_TAG_class_type,
                                        llvm::dwarf::DW_TAG_structure_type,
                                        llvm::dwarf::DW_TAG_union_type};

constexpr unsigned debugQualifiers[] = {
    llvm::dwarf::DW_TAG_const_type, llvm::dwarf::DW_TAG_volatile_type,
    llvm::dwarf::DW_TAG_restrict_type, llvm::dwarf::DW_TAG_atomic_type};

constexpr unsigned debugOperations[] = {
    llvm::dwarf::DW_OP_deref,        llvm::dwarf::DW_OP_plus,        llvm::dwarf::DW_OP_minus,
    llvm::dwarf::DW_OP_plus_uconst,  llvm::dwarf::DW_OP_bit_piece,   llvm::dwarf::DW_OP_swap,
    llvm::dwarf::DW_OP_xderef,       llvm::dwarf::DW_OP_stack_value, llvm::dwarf::DW_OP_constu,
    llvm::dwarf::DW_OP_LLVM_fragment};

} // namespace clast::ir
