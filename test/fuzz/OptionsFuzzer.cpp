// Parses arbitrary text as an option list and as a type name.
#include "lib/base/Error.h"
#include "lib/base/Rank.h"
#include "lib/golden/TypeName.h"
#include "lib/options/Options.h"

#include <cassert>
#include <cmath>

using namespace acctwin;

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  std::string_view Text(reinterpret_cast<const char *>(Data), Size);
  golden::scalarKindOfTypeName(Text);
  try {
    Options Chosen = parseOptions(Text);
    Chosen.selects({"src/heat.c", 41, "step"}, 12);
    expandPath(Chosen.GoldenPath, {3, true});
    // A tolerance that is not a finite number would pass or fail everything.
    Tolerance Limit = Chosen.toleranceFor("rho", ".x").value_or(Tolerance());
    for (double Value : {Limit.Absolute, Limit.Relative, Limit.Norm})
      assert(std::isfinite(Value) && Value >= 0);
  } catch (const Error &Refusal) {
    assert(*Refusal.what());
  }
  return 0;
}
