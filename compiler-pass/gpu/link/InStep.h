// Moves a GPU's optimised code to x86-64, to run with its lanes in step.
//
// Plain fibers run each lane alone, through code that was made for the host.
// This code has been through the GPU's own optimiser and control-flow passes.
// runtime/gpu/library/InStep.cpp runs it.
#pragma once
#include "compiler-pass/gpu/link/Target.h"

namespace llvm {
class TargetMachine;
} // namespace llvm

namespace acctwin::link {

/// The passes that the back end of \p For would run first, as text for
/// PassBuilder. They decide the order in which lanes go through the code.
StringRef controlFlowPasses(const GpuTarget &For);

/// Call it after those. \p Code then needs in-step.bc.
void moveToHost(Module &Code, const GpuTarget &For, const TargetMachine &Host);

} // namespace acctwin::link
