// What a thread is running, while it runs a kernel or a twin.
#pragma once

#include "runtime/device/Device.h"

#include <span>

namespace acctwin::runtime {

class Partials;

/// Runs a region's code in place of its kernel, and outlives a crash in it.
class StandIn {
public:
  /// Does not return if other threads share the work, as one will do it again.
  virtual void giveUpIfShared() = 0;
  /// Neither returns.
  virtual void crash(int Signal) = 0;
  virtual void overflowStack() = 0;

  /// The last few pointers that it loaded and poisoned; 0 in unused places.
  virtual std::span<const Address> poisonedLoads() const = 0;
  /// The field that holds \p Pointer, such as "f.values", if one does.
  virtual std::string nameOfPointer(Address Pointer) const = 0;

protected:
  ~StandIn() = default;
};

enum class Side : uint8_t {
  Device,
  Host, ///< The kernel, on the host's own memory.
  Twin,
};

/// Lives on the stack, and is the thread's current context while it does.
struct Context {
  Context(const KernelCall &Call, Side Running,
          void *Frame = __builtin_frame_address(0));
  ~Context() { Current = Outer; }
  Context(const Context &) = delete;
  Context &operator=(const Context &) = delete;

  /// Null outside compute regions.
  [[gnu::tls_model("initial-exec")]]
  static inline thread_local constinit Context *Current = nullptr;

  /// Whether \p Pointer is in a frame that the kernel or twin made.
  bool isOnStack(Address Pointer) const;
  /// Whether a fault at \p Pointer means that the thread's stack is full.
  bool isNearStack(Address Pointer) const;

  const KernelCall &Call;
  Side Running;
  Context *Outer;
  Address StackTop;
  std::array<uint64_t, 3> Index{};
  Partials *Pending = nullptr; ///< Null if results may be folded at once.
  StandIn *ActiveTwin = nullptr;

  /// The last copies that __acctwin_global gave.
  struct KnownGlobal {
    Address Host;
    Address Copy;
  };
  static constexpr unsigned GlobalsShift = 58; ///< Turns a hash into an index.
  std::array<KnownGlobal, 1 << (64 - GlobalsShift)> Globals{};
};

/// Ends the run with status 2 if this thread is inside a compute region, where
/// \p What (a directive or a routine) may not be used.
void requireOutsideRegion(std::string_view What);

} // namespace acctwin::runtime
