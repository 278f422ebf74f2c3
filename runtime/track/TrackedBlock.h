// Finds out who has written a block and its host copies, and tells the ledger.
//
// Most writes are not reported one by one. They are found from values, and only
// when something depends on them: a launch, a transfer, or a read by host code.
#pragma once

#include "runtime/base/ByteSet.h"
#include "runtime/data/Mapping.h"
#include "runtime/ledger/Ledger.h"
#include "runtime/track/EarlierCopy.h"
#include "runtime/track/HostSearch.h"
#include "runtime/track/ReferenceCopy.h"
#include "runtime/track/StandingLoan.h"
#include "runtime/track/Strays.h"

#include <utility>

namespace acctwin::runtime {

class Tracker;

/// The end of host memory that was still mapped.
struct HostEnd {
  Place Where; ///< Empty if only a later allocation there was seen.
  bool IsStack = false;
  bool IsReallocated = false;
};

/// The host's side of one mapping.
struct HostCopy {
  explicit HostCopy(const Mapping &Mapped);

  Address Base; ///< Shifted, so that the block's offsets apply.
  Range Part;
  Place MappedAt;
  Place LastMove;
  Range memory() const { return Part.shifted(Base); }
  /// Takes \p Offsets out of Stores.
  void forgetStores(Range Offsets);

  /// It was created, and nothing has been moved since.
  bool IsWorkArray = false;

  HostSearch Search;
  /// What host code has stored to, perhaps with no change of value, since the
  /// ledger was last told.
  ByteSet Stores;
  /// Set while the device may have values that the host lacks.
  PageWatch MayBeBehind;
  uint64_t Accesses = 0; ///< That it has been told of.
  MarkRef BehindMark;    ///< Made when it is first needed.
  /// Whether the ledger has all that the device wrote, so that a search of the
  /// whole need not be repeated.
  bool IsSettled = false;

  /// It has all been copied back for the last time, and needs no snapshot.
  bool IsHome = false;

  PageWatch Lifetime;
  std::optional<HostEnd> Ended;
  /// Set while the mapping serves a new variable at an ended one's address.
  std::optional<HostEnd> Outlived;
};

/// Ranges are offsets in the block. The environment's lock guards it.
class TrackedBlock final : public BlockNotes {
public:
  TrackedBlock(Block &Storage, Tracker &Owner, std::optional<uint16_t> Fill);
  ~TrackedBlock() override;
  Address likelyValues() const override { return Reference.begin(); }
  Range whole() const { return {0, Storage.size()}; }

  HostCopy &addHostCopy(const Mapping &Mapped);
  void removeHostCopy(HostCopy &Removed);
  HostCopy &hostCopyOf(const Mapping &Mapped);
  /// The offsets that have one.
  Runs hostedBytes() const;

  /// Ends the standing loan, if there is one. All but a launch that passes its
  /// screening call this if they change the reference copy.
  void recall() {
    Earlier.forget();
    if (Standing)
      std::exchange(Standing, nullptr)->end();
  }
  /// Whether the ledger has no record in the block.
  bool isClear();
  /// What that loan has left unset in \p Sifted.
  Runs stillLent(const Runs &Sifted) const;

  /// Enters the stores that host code reported. Reads no host memory.
  void enterStores(HostCopy &Host, Range Part);
  /// Enters those, and every change of the host's values.
  void enterHostWrites(Range Part);
  /// Enters what was written on the device with no twin.
  void follow(Range Part);
  /// Whether that may be anything.
  bool mayHaveUnseenWrites() const;
  /// Enters all that either side has written, as a launch needs.
  void catchUp();
  /// What the device has written and \p Host lacks, by the values that are
  /// known of each. It calls forgetResults() first.
  Runs findResults(HostCopy &Host, Range Part);
  /// Ends the records of what an earlier such search found.
  static void forgetResults(const HostCopy &Host, Range Part);
  const MarkRef &behindMark(HostCopy &Host);
  /// Enters that.
  void enterResults(HostCopy &Host, Range Part);
  /// All of these, for what may be read at \p Part of \p Host.
  void settle(HostCopy &Host, Range Part);
  /// What is wrong in \p Part on the device.
  std::vector<Record> deviceRecords(Range Part);

  /// Says that \p Writer may have written the block.
  void noteResults(const Place &Writer);
  /// The same for a writer with no twin, whose stores of the values that were
  /// there already cannot be seen.
  void noteUnseenResults(const Place &Writer);
  /// Says that the host and the device now hold the same \p Part.
  void noteMoved(HostCopy &Host, Range Part);
  /// Says that nothing has given the device's \p Bytes a value.
  void markUnset(const Runs &Bytes);
  /// Says that the host has stored to \p Bytes.
  void markUnsent(const Runs &Bytes);
  /// \p Part, and the rest of any number that it may be only a byte or two of.
  /// Values are compared whole.
  Range widened(Range Part) const {
    return Part.size() >= 4
               ? Part
               : whole().intersect({Part.Begin & ~7, (Part.End + 7) & ~7});
  }
  /// The offsets in \p Part whose state on the device passes \p Test.
  Runs bytesThat(bool (*Test)(State), Range Part) const;
  Runs differences(Address Left, Address Right, const Runs &Within) const;

  Block &Storage;
  Tracker &Owner;
  ReferenceCopy Reference;
  EarlierCopy Earlier;
  Place LastWriter;
  /// Since the last whole transfer.
  bool HadUnseenResults = false;
  /// A library has had the block since it was last followed.
  bool WasGivenToLibrary = false;
  /// Set once the program has its device address.
  PageWatch Exposure;
  bool IsMeantForLibrary = false; ///< The program asked for that address.
  bool IsOnLoan = false;          ///< See Loan.h.
  std::shared_ptr<StandingLoan> Standing;
  std::optional<PartlyCompared> Partly;
  bool IsWatchedForStrays = false;

private:
  void forEachHostCopy(Range Part, auto Visit);
  MarkRef makeMark(Origin::Kind What, const HostCopy *Host, Address Base) const;
  const MarkRef &deviceMark(Origin::Kind What, MarkRef &Known);

  std::map<uint64_t, HostCopy> HostsByEnd;
  uint64_t ClearAt = 0; ///< The ledger's version.
  MarkRef UnsentMark;
  MarkRef UnsetMark;
  uint64_t FollowedLaunches; ///< The tracker's count of unseen ones.
};

// For these, \p Storage must be tracked.

/// With any loan left standing, so that the reference copy and the ledger may
/// both be unlike the device where it is unset.
inline TrackedBlock &asItStands(const Block &Storage) {
  return static_cast<TrackedBlock &>(*Storage.Notes);
}
inline TrackedBlock &trackedOf(const Block &Storage) {
  asItStands(Storage).recall();
  return asItStands(Storage);
}
inline const ReferenceCopy &referenceOf(const Block &Storage) {
  return asItStands(Storage).Reference;
}

} // namespace acctwin::runtime
