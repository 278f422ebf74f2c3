// Only wrong values, and memory that a queue is using, need watching. Any other
// read is right, and any other write shows as a change of value or is harmless.
#include "runtime/library/UnknownCode.h"
#include "lib/session/Session.h"
#include "runtime/base/FortranDescriptor.h"
#include "runtime/rehearsal/Rehearsal.h"
#include "runtime/site/Spelling.h"
#include "runtime/track/HostMemory.h"

#include <bit>
#include <fmt/core.h>

namespace acctwin::runtime {
namespace {

using Kind = SeenAccess::Kind;
using End = Rehearsal::End;

/// A place may spend this many steps, and a few more for each call. After that
/// only its calls 1024, 2048 and so on are rehearsed.
constexpr uint64_t FirstSteps = 50'000, StepsPerCall = 2;
constexpr uint64_t BytesSearchedPerStep = 32 << 10;
constexpr size_t MostFound = 16;

/// Watched memory that a call is given.
struct Object {
  uint64_t Argument; ///< Its bit; 0 if the code has found the memory before.
  Runs Memory;
  bool IsOnDevice = false;
  std::vector<Record> Wrong;
};

void noteDeviceWrite(const LibraryCall &Call, TrackedBlock &Tracked) {
  Tracked.WasGivenToLibrary = true;
  Tracked.noteUnseenResults(placeOf(Call.Where));
}

void addObject(const LibraryCall &Call, size_t Index, Address Pointer,
               std::vector<Object> &Out) {
  uint64_t Bit = Index < Call.Arguments.size() ? uint64_t{1} << Index : 0;
  const auto *Section =
      Bit && Call.isDescriptor(Index)
          ? static_cast<FortranDescriptor *>(pointerTo(Pointer))
          : nullptr;
  Range Hull = Section ? Section->extent() : Range{Pointer, Pointer + 1};
  if (!PageWatch::mayCover(Hull, PageWatch::For::Lifetime))
    return;
  Object Added{Bit};
  Added.IsOnDevice =
      visitDeviceMemory(Call.Where, Hull.Begin, [&](TrackedBlock &Tracked) {
        // Whatever the library does there, it needs the queues' writes done.
        Tracked.Owner.Order.checkLibrary(
            Call.Where, Tracked.Storage,
            Range{Hull.Begin, Hull.Begin + 1}.shifted(
                -Tracked.Storage.begin()));
        noteDeviceWrite(Call, Tracked);
        Added.Memory = Runs(Tracked.Storage.memory());
      });
  if (!Added.IsOnDevice && Section) {
    std::vector<Range> Parts;
    Section->forEachRun([&](Range Run) { Parts.push_back(Run); });
    std::ranges::sort(Parts, {}, &Range::Begin);
    for (Range Run : Parts)
      Added.Memory.append(Run);
  } else if (!Added.IsOnDevice) {
    Added.Memory = Runs(hostObjectAround(Pointer));
  }
  if (PageWatch::mayCover(Added.Memory.extent()))
    Out.push_back(std::move(Added));
}

Runs bytesOf(std::span<const Record> Records) {
  Runs Result;
  for (const Record &Each : Records)
    Result.append(Each.Bytes);
  return Result;
}

/// Fills in what is wrong, and returns the addresses to watch.
Runs search(const LibraryCall &Call, Object &Given) {
  Range Hull = Given.Memory.extent();
  Runs Watched;
  if (!Given.IsOnDevice) {
    Given.Wrong = hostRecords(Hull);
    for (Tracker *Each = Tracker::first(); Each; Each = Each->Next)
      Watched.add(Each->Order.busyOnHost(Hull));
  } else {
    visitDeviceMemory(Call.Where, Hull.Begin, [&](TrackedBlock &Tracked) {
      Tracked.catchUp();
      Given.Wrong = Tracked.deviceRecords(Tracked.whole());
      noteDeviceWrite(Call, Tracked);
      for (Range Run : Tracked.Owner.Order.busyIn(Tracked.Storage))
        Watched.append(Run.shifted(Hull.Begin));
    });
  }
  std::erase_if(Given.Wrong, [&](const Record &Each) {
    return !isWrong(Each.Now) || !Given.Memory.overlaps(Each.Bytes);
  });
  Watched.add(bytesOf(Given.Wrong));
  Watched.keep(Given.Memory);
  return Watched;
}

void warnOfUnseen(const LibraryCall &Call, const Object &Given) {
  auto Old = std::ranges::find_if(Given.Wrong, [](const Record &Each) {
    return Each.Now != State::Unset && !Each.Why->From->IsReported;
  });
  if (Old == Given.Wrong.end())
    return;
  std::string Name =
      spellByte(Old->Why->From->Spelling, Old->Bytes.Begin - Old->Why->Base)
          .Variable;
  Finding Found{placeOf(Call.Where),
                Given.IsOnDevice ? FindingKind::StaleOnDevice
                                 : FindingKind::StaleOnHost,
                Name,
                fmt::format("this is given '{}', which is newer on the {}, and "
                            "what it does there could not be followed",
                            Name, Given.IsOnDevice ? "host" : "device")};
  Found.Level = Severity::Warning;
  Found.Notes.push_back(
      {Found.Where,
       fmt::format("if it reads those values, add 'update {}({})' before it",
                   Given.IsOnDevice ? "device" : "self", Name)});
  report(Found);
}

} // namespace

/// One call that is due to be rehearsed.
class UnknownCode::Attempt {
public:
  Attempt(UnknownCode &Code, const LibraryCall &Call,
          std::vector<Object> Objects)
      : Code(Code), Call(Call), Objects(std::move(Objects)) {}

