// Lets every lane run the code between parallel loops, where that is harmless.
//
// All lanes compute the same values and take the same branches, so none has to
// be told where to go. Only the leader does what could be seen, and barriers
// come only between accesses that may conflict. A flat nest needs none.
#pragma once
#include "compiler-pass/gpu/Leader.h"

namespace acctwin::pass {

/// Code with no markers, which all lanes of a team enter.
struct TeamCode {
  Section Whole;
  Team Within;
  ArrayRef<Section> Parallel;
  /// Where one lane folds the result of a reduction.
  ArrayRef<Section> Folds;
};

/// False if the lanes need a value that only the leader could have, or share a
/// variable. Then use leaveToLeader().
bool canRunInAllLanes(const TeamCode &Code);

/// Call it for a gang before its workers.
void runInAllLanes(const TeamCode &Code);

} // namespace acctwin::pass
