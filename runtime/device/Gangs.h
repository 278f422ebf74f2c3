// Runs a kernel's gangs on the host's cores.
#pragma once

#include "runtime/device/Context.h"

namespace acctwin::runtime {

/// Has libomp read its settings and set its fork handlers. It starts no thread.
void startOpenMp();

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

/// The most threads that run gangs for this one.
int threadCount();

/// While kernels run beside their twins, each side's memory stays in the cache
/// of its own thread, and to touch it from the other costs many times as much.
/// Says whether that holds now, for work on \p Bytes.
bool areSidesApart(uint64_t Bytes);
/// Runs each on the thread of that side.
void runApart(const std::function<void()> &ForTwin,
              const std::function<void()> &ForKernel);
/// Runs \p Work on the thread of \p Owner if the sides are apart, or else here,
/// where it may share itself out.
void runOnSide(Side Owner, uint64_t Bytes, const std::function<void()> &Work);

/// A ShareRunner on the threads that run gangs.
void runShares(size_t Count, const std::function<void(size_t)> &Work);

} // namespace acctwin::runtime
