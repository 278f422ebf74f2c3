// Joins the GPU code of a program's object files.
#pragma once
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/JSON.h"

namespace acctwin::link {
using namespace llvm;

struct Program {
  /// Still for the host's processor. Only its kernels are external.
  std::unique_ptr<Module> Code;
  /// As in abi::GpuProgram.
  std::string Manifest;
};

/// Reads the code in the linked file \p Output, and the routines that it needs
/// from \p SharedLibraries. With no code in \p Output, Program::Code is null.
Expected<Program> readProgram(LLVMContext &Context, StringRef Output,
                              ArrayRef<std::string> SharedLibraries);

/// The place of the region that \p Code is a kernel of, or nothing.
std::optional<std::string> placeOfKernel(const Function &Code);

/// Those of bitcode::KernelAttribute.
json::Object keysOf(const Function &Kernel);

/// \p Root and the functions that it may call, each once.
SetVector<Function *> reachableFrom(Function &Root);

/// Removes all that no kernel needs, and makes the rest internal.
void keepOnlyKernels(Module &Code);

} // namespace acctwin::link
