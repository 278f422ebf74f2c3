// The threads that the runtime starts, which must not show in how the program
// behaves.
#pragma once

#include <cstddef>

namespace acctwin::runtime {

inline constexpr size_t ThreadStackSize = size_t(64) << 20;

/// Runs \p Body on a new, detached thread that takes none of the program's
/// signals. If there can be none, ends the run with status 2, saying that it
/// was for \p Purpose.
void startOwnThread(void (*Body)(void *), void *Argument, const char *Purpose);

/// Says that this thread only waits for our work. Once the main thread has left
/// through pthread_exit(), the process ends when just such threads remain.
void markThreadAsOwn();

/// Ends the run with status 2 unless \p Count more threads, with stacks of
/// \p StackSize, could start now. libomp would abort.
void requireRoomForThreads(int Count, size_t StackSize);

/// Has \p Start make \p Count threads that never run the program's handlers. A
/// handler on one of ours could wait for the thread that waits for it.
void withoutProgramSignals(void (*Start)(int), int Count);

} // namespace acctwin::runtime
