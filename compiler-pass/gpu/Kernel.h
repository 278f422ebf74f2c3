// Makes the function that a launch starts, around a region's lowered code.
#pragma once
#include "compiler-pass/gpu/GpuLoops.h"

namespace acctwin::pass {

/// Adds to \p Made a function with bitcode::KernelAttribute, and those that it
/// needs. Its keys are \p Keys and all that \p Takes and \p Lowered say.
void makeKernel(Function &Body, const Signature &Takes,
                const LoweredKernel &Lowered, json::Object Keys,
                std::vector<Function *> &Made);

} // namespace acctwin::pass
