// One execution of a compute region.
#pragma once

#include "runtime/data/Environment.h"
#include "runtime/device/Context.h"
#include "runtime/device/RunningRegion.h"
#include "runtime/launch/Globals.h"

#include <functional>

namespace acctwin::runtime {

/// What one `use` clause stands for in a launch.
struct Binding {
  const Clause *Use = nullptr;
  /// Of the variable or, for a pointer, its value, as the kernel sees it.
  Address Value = 0;
  /// The argument points to Value, and is not Value itself.
  bool Indirect = false;
  BlockRef Storage; ///< Null unless Value is a device address.
  Range Reach;      ///< The memory that the region may touch through it.
  Range Snapshot;   ///< Host memory that is to be copied, and Value with it.
};

/// The array of arguments for a kernel or twin.
class Arguments {
public:
  explicit Arguments(size_t Count) : Slots(2 * Count) {}
  void set(size_t Index, const Binding &Bound, Address Value) {
    void *&Held = Slots[Slots.size() / 2 + Index];
    Held = pointerTo(Value);
    Slots[Index] = Bound.Indirect ? &Held : Held;
  }
  void *const *data() const { return Slots.data(); }

private:
  std::vector<void *> Slots;
};

/// Holds all that the kernel needs, so that it may run later on a queue.
class Launch final : public RunningRegion {
public:
  /// \p Device is null for a region that runs on the host's own memory. Takes
  /// the snapshots that \p Bound asks for.
  Launch(const abi::Site &Site, const Invocation &Call, Environment *Device,
         std::vector<Binding> Bound, uint64_t Number);

  /// The launch that \p Thread is running.
  static Launch &of(const Context &Thread) {
    return static_cast<Launch &>(*Thread.Call.Owner);
  }

  std::vector<KernelArgument> arguments() const override;
  Address findGlobal(const Directive &Variable, Range Host) override {
    return UsedGlobals.find(*Device, Variable, Host).Value;
  }
  void explainFault(const Context &Thread, int Signal,
                    std::optional<Address> Accessed) const override;

  /// How many gangs run the region's own code.
  uint64_t gangCount() const { return Kernel.Gangs.size(); }
  /// How many may share a loop.
  uint64_t mostGangs() const {
    return Kernel.Gangs.size() * Kernel.Forks.size();
  }
  bool mayWrite(const BlockRef &Storage) const;
  /// Runs the kernel, and waits for it. A write outside a section is fatal.
  void runKernel(const std::function<void()> *Meanwhile = nullptr);
  /// Ends the run if the kernel has written just outside a block.
  void checkOverruns() const;
  /// Ends the run, for an access outside \p Storage.
  [[noreturn]] void failOverrun(const Block &Storage) const;

  Range snapshots() const override {
    return {addressOf(Snapshots.data()),
            addressOf(Snapshots.data()) + Snapshots.size()};
  }
  bool holdsSnapshot(Address Pointer) const {
    return Pointer - addressOf(Snapshots.data()) < Snapshots.size();
  }
  /// The host address and name of each variable that was given as poison.
  std::vector<std::pair<Address, std::string_view>> poisonedPointers() const;

  Environment *const Device;

  std::vector<Binding> Bindings;
  Globals UsedGlobals;
  /// Has one gang run the kernel, whatever gangCount() says.
  bool KeepsOrder = false;
  /// Reports what is known of the launch's faults, when the run is about to
  /// end.
  std::function<void()> BeforeFatal = [] {};

private:
  void takeSnapshots();
  void chooseGangs(const Invocation &Call);
  bool areUsesDistinct() const;

  std::vector<std::byte> Snapshots;
  KernelCall Kernel;
};

} // namespace acctwin::runtime
