// Reads the operand from the instruction's text in Intel's syntax, which names
// its size. LLVM's C interface gives nothing else.
#include "runtime/rehearsal/Instruction.h"

#include <algorithm>
#include <dlfcn.h>
#include <llvm-c/Disassembler.h>
#include <mutex>
#include <string>

namespace acctwin::runtime {
namespace {

class Disassembler {
public:
  Disassembler() {
    if (!Library)
      return;
    for (const char *Part : {"TargetInfo", "TargetMC", "Disassembler"})
      find<void()>(std::string("LLVMInitializeX86") + Part)();
    Context = find<decltype(LLVMCreateDisasm)>("LLVMCreateDisasm")(
        "x86_64-linux-gnu", nullptr, 0, nullptr, nullptr);
    find<decltype(LLVMSetDisasmOptions)>("LLVMSetDisasmOptions")(
        Context, LLVMDisassembler_Option_AsmPrinterVariant);
  }

  std::string textOf(InstructionBytes Code) {
    std::array<char, 256> Text{};
    std::scoped_lock Lock(Mutex);
    if (Library)
      find<decltype(LLVMDisasmInstruction)>("LLVMDisasmInstruction")(
          Context, Code.data(), Code.size(), 0, Text.data(), Text.size());
    return Text.data();
  }

private:
  template <class Function> Function *find(const std::string &Name) const {
    return reinterpret_cast<Function *>(dlsym(Library, Name.c_str()));
  }

  void *Library = dlopen(ACCTWIN_LIBLLVM, RTLD_LAZY | RTLD_LOCAL);
  LLVMDisasmContextRef Context = nullptr;
  std::mutex Mutex;
};

} // namespace

std::optional<MemoryOperand> decodeOperand(InstructionBytes Code) {
  static auto &Llvm = *new Disassembler;
  std::string Text = Llvm.textOf(Code);
  auto HasAny = [&](std::initializer_list<const char *> Words) {
    return std::ranges::any_of(Words, [&](const char *Word) {
      return Text.find(Word) != std::string::npos;
    });
  };
  // Each name that ends another comes after it.
  static constexpr std::pair<const char *, uint64_t> Sizes[] = {
      {"zmmword ptr", 64},
      {"ymmword ptr", 32},
      {"xmmword ptr", 16},
      {"tbyte ptr", 10},
      {"qword ptr", 8},
      {"dword ptr", 4},
      {"word ptr", 2},
      {"byte ptr", 1},
      // These use the stack, and name no operand there.
      {"push", 8},
      {"pop", 8},
      {"call", 8},
      {"ret", 8},
      {"leave", 8}};
  for (auto [Name, Size] : Sizes)
    if (HasAny({Name}))
      return MemoryOperand{
          Size, !HasAny({"{k", "maskmov", "gather"}),
          !HasAny({"mov", "extr", "st", "set", "cvt", "compress", "scatter",
                   "pop", "push", "call"})};
  return std::nullopt;
}

} // namespace acctwin::runtime
