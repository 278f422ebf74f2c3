// Follows what happens to mapped data, to know which side has the newer values.
#pragma once

#include "runtime/base/ByteSet.h"
#include "runtime/data/Mapping.h"
#include "runtime/track/PageWatch.h"

namespace acctwin::runtime {

class Environment;

/// Of one block. Its environment's lock guards it, and runs are offsets.
struct History {
  Place LastMove;
  Place LastWriter;
  /// Set while the device may have values that the host lacks.
  PageWatch Ahead;
  /// What the host has stored to meanwhile, perhaps with no change of value.
  ByteSet HostStores;

  /// Sent by a host that lacked what LostWriter wrote in the mapping at LostAt.
  Runs Outdated;
  Place LostWriter;
  Place LostAt;
};

// Callers hold the device's lock, and ranges are host addresses. These do
// nothing unless the process finds causes.

/// Each comes before the action.
void noteSend(Environment &Device, const Mapping &Mapped, Range Part);
void noteFetch(Environment &Device, const Mapping &Mapped, Range Part);
void noteUnmap(Environment &Device, const Mapping &Mapped);

/// Comes before a launch uses \p Storage.
void noteUse(Block &Storage);
/// Says that \p Region may have written \p Storage.
void noteResults(Environment &Device, Block &Storage, const Place &Region);

/// Checks an access by host code to data that is mapped.
void checkMapped(const Mapping &Mapped, Range Part, bool Writes,
                 const abi::Statement &Access);

/// Adds notes on where the data was mapped and last moved.
void addHistory(const Mapping &Mapped, Finding &Found);

} // namespace acctwin::runtime
