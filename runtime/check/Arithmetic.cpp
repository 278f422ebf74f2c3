// Says whether arithmetic can explain a mismatch that has no other cause.
#include "runtime/check/Arithmetic.h"

#include <algorithm>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace acctwin::runtime {

static bool isFloating(const Member &Field) {
  return traitsOf(Field.Kind).isFloating();
}

std::string weighArithmetic(const Launch &Region, const Output &Written,
                            const Finding &Found, RuledOut Known,
                            bool HasSums) {
  if (Written.IsRestarted)
    return fmt::format(
        "the region sets only each gang's copy of '{}', and the reduction then "
        "takes in the old value too; set it before the region",
        Found.Variable);
  std::vector<std::string_view> Sources;
  if (HasSums)
    Sources.emplace_back("the order of a reduction");
  if (!Region.Device->Hardware->isReadInPlace())
    Sources.emplace_back("the GPU's maths functions and fused multiply-add");
  else if (Region.What.DeviceFma)
    Sources.emplace_back("fused multiply-add, which -fno-device-fma turns off");

  std::string Text = Known.Causes ? "the trace found no race, and no stale or "
                                    "uninitialized read; "
                                  : "";
  if (Sources.empty())
    return Text + "arithmetic does not explain it, as both sides round alike";
  if (Known.Rounding)
    return Text + "rounding does not explain it, as reruns with other rounding "
                  "move these values less";
  bool CanRound =
      std::ranges::any_of(Written.Spelling.Type->members(), isFloating);
  if (CanRound && Found.IsGross)
    Text += "so large a difference is likely a bug, unless cancellation or a "
            "test magnifies an error: ";
  return Text + fmt::format("{} through {}",
                            CanRound
                                ? "rounding can differ"
                                : "a test or conversion can go the other way",
                            fmt::join(Sources, ", and through "));
}

} // namespace acctwin::runtime
