// Compares the parts of blocks that launches have left out.
#include "runtime/track/Strays.h"
#include "lib/compare/EqualPrefixes.h"
#include "lib/session/DeviceCheck.h"
#include "runtime/base/Stopwatch.h"
#include "runtime/track/Sides.h"

#include <fmt/core.h>

namespace acctwin::runtime {

Note PartlyCompared::explanation() const {
  return {
      FirstRegion,
      fmt::format("from launch {} of this region on, the array was compared "
                  "only where the host wrote; the option 'wholearrays' finds "
                  "the launch in which the device wrote elsewhere",
                  FirstLaunch)};
}

bool findStrays(TrackedBlock &Tracked, Range Part) {
  if (!Tracked.Partly)
    return false;
  PartlyCompared Since = *Tracked.Partly;
  if (Part == Tracked.whole())
    Tracked.Partly.reset();
  Block &Storage = Tracked.Storage;
  uint64_t Size = Storage.Spelling.Type->size();
  Part = Tracked.whole().intersect(
      {Part.Begin / Size * Size, (Part.End + Size - 1) / Size * Size});
  Stopwatch Timer(Phase::Compare, Part.size());
  void *Expected = pointerTo(Tracked.Reference.begin() + Part.Begin);
  Runs Offsets(Part);
  BothSides Sides{&Tracked, &Offsets};
  compareApart({&Sides, 1}, Part.size());
  if (Sides.AreEqual ||
      (Tracked.Standing && Tracked.Standing->sift(Part, Storage.read(Part))))
    return true;
  Tracked.recall();
  void *Actual = pointerTo(Storage.read(Part) + Part.Begin);
  if (areEqual(Expected, Actual, Part.size()))
    return true;
  if (checkDevice(
          Storage.Spelling.describe(Since.LastRegion, Part, Since.LastLaunch),
          Expected, Actual, nullptr,
          [&](Finding &Found) { Found.Notes.push_back(Since.explanation()); })
          .Patched)
    Storage.writeBack(Part);
  Tracked.Reference.align(Part);
  return true;
}

void StrayWatch::add(const BlockRef &Storage) {
  if (Blocks.size() > (2 * TidiedAt) + 64) {
    std::erase_if(Blocks, std::mem_fn(&std::weak_ptr<Block>::expired));
    TidiedAt = Blocks.size();
  }
  if (!std::exchange(asItStands(*Storage).IsWatchedForStrays, true))
    Blocks.push_back(Storage);
}

void StrayWatch::takeEach(void (*Visit)(TrackedBlock &)) {
  for (const std::weak_ptr<Block> &Each : std::exchange(Blocks, {}))
    if (BlockRef Storage = Each.lock(); Storage && Storage->Notes) {
      TrackedBlock &Tracked = asItStands(*Storage);
      Tracked.IsWatchedForStrays = false;
      Visit(Tracked);
      if (Tracked.Partly)
        add(Storage);
    }
}

void StrayWatch::findAll() {
  takeEach([](TrackedBlock &Tracked) {
    if (!Tracked.IsOnLoan)
      findStrays(Tracked, Tracked.whole());
  });
}

void StrayWatch::forgetAll() {
  takeEach([](TrackedBlock &Tracked) { Tracked.Partly.reset(); });
}

} // namespace acctwin::runtime
