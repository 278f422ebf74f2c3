// A region that writes one member of a struct may reach all the others, and the
// arrays behind them. Only values can tell which it wrote.
#include "runtime/check/RegionRecords.h"
#include "lib/session/GoldenCheck.h"
#include "lib/session/Session.h"
#include "runtime/track/TrackedBlock.h"

#include <algorithm>

namespace acctwin::runtime {

static std::byte *deviceBytes(const Output &Written) {
  return static_cast<std::byte *>(
      pointerTo(Written.Storage->read(Written.Part) + Written.Part.Begin));
}

RegionRecords::RegionRecords(const Launch &Region, const Invocation &Call)
    : Region(Region) {
  if (!options().Regions || !Region.What.Selected ||
      !options().selectsLaunch(Region.Number))
    return;
  Attached = listAttachedBlocks(Region);
  for (Output &Written : listOutputs(Region, Call, Attached)) {
    const ElementType &Type = *Written.Spelling.Type;
    if (!Written.Open.empty() || !Type.valuesPerElement())
      continue;
    Candidate &Added = Candidates.emplace_back(std::move(Written));
    auto NamesIt = [&](const Binding &Bound) {
      return Bound.Use->Written && Bound.Storage.get() == Added.Written.Storage;
    };
    if (Type.isScalar() && std::ranges::any_of(Region.Bindings, NamesIt))
      continue;
    const std::byte *Values = deviceBytes(Added.Written);
    Added.Before.assign(Values, Values + Added.Written.Part.size());
  }
}

void RegionRecords::finish() const {
  std::vector<Changes> Made(Candidates.size());
  std::set<std::string_view> LaterNames;
  for (size_t I = Candidates.size(); I-- > 0;) {
    const auto &[Written, Before] = Candidates[I];
    Variable Data = Written.describe(Region);
    if (Before.empty()) {
      Made[I].Members = membersOf(*Data.Type);
    } else {
      Made[I].Before = Before.data();
      addChangedMembers(*Data.Type, Before.data(), deviceBytes(Written),
                        Data.Count, Made[I].Members);
    }
    Made[I].PrecedesNamesake = LaterNames.contains(Data.Name);
    if (!Made[I].Members.empty())
      LaterNames.insert(Data.Name);
  }
  for (size_t I = 0; I < Candidates.size(); ++I) {
    const Output &Written = Candidates[I].Written;
    if (!checkGolden({Region.What.Function, Region.What.Ordinal},
                     Written.describe(Region), deviceBytes(Written), &Made[I])
             .Patched)
      continue;
    Written.Storage->writeBack(Written.Part);
    if (Written.Storage->Notes)
      trackedOf(*Written.Storage).Reference.align(Written.Part);
  }
}

} // namespace acctwin::runtime
