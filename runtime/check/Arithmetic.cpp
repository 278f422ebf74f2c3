// Says whether arithmetic can explain a mismatch that has no other cause.
#include "runtime/check/Arithmetic.h"

#include <algorithm>
#include <fmt/format.h>

namespace acctwin::runtime {

static bool isFloating(const Member &Field) {
  return traitsOf(Field.Kind).isFloating();
}

std::string weighArithmetic(const Launch &Region, const Output &Written,
                            const Finding &Found, bool IsTraced) {
  std::vector<std::string_view> Sources;
  const Allowance &Extra = Written.Extra;
  if (Extra.Absolute > 0 || Extra.Relative > 0 || Extra.Norm > 0)
    Sources.emplace_back("the order of a reduction");
  if (!Region.Device->Hardware->isReadInPlace())
    Sources.emplace_back("the GPU's maths functions and fused multiply-add");
  else if (Region.What.DeviceFma)
    Sources.emplace_back("fused multiply-add, which -fno-device-fma turns off");

  std::string Text = IsTraced ? "the trace found no race, and no stale or "
                                "uninitialized read; "
                              : "";
  if (Sources.empty())
    return Text + "arithmetic does not explain it, as both sides round alike";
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
