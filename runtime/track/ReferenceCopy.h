// The copy of a block that host twins run on.
#pragma once

#include "lib/compare/Tolerance.h"
#include "runtime/data/Block.h"
#include "runtime/track/History.h"
#include "runtime/track/HostSearch.h"

namespace acctwin::runtime {

/// Whether the process keeps reference copies: one of its units was built to
/// compare, and the options do not disable that.
bool keepsReferences();
void startKeepingReferences();

/// Between launches it holds the device's values, pointers included. The host's
/// values that the device lacks are *lent* to it for the length of a twin, and
/// stay unsent unless the region overwrites them.
///
/// Ranges are offsets in the block. The environment's lock guards it.
class ReferenceCopy final : public BlockNotes {
public:
  /// Starts as a copy of \p Of, which must outlive it.
  explicit ReferenceCopy(Block &Of);
  ~ReferenceCopy() override;
  ReferenceCopy(const ReferenceCopy &) = delete;
  ReferenceCopy &operator=(const ReferenceCopy &) = delete;

  /// The reference of \p Of, made now if it has none.
  static ReferenceCopy &of(Block &Of);
  /// The device address that \p Pointer stands for, if it points into or just
  /// past a reference; else 0. Thread-safe.
  static Address deviceAddressOf(Address Pointer);

  Address begin() const { return Values; }
  Address likelyValues() const override { return Values; }
  Address fromDevice(Address Pointer) const {
    return Values + (Pointer - Storage.begin());
  }
  /// Whether a twin wrote just before or after it.
  bool isOverrun() const;

  /// Starts to look for changes in the host memory at \p Host, of which
  /// \p Part is the copy.
  void watch(Address Host, Range Part);
  void unwatch(Address Host);
  /// Says that nothing has given the device's \p Part a value.
  void markUnwritten(Range Part);
  void markUnwritten(const Runs &Bytes) { Unwritten.add(Bytes); }

  /// Takes the device's \p Part, which a transfer has just set.
  void noteWritten(Range Part);
  /// Says that the host has just taken the device's \p Part.
  void noteFetched(Range Part);
  /// Says that the device's \p Part was just copied from \p Source in the block
  /// of \p From, which stands for the same host memory.
  void takeOver(ReferenceCopy &From, Range Source, Range Part);
  /// Takes what was written on the device with no twin.
  void followDevice(Range Part);
  /// Follows the device if a library, or any launch since the environment's
  /// count of unseen writes became \p UnseenWrites, may have written it.
  void catchUp(uint64_t UnseenWrites);

  /// The three steps of a launch. They come before the twin, between the twin
  /// and the kernel, and after the kernel.
  void lendHostValues();
  void takeBackHostValues(bool MayBeWritten);
  void settleHostValues(bool MayBeWritten);
  bool isLending() const { return Lending; }
  bool hasLentAny() const { return !Lent.empty(); }
  /// The changes that were lent to the last twin, and that the device lacks.
  Runs staleOnDevice() const;
  /// Whether the last twin was lent values that nothing wrote on the device.
  bool wasUnwritten() const { return LentUnwritten; }

  const Runs &unwritten() const { return Unwritten; }
  /// Says that the host has stored to \p Bytes, whatever their values are now.
  void markUnsent(const Runs &Bytes) { Unsent.add(Bytes); }
  /// The values in \p Part that the device has changed and the snapshot lacks.
  Runs newerThanHost(Range Part) const;
  /// The host's values when they were last looked at.
  Address snapshot() const { return Snapshot; }

  /// Takes the host's unsent changes in \p Part for good.
  void absorbHostChanges(Range Part);
  /// Takes all of the device's values in \p Part.
  void align(Range Part);
  /// Keeps its own values, and remembers the device's to see later writes by.
  void diverge();
  bool hasDiverged() const { return Shadow != nullptr; }

  /// The rounding that launches have added since it was last aligned.
  Allowance Accumulated;
  std::unique_ptr<History> Past; ///< Null unless causes are found.

private:
  Range whole() const { return {0, Storage.size()}; }
  Runs differences(Address Left, Address Right, const Runs &Within) const;
  void findHostChanges(Range Part);
  void forgetHostChanges(Range Part);
  void forgetOverwritten(const Runs &Bytes);

  Block &Storage;
  Address Values;
  std::vector<HostSearch> Hosts;
  Address Snapshot = 0;
  /// The device's last known values, while Values are apart from them.
  std::unique_ptr<std::byte[]> Shadow;
  Runs Unsent;    ///< Changed on the host since the device's was set.
  Runs Unwritten; ///< Created, and never set on the device.
  Runs Lent;
  bool Lending = false;
  bool LentUnwritten = false;
  uint64_t SeenWrites = 0;
};

/// \p Storage must have one.
inline ReferenceCopy &referenceOf(const Block &Storage) {
  return static_cast<ReferenceCopy &>(*Storage.Notes);
}

} // namespace acctwin::runtime
