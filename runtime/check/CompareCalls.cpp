// Checks the device's memory where the program says.
#include "runtime/check/CompareCalls.h"
#include "lib/session/DeviceCheck.h"
#include "lib/session/Session.h"
#include "runtime/base/Readable.h"
#include "runtime/check/FillMask.h"
#include "runtime/data/NotPresent.h"
#include "runtime/track/Tracker.h"

namespace acctwin::runtime {

/// \p Spelling is that of the first element of \p Part. \p Mapped is null for
/// memory with no host copy.
static void comparePart(const CompareCall &Call, Block &Storage,
                        const Mapping *Mapped, Range Part,
                        const Label &Spelling) {
  Variable Data = Spelling.describe(Call.Where, {0, Part.size()}, 0);
  Address OnDevice = Storage.begin() + Part.Begin;
  if (Call.Against == Baseline::HostCopy) {
    if (!Mapped)
      return countVariableSkipped(Call.Where, Data.Name, "no host copy");
    if (Storage.Notes)
      findStrays(trackedOf(Storage), Part);
    if (checkDevice(Data, pointerTo(Mapped->toHost(OnDevice)),
                    pointerTo(Storage.read(Part) + Part.Begin))
            .Patched)
      Storage.writeBack(Part);
    if (Storage.Notes)
      trackedOf(Storage).follow(Part);
    return;
  }
  TrackedBlock &Tracked = Tracker::of(Call.Device).track(Storage);
  ReferenceCopy &Reference = Tracked.Reference;
  Tracked.enterHostWrites(Part);
  if (Tracked.mayHaveUnseenWrites())
    Tracked.follow(Part);
  // The reference takes the host's unsent changes for good.
  Runs Unsent = Tracked.bytesThat(isBehind, Part);
  Unsent.copy(Reference.begin(), Reference.snapshot());
  ledger().apply(Event::Write, Storage.begin(), Unsent);
  bool Patched = false;
  {
    Address Actual = Storage.read(Part) + Part.Begin;
    FillMask Mask(Reference.fromDevice(OnDevice), Actual, Part.size());
    Patched = checkDevice(Data, pointerTo(Reference.fromDevice(OnDevice)),
                          pointerTo(Actual))
                  .Patched;
  }
  if (Patched)
    Storage.writeBack(Part);
  if (options().Drift)
    Reference.diverge();
  else
    Reference.align(Part);
}

static Label advance(Label Spelling, uint64_t Bytes) {
  Spelling.First += static_cast<int64_t>(Bytes / Spelling.Type->size());
  return Spelling;
}

static void reportAbsent(const CompareCall &Call, const Span &Data) {
  Finding Found = absentFinding(Data, Call.Where);
  Found.Text = Data.quote() + " cannot be compared, as " +
               (Call.Device.Table.findOverlap(Data.Host)
                    ? "it is only partly present on the device"
                    : "it is not present on the device");
  report(Found);
}

void CompareCall::compare(const Span &Data) const {
  if (Data.IsRowTable || Data.Host.empty())
    return;
  MappingRef Mapped = Device.Table.find(Data.Host.Begin);
  if (Mapped && !Mapped->Host.contains(Data.Host))
    return reportAbsent(*this, Data);
  BlockRef Storage =
      Mapped ? Mapped->Storage : Device.Memory.find(Data.Host.Begin);
  if (!Mapped && !(Storage && Storage->memory().contains(Data.Host)))
    return reportAbsent(*this, Data);
  Address Shift = (Mapped ? Mapped->toDevice(0) : 0) - Storage->begin();
  Data.forEachRun([&](Range Run) {
    comparePart(*this, *Storage, Mapped.get(),
                {Run.Begin + Shift, Run.End + Shift},
                advance(Data.Spelling, Run.Begin - Data.Host.Begin));
  });
}

void CompareCall::compare(Address Data, uint64_t Count) const {
  if (!Count)
    return;
  MappingRef Mapped = Device.Table.find(Data);
  BlockRef Storage = Mapped ? Mapped->Storage : Device.Memory.find(Data);
  Span Wanted{{Data, Data + 1}, Data};
  if (!Storage)
    return reportAbsent(*this, Wanted);
  const ElementType &Type = *Storage->Spelling.Type;
  uint64_t Offset = (Mapped ? Mapped->toDevice(Data) : Data) - Storage->begin();
  Wanted.Spelling = advance(Storage->Spelling, Offset);
  Address End = Mapped ? Mapped->Host.End : Storage->memory().End;
  if (Type.isUntyped()) {
    // With no element size to count in, leave nothing out.
    Wanted.Host.End = End;
  } else {
    Wanted.Host.Begin -= Offset % Type.size();
    Wanted.Host.End =
        Wanted.Host.Begin + std::min(Count, uint64_t(1) << 40) * Type.size();
    // The count is of a member's elements, which are smaller than the struct.
    if (!Type.isScalar())
      Wanted.Host.End = std::min(Wanted.Host.End, End);
  }
  compare(Wanted);
}

void CompareCall::compareAll() const {
  for (const BlockRef &Storage : Device.Memory.all()) {
    MappingRef Mapped = Device.Table.findByDevice(Storage->begin());
    if (Storage->Spelling.Type == &scalarType(ScalarKind::Pointer))
      continue;
    // Programs often free an array before they delete its mapping.
    if (Mapped && !isReadable(Mapped->Host))
      countVariableSkipped(Where, Storage->Spelling.Name,
                           "the host freed memory that is still mapped");
    else if (Mapped && Against == Baseline::HostCopy)
      comparePart(*this, *Storage, Mapped.get(),
                  Mapped->offsetsOf(Mapped->Host), Storage->Spelling);
    else
      comparePart(*this, *Storage, nullptr, {0, Storage->size()},
                  Storage->Spelling);
  }
}

} // namespace acctwin::runtime
