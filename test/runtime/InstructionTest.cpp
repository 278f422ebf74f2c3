// The size of an instruction's operand decides which bytes a library touched.
#include "runtime/rehearsal/Instruction.h"

#include <gtest/gtest.h>

namespace acctwin::runtime {
namespace {

std::tuple<uint64_t, bool, bool> decode(InstructionBytes Code) {
  MemoryOperand Operand = decodeOperand(Code).value_or(MemoryOperand{});
  return {Operand.Size, Operand.IsWhole, Operand.IsUpdated};
}

TEST(Instruction, StoresHaveTheirOwnWidths) {
  // mov [rdi], al; movss [rdi], xmm0; vmovupd [rdi], ymm0; the same of zmm0
  EXPECT_EQ(decode({0x88, 0x07}), std::tuple(1, true, false));
  EXPECT_EQ(decode({0xf3, 0x0f, 0x11, 0x07}), std::tuple(4, true, false));
  EXPECT_EQ(decode({0xc5, 0xfd, 0x11, 0x07}), std::tuple(32, true, false));
  EXPECT_EQ(decode({0x62, 0xf1, 0xfd, 0x48, 0x11, 0x07}),
            std::tuple(64, true, false));
}

TEST(Instruction, AnAdditionToMemoryReadsIt) {
  EXPECT_EQ(decode({0x01, 0x07}), std::tuple(4, true, true));
}

TEST(Instruction, AMaskedStoreIsNotWhole) {
  EXPECT_EQ(decode({0x62, 0xf1, 0xfd, 0x49, 0x11, 0x07}),
            std::tuple(64, false, false));
}

TEST(Instruction, APushOrCallReachesNoVariableBesideIt) {
  EXPECT_EQ(decode({0x55}), std::tuple(8, true, false));
  EXPECT_EQ(decode({0xe8, 0, 0, 0, 0}), std::tuple(8, true, false));
}

} // namespace
} // namespace acctwin::runtime
