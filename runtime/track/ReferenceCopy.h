// The copy of a block that host twins run on.
#pragma once

#include "runtime/base/Runs.h"
#include "runtime/data/Block.h"
#include "runtime/track/Snapshots.h"

#include <utility>

namespace acctwin::runtime {

/// Whether the process keeps reference copies: one of its units was built to
/// compare, and the options do not disable that.
bool keepsReferences();
void startKeepingReferences();

/// Between launches it holds the device's values, pointers included. Ranges are
/// offsets in the block. The environment's lock guards it.
class ReferenceCopy {
public:
  /// Starts as a copy of \p Of, which must outlive it. If that is known to hold
  /// only \p Fill, nothing is copied or filled until it is needed.
  explicit ReferenceCopy(Block &Of, std::optional<uint16_t> Fill = {});
  ~ReferenceCopy();
  ReferenceCopy(const ReferenceCopy &) = delete;
  ReferenceCopy &operator=(const ReferenceCopy &) = delete;

  /// The device address that \p Pointer stands for, if it points into or just
  /// past a reference; else 0. Thread-safe.
  static Address deviceAddressOf(Address Pointer);

  Address begin() const {
    if (Blank)
      fill();
    return Values;
  }
  Address fromDevice(Address Pointer) const {
    return begin() + (Pointer - Storage.begin());
  }
  /// The pattern that it stands for, until its values are first asked for.
  std::optional<uint16_t> blank() const { return Blank; }
  /// As begin(), for a caller that sets all of \p Part.
  Address overwrite(Range Part);
  /// Whether a twin wrote just before or after it.
  bool isOverrun() const;

  /// Room for the host's values when they were last looked at, aligned as
  /// \p Host is. Only the first call makes any.
  void makeSnapshot(Address Host);
  /// Each gives its address, the second for a caller that changes it.
  Address snapshot() const { return Snapshot.begin(); }
  Address changeSnapshot();
  /// Has \p Search bring its part of the snapshot up to date.
  void renewSnapshot(HostSearch &Search);
  /// Most work arrays are zero on the host, and then it need not be read.
  bool isSnapshotZero() const { return Snapshot.IsZero == true; }
  /// Has the room \p Other, of its own size, and gives back what it had.
  SnapshotMemory exchangeSnapshot(SnapshotMemory Other) {
    return std::exchange(Snapshot, std::move(Other));
  }

  /// For a block whose life is ending. Each keeps its values as they are.
  std::shared_ptr<const std::byte> shareValues() const {
    begin();
    return Memory;
  }
  std::shared_ptr<const std::byte> shareSnapshot() const {
    return Snapshot.Values;
  }

  /// Takes what was written on the device with no twin, and says what that is.
  Runs followDevice(Range Part);
  /// Takes all of the device's values in \p Part.
  void align(Range Part);
  /// The same, for a copy that has not diverged.
  void alignEach(const Runs &Parts) {
    Parts.copy(begin(), Storage.read(Parts.extent()));
  }
  /// Keeps its own values, and remembers the device's to see later writes by.
  void diverge();
  bool hasDiverged() const { return DeviceValues != nullptr; }
  /// Takes the values that \p From keeps apart at \p Source, if it does.
  void takeDivergence(const ReferenceCopy &From, Range Source, Range Part);

private:
  Range whole() const { return {0, Storage.size()}; }
  void fill() const;

  Block &Storage;
  std::shared_ptr<std::byte> Memory;
  Address Values;
  mutable std::optional<uint16_t> Blank;
  SnapshotMemory Snapshot;
  /// The device's last known values, while Values are apart from them.
  std::unique_ptr<std::byte[]> DeviceValues;
};

} // namespace acctwin::runtime
