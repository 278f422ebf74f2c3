// Tells how an x86-64 instruction uses its operand in memory.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

namespace acctwin::runtime {

using InstructionBytes = std::array<uint8_t, 15>;
inline constexpr uint64_t WidestOperand = 64;

struct MemoryOperand {
  uint64_t Size;
  /// False if a mask or a vector of indices chooses among the bytes.
  bool IsWhole;
  /// If the instruction writes the operand: whether it reads it first.
  bool IsUpdated;
};

/// Empty for what LLVM's disassembler, which the first call loads, does not
/// know. Thread-safe.
std::optional<MemoryOperand> decodeOperand(InstructionBytes Code);

} // namespace acctwin::runtime
