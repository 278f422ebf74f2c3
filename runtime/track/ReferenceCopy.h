// The copy of a block that host twins run on.
#pragma once

#include "runtime/base/Runs.h"
#include "runtime/data/Block.h"

namespace acctwin::runtime {

/// Whether the process keeps reference copies: one of its units was built to
/// compare, and the options do not disable that.
bool keepsReferences();
void startKeepingReferences();

/// Between launches it holds the device's values, pointers included. Ranges are
/// offsets in the block. The environment's lock guards it.
class ReferenceCopy {
public:
  /// Starts as a copy of \p Of, which must outlive it.
  explicit ReferenceCopy(Block &Of);
  ~ReferenceCopy();
  ReferenceCopy(const ReferenceCopy &) = delete;
  ReferenceCopy &operator=(const ReferenceCopy &) = delete;

  /// The device address that \p Pointer stands for, if it points into or just
  /// past a reference; else 0. Thread-safe.
  static Address deviceAddressOf(Address Pointer);

  Address begin() const { return Values; }
  Address fromDevice(Address Pointer) const {
    return Values + (Pointer - Storage.begin());
  }
  /// Whether a twin wrote just before or after it.
  bool isOverrun() const;

  /// Room for the host's values when they were last looked at, aligned as
  /// \p Host is. Each call gives the same.
  Address makeSnapshot(Address Host);
  Address snapshot() const { return Snapshot; }

  /// Takes what was written on the device with no twin, and says what that is.
  Runs followDevice(Range Part);
  /// Takes all of the device's values in \p Part.
  void align(Range Part);
  /// The same, for a copy that has not diverged.
  void alignEach(const Runs &Parts) {
    Parts.copy(Values, Storage.read(Parts.extent()));
  }
  /// Keeps its own values, and remembers the device's to see later writes by.
  void diverge();
  bool hasDiverged() const { return DeviceValues != nullptr; }
  /// Takes the values that \p From keeps apart at \p Source, if it does.
  void takeDivergence(const ReferenceCopy &From, Range Source, Range Part);

private:
  Range whole() const { return {0, Storage.size()}; }

  Block &Storage;
  Address Values;
  Address Snapshot = 0;
  /// The device's last known values, while Values are apart from them.
  std::unique_ptr<std::byte[]> DeviceValues;
};

} // namespace acctwin::runtime
