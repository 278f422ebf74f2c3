// Samples the magnitudes that a region starts with.
#include "runtime/twin/Cancellation.h"
#include "lib/compare/QuietArithmetic.h"
#include "lib/compare/Scale.h"
#include "lib/session/Session.h"
#include "runtime/track/Tracker.h"

#include <cfloat>

namespace acctwin::runtime {

/// Fusing moves a result by half an epsilon of its terms. The rest is for
/// several terms, and for a sample that misses the largest.
constexpr double Epsilons = 16;

Cancellation::Cancellation(const Launch &Region) {
  if (!Region.What.DeviceFma && Region.Device->Hardware->isReadInPlace())
    return;
  for (const Binding &Bound : Region.Bindings) {
    if (!Bound.Use->AddedTo || !Bound.Storage || !Bound.Storage->Notes)
      continue;
    const Block &Storage = *Bound.Storage;
    const ElementType &Type = *Storage.Spelling.Type;
    if (!Type.isScalar())
      continue;
    const Leaf &Run = Type.leaves()[0];
    ScalarKind Part = traitsOf(Run.Kind).Part;
    if (Part != ScalarKind::F32 && Part != ScalarKind::F64)
      continue;
    QuietArithmetic Quiet;
    Scale Before({.NormIgnoresFill = true});
    Before.addSample(
        options().Simd, Run,
        static_cast<const std::byte *>(pointerTo(referenceOf(Storage).begin())),
        Storage.size() / Type.size());
    Limits.emplace_back(
        &Storage, Before.largest() * Epsilons *
                      (Part == ScalarKind::F32 ? FLT_EPSILON : DBL_EPSILON));
  }
}

Allowance Cancellation::of(const Block &Storage) const {
  for (auto [Measured, Limit] : Limits)
    if (Measured == &Storage)
      return {.Absolute = Limit};
  return {};
}

} // namespace acctwin::runtime
