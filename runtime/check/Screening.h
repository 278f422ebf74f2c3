// The first look at a launch's results, which reports nothing. What passes it
// needs no more work than the twin's writes call for.
#pragma once

#include "lib/session/QuietCheck.h"
#include "runtime/twin/Outputs.h"
#include "runtime/twin/Twin.h"

namespace acctwin::runtime {

/// Lives for one launch, under the device's lock.
class Screening {
public:
  /// Comes after the kernel. If \p MayLeaveOut, large arrays may be looked at
  /// only where the twin wrote. If \p MaySum, equal checksums may stand for
  /// equal values.
  Screening(Launch &Region, Twin &Run, std::span<const Output> Outputs,
            bool MayLeaveOut, bool MaySum);

  /// Whether any value may be outside its tolerance.
  bool hasFailed() const { return HasFailed; }
  bool hasDifferences() const { return HasDifferences; }
  /// If the block of \p Parts needs no other comparison, counts its values,
  /// brings its reference into step, and returns true.
  bool accept(std::span<const Output> Parts);

private:
  struct Result {
    BlockRef Storage;
    Loan *Lent = nullptr;
    const Runs *Written = nullptr; ///< Null if that is not known.
    Runs Whole;                    ///< Empty if only that is looked at.
    uint64_t SeenBytes = 0;
    Address OnDevice = 0; ///< 0 if the block cannot be screened.
    Runs Differing;       ///< Runs among those seen that have some difference.
    std::vector<ValueCounts> Counts; ///< For each part, if they all passed.

    /// Offsets.
    const Runs &seen() const {
      return Whole.empty() && Written ? *Written : Whole;
    }
  };

  void screenAll(std::span<const Output> Outputs, bool MayLeaveOut);
  static bool read(std::span<const Output> Parts, Result &Found);
  static void leaveOutEqual(std::vector<Result *> &Blocks);
  static void findDiffering(std::span<Result *const> Blocks);
  void judge(std::span<const Output> Parts, Result &Found);
  bool count(std::span<const Output> Parts, Result &Found);
  void noteSeen(const Result &Found);

  Launch &Region;
  Twin &Run;
  bool MaySum;
  std::unordered_map<const Block *, Result> Results;
  bool HasFailed = false;
  bool HasDifferences = false;
  bool HasLeftOut = false;
};

} // namespace acctwin::runtime
