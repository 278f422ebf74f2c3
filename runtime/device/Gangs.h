// Runs a kernel's gangs on the host's cores.
#pragma once

#include "runtime/device/Context.h"

namespace acctwin::runtime {

/// Calls the kernel once for each of Call.Gangs, then folds their reductions in
/// gang order.
///
/// The upper half of the gangs finishes before the lower half starts. That is
/// never the serial order, so a dependence between iterations shows on every
/// run, with any number of cores.
void runGangs(const KernelCall &Call, Side Running);

/// Calls \p Work with a thread's number, for each run of \p Gangs that one of
/// \p Threads threads would take in runGangs(). The halves come in the opposite
/// order, so gangs that never overlap there run in serial order here.
void runGangsRising(uint64_t Gangs, int Threads,
                    const std::function<void(int, Range)> &Work);

} // namespace acctwin::runtime
