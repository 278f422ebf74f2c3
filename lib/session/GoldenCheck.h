// Records a variable in the process's golden file, or checks it against it.
#pragma once

#include "lib/types/Members.h"
#include "lib/types/Variable.h"

#include <thread>

namespace acctwin {

/// Tells apart the records of compute regions, without their line numbers.
struct RegionIdentity {
  std::string_view Function;
  uint32_t Ordinal = 0; ///< Among the function's regions, from 1.
  /// The program's thread that launched the region. Launches of one region
  /// from two threads have no fixed order, and are refused.
  std::thread::id Launcher = std::this_thread::get_id();
};

/// What a launch did to a variable that it may have left alone, whole or in
/// part.
struct Changes {
  /// The elements before the launch. Null if all members count as changed.
  const void *Before = nullptr;
  MemberSet Members; ///< Those that changed.
  /// The launch changed a later variable of the same name, such as another row.
  /// Their records match by order, so this one needs one, if only an empty one.
  bool PrecedesNamesake = false;
};

/// Records or checks the What.Count elements at \p Data, as the options say.
/// The record is the next one called What.Name. Only `patch` and `patchall`
/// write to \p Data.
///
/// Thread-safe. Does nothing under `disable`, may not return under `stop`, and
/// ends the run with status 2 if the file cannot be used.
CheckOutcome checkGolden(const Variable &What, void *Data);

/// The same for what launch What.Launch of \p Region wrote. Call it only under
/// `regions`, for launches that Options::selects(). Counting the region is left
/// to the caller.
///
/// With \p Made, only the members that changed are recorded. A check compares
/// what the file has, and requires the rest to be as it was before the launch.
CheckOutcome checkGolden(const RegionIdentity &Region, const Variable &What,
                         void *Data, const Changes *Made = nullptr);

} // namespace acctwin
