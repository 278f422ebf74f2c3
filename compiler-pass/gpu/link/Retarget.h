// Moves code that was made for the host's processor to a target.
#pragma once
#include "compiler-pass/gpu/link/Target.h"

namespace llvm {
class TargetMachine;
} // namespace llvm

namespace acctwin::link {

/// Gives \p Code the target's layout and address spaces, and makes its kernels
/// ones that libomptarget can launch.
void retarget(Module &Code, const GpuTarget &For, const TargetMachine &Machine);

/// Makes every function fit to be inlined in any other, once all are linked.
void unifyAttributes(Module &Code, const GpuTarget &For,
                     const TargetMachine &Machine);

} // namespace acctwin::link
