// The threads that run gangs and twins, and share the work of comparing.
#pragma once

#include "runtime/base/RuntimeScope.h"
#include "runtime/device/Context.h"

#include <chrono>

namespace acctwin::runtime {

inline constexpr int MostThreads = 32;

/// Lives while a thread of a team does our work.
struct TeamMember {
  TeamMember();
  RuntimeScope Inside;
};

/// Has libomp read its settings and set its fork handlers. It starts no thread.
void startOpenMp();

/// The most threads that run gangs for this one.
int threadCount();

/// While kernels run beside their twins, each side's memory stays in the cache
/// of its own thread, and to touch it from the other costs many times as much.
/// Says whether that holds now, for work on \p Bytes.
bool areSidesApart(uint64_t Bytes);
/// Time that a kernel spent beside its twin or, if negative, on all threads.
void addTimeApart(std::chrono::steady_clock::duration More);
/// Runs each on the thread of that side.
void runApart(const std::function<void()> &ForTwin,
              const std::function<void()> &ForKernel);
/// Runs \p Work on the thread of \p Owner if the sides are apart, or else here,
/// where it may share itself out.
void runOnSide(Side Owner, uint64_t Bytes, const std::function<void()> &Work);

/// A ShareRunner on the threads that run gangs.
void runShares(size_t Count, const std::function<void(size_t)> &Work);

} // namespace acctwin::runtime
