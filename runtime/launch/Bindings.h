// Decides what each variable of a region stands for (OpenACC 3.3, 2.6.2).
#pragma once

#include "runtime/launch/Launch.h"
#include "runtime/launch/Migration.h"
#include "runtime/launch/Patchwork.h"

namespace acctwin::runtime {

struct BoundUses {
  std::vector<Binding> Bindings;
  /// Whether data was mapped that no clause names.
  bool MadeCopies = false;
  /// To be scattered after the launch.
  std::vector<Patchwork> Patchworks;
};

/// Enters the region's data clauses in \p Scope, then the copies that its uses
/// imply. The caller holds the device's lock.
BoundUses bindOnDevice(const abi::Site &Site, const Invocation &Call,
                       DataScope &Scope, Migration &Shared);

/// For a region that runs on the host's own memory.
std::vector<Binding> bindOnHost(const Invocation &Call);

} // namespace acctwin::runtime
