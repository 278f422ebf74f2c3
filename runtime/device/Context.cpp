// Enters a kernel or twin on this thread.
#include "runtime/device/Context.h"
#include "lib/session/Session.h"
#include "runtime/base/RuntimeScope.h"
#include "runtime/device/RunningRegion.h"
#include "runtime/device/Signals.h"

#include <fmt/core.h>
#include <pthread.h>

// Null unless the program has AddressSanitizer.
// NOLINTBEGIN(readability-identifier-naming)
#pragma GCC visibility push(default)
extern "C" [[gnu::weak]] void *__asan_get_current_fake_stack();
extern "C" [[gnu::weak]] void *__asan_addr_is_in_fake_stack(void *, void *,
                                                            void **, void **);
#pragma GCC visibility pop
// NOLINTEND(readability-identifier-naming)

namespace acctwin::runtime {

Context::Context(const KernelCall &Call, Side Running, void *Frame)
    : Call(Call), Running(Running), Outer(Current), StackTop(addressOf(Frame)) {
  catchFaultsOnThisThread();
  Current = this;
}

bool Context::isOnStack(Address Pointer) const {
  Range Frames{addressOf(__builtin_frame_address(0)), StackTop};
  if (Frames.contains(Pointer))
    return true;
  // AddressSanitizer moves variables off the stack, and knows their frames.
  return __asan_get_current_fake_stack &&
         Frames.contains(addressOf(__asan_addr_is_in_fake_stack(
             __asan_get_current_fake_stack(), pointerTo(Pointer), nullptr,
             nullptr)));
}

bool Context::isNearStack(Address Pointer) const {
  pthread_attr_t Attributes;
  if (pthread_getattr_np(pthread_self(), &Attributes))
    return false;
  void *Lowest = nullptr;
  size_t Size = 0;
  pthread_attr_getstack(&Attributes, &Lowest, &Size);
  pthread_attr_destroy(&Attributes);
  constexpr uint64_t LargestFrame = 16 << 20;
  return Range{addressOf(Lowest) - LargestFrame, StackTop}.contains(Pointer);
}

void requireOutsideRegion(std::string_view What) {
  if (!Context::Current || RuntimeScope::isInterrupted())
    return;
  Place Region = Context::Current->Call.Owner->place();
  failTool(fmt::format("{} was reached inside the compute region at {}:{}; "
                       "only host code may use it",
                       What, Region.File, Region.Line));
}

} // namespace acctwin::runtime
