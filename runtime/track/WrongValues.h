// Words the findings that come from the ledger, each with its cure.
#pragma once

#include "runtime/site/Spelling.h"
#include "runtime/track/Tracker.h"

namespace acctwin::runtime {

/// The reading of a value.
struct ValueUse {
  enum class By : uint8_t { Host, Region, DeviceLibrary };

  By Reader;
  Place Where;
  std::string_view Source; ///< The text of the statement.
  /// It only passes bytes on, as to a file. Garbage may be moved about.
  bool OnlyMoves = false;
  Place Directive = Where; ///< Of the region that holds the statement.
};

/// The finding for the first value among \p Wrong that \p Use reads in \p Part.
/// Padding and pointers are no values. Gives the record too.
std::optional<std::pair<Finding, const Record *>>
findWrongUse(std::span<const Record> Wrong, Range Part, const ValueUse &Use);

/// The warning for copying back \p Records, if some were never set.
std::optional<Finding> copyOfUnset(const Mapping &Mapped,
                                   std::span<const Record> Records);

/// Adds the notes for a read of values that the host changed and never sent.
/// \p Section is what to send, if not all of the mapping.
void adviseOnSending(const Mapping &Mapped, std::string_view Section,
                     Finding &Found);

std::vector<Note> endedHostNotes(const Mapping &Mapped, const HostEnd &Ended);
/// \p Action is "sent from" or "copied back to".
Finding transferWithEndedHost(const Mapping &Mapped, const HostEnd &Ended,
                              std::string_view Action);

Finding useOfRetired(const RetiredBlock &Gone, const Place &Where);
Finding hostUseOfDeviceAddress(const Block &Storage, Address At,
                               const Place &Where);

} // namespace acctwin::runtime