  /// False in the rehearsal's copy.
  bool run(const Runs &Elsewhere);

private:
  void replay();
  void learn(const Runs &OfObjects);
  void assumeTheRest(const Object &Given);

  UnknownCode &Code;
  const LibraryCall &Call;
  std::vector<Object> Objects;
  Rehearsal Seen;
};

bool UnknownCode::Attempt::run(const Runs &Elsewhere) {
  Runs OfObjects, Watched = Elsewhere;
  uint64_t Searched = 0;
  for (Object &Given : Objects) {
    Watched.remove(Given.Memory);
    OfObjects.add(search(Call, Given));
    Searched += Given.Memory.extent().size();
  }
  Watched.add(OfObjects);
  // A GPU's memory has no pages to protect.
  bool CanWatch = std::ranges::all_of(Objects, [&](const Object &Given) {
    bool IsInPlace = true;
    if (Given.IsOnDevice)
      visitDeviceMemory(
          Call.Where, Given.Memory.extent().Begin, [&](TrackedBlock &Tracked) {
            IsInPlace = Tracked.Owner.Device.Hardware->isReadInPlace();
          });
    return IsInPlace;
  });
  if (!Watched.empty() && CanWatch) {
    std::optional<Rehearsal> Made = rehearse(Watched);
    if (!Made)
      return false;
    Seen = std::move(*Made);
  }
  Seen.Cost += Searched / BytesSearchedPerStep;
  replay();
  learn(OfObjects);
  for (const Object &Given : Objects)
    assumeTheRest(Given);
  return true;
}

void UnknownCode::Attempt::replay() {
  Statement Access = Call.Where;
  for (auto [Bytes, What] : Seen.Accesses) {
    Access.Flags = What == Kind::Read    ? 0
                   : What == Kind::Write ? Statement::Writes
                                         : Statement::Copies;
    if (What == Kind::MayWrite)
      notePossibleStore(Access, Bytes);
    else
      checkHostAccess(Access, Bytes, Reach::DeviceToo);
  }
}

void UnknownCode::Attempt::learn(const Runs &OfObjects) {
  std::scoped_lock Lock(Code.Mutex);
  Code.Spent += Seen.Cost;
  Code.HasChecks =
      Seen.How == End::Checked && Seen.Accesses.empty() && !Call.Name.empty();
  Range Last;
  for (auto [Bytes, What] : Seen.Accesses) {
    if (OfObjects.overlaps(Bytes) || Last.overlaps(Bytes))
      continue;
    Last = hostObjectAround(Bytes.Begin);
    if (!Last.empty() && !std::ranges::count(Code.Found, Last.Begin)) {
      if (Code.Found.size() == MostFound)
        Code.Found.erase(Code.Found.begin());
      Code.Found.push_back(Last.Begin);
      Code.HasFound = true;
      Objects.push_back({0, Runs(Last), false, hostRecords(Last)});
    }
  }
}

/// What was not seen may have been written, unless the code seems only to read.
void UnknownCode::Attempt::assumeTheRest(const Object &Given) {
  bool Reads = false, Writes = false;
  for (auto [Bytes, What] : Seen.Accesses)
    if (Given.Memory.overlaps(Bytes))
      (What == Kind::Read || What == Kind::Move ? Reads : Writes) = true;
  bool IsCutShort = Seen.How == End::Unknown || Seen.How == End::Input;
  bool IsUnseen = IsCutShort && Given.Argument && !Given.Wrong.empty();
  if (IsUnseen && !Writes && Seen.How == End::Unknown && Code.Has.Warns)
    warnOfUnseen(Call, Given);
  if (!Writes && (Reads || !IsUnseen))
    return;
  Runs Rest = bytesOf(Given.Wrong);
  Rest.keep(IsCutShort ? Given.Memory : Seen.Skimmed);
  for (Range Run : Rest)
    notePossibleStore(Call.Where, Run);
  std::scoped_lock Lock(Code.Mutex);
  Code.WrittenArguments |= Given.Argument;
  Code.WritesFound |= !Given.Argument;
}

bool UnknownCode::isDue() {
  ++Calls;
  return Spent < FirstSteps + StepsPerCall * Calls ||
         std::has_single_bit(Calls);
}

CallEnding UnknownCode::operator()(const LibraryCall &Call) {
  if (HasChecks || !PageWatch::coversAnyAccess())
    return {};
  std::vector<Object> Objects;
  for (size_t Index = 0; Index < Call.Arguments.size(); ++Index)
    if (Call.isPointer(Index) && Call.Arguments[Index])
      addObject(Call, Index, Call.Arguments[Index], Objects);
  if (Has.FindsPointers)
    for (Tracker *Each = Tracker::first(); Each; Each = Each->Next)
      Each->noteLibraryCall(Call.Where);
  std::unique_lock Lock(Mutex, std::defer_lock);
  if (HasFound) {
    Lock.lock();
    std::vector<Address> Earlier = Found;
    Lock.unlock();
    for (Address Pointer : Earlier)
      addObject(Call, SIZE_MAX, Pointer, Objects);
  }
  Runs Elsewhere =
      Has.FindsPointers && SearchesLeft ? hostMemoryThatMayBeWrong() : Runs();
  if (Objects.empty() && Elsewhere.empty())
    return {};

  Lock.lock();
  bool IsDue = isDue();
  SearchesLeft -= SearchesLeft && !Elsewhere.empty();
  if (!IsDue)
    std::erase_if(Objects, [&](const Object &Given) {
      return Given.Argument ? !(Given.Argument & WrittenArguments)
                            : !WritesFound;
    });
  Lock.unlock();
  if (!IsDue) {
    for (const Object &Given : Objects)
      for (Range Run : Given.Memory)
        notePossibleStore(Call.Where, Run);
    return {};
  }
  if (Attempt(*this, Call, std::move(Objects)).run(Elsewhere))
    return {};
  return [](uint64_t) { endRehearsal(End::Returned); };
}

} // namespace acctwin::runtime
