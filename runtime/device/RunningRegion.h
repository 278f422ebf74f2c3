// What a device knows of the launch that it runs.
#pragma once

#include "runtime/site/Directive.h"

#include <vector>

namespace acctwin::runtime {

struct Context;

/// One argument of a kernel, for a device that must send it.
struct KernelArgument {
  enum class Memory : uint8_t { Device, Snapshots, Other };

  Address Value = 0;
  bool Indirect = false; ///< The argument points to Value.
  Memory PointsInto = Memory::Other;
};

class RunningRegion {
public:
  Place place() const { return What.place(); }

  virtual std::vector<KernelArgument> arguments() const = 0;
  /// The host memory that holds the values that were taken at the directive.
  virtual Range snapshots() const = 0;
  /// The kernel's address for the global variable at \p Host. Thread-safe.
  virtual Address findGlobal(const Directive &Variable, Range Host) = 0;

  /// Called by the handler of \p Signal. \p Accessed is empty if the signal was
  /// sent. Returns only if the fault is not the region's to explain.
  virtual void explainFault(const Context &Thread, int Signal,
                            std::optional<Address> Accessed) const = 0;

  const abi::Site &Site;
  const Directive &What;
  const uint64_t Number; ///< Among the region's launches, from 1.

protected:
  RunningRegion(const abi::Site &Site, const Directive &What, uint64_t Number)
      : Site(Site), What(What), Number(Number) {}
  ~RunningRegion() = default;
};

} // namespace acctwin::runtime
