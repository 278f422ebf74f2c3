// Prepares and runs a kernel.
#include "runtime/launch/Launch.h"
#include "lib/session/Session.h"
#include "runtime/base/Poison.h"
#include "runtime/base/Stopwatch.h"
#include "runtime/data/NotPresent.h"
#include "runtime/device/Gangs.h"

#include <fmt/core.h>

namespace acctwin::runtime {

constexpr uint64_t DefaultGangs = 64;
constexpr uint64_t MostGangs = uint64_t(1) << 40;
constexpr uint64_t SnapshotAlignment = 64;

Launch::Launch(const abi::Site &Site, const Invocation &Call,
               Environment *Device, std::vector<Binding> Bound, uint64_t Number)
    : RunningRegion(Site, Call.What, Number), Device(Device),
      Bindings(std::move(Bound)) {
  takeSnapshots();
  Kernel.Kernel = Site.Kernel;
  Kernel.Owner = this;
  chooseGangs(Call);
}

void Launch::takeSnapshots() {
  uint64_t Size = 0;
  for (const Binding &Bound : Bindings)
    if (!Bound.Snapshot.empty())
      Size += Bound.Snapshot.size() + SnapshotAlignment;
  Snapshots.resize(Size);
  Address Next = addressOf(Snapshots.data());
  for (Binding &Bound : Bindings) {
    if (Bound.Snapshot.empty())
      continue;
    Next += (Bound.Snapshot.Begin - Next) % SnapshotAlignment;
    copyBytes(Next, Bound.Snapshot.Begin, Bound.Snapshot.size());
    Bound.Value += Next - Bound.Snapshot.Begin;
    Next += Bound.Snapshot.size();
  }
}

bool Launch::areUsesDistinct() const {
  for (const Binding &Writer : Bindings) {
    if (!Writer.Use->Distinct || !Writer.Use->Written)
      continue;
    for (const Binding &Other : Bindings)
      if (&Other != &Writer && Other.Use->Distinct &&
          Other.Reach.overlaps(Writer.Reach))
        return false;
  }
  return true;
}

static Grid requestedGangs(const Invocation &Call, const Clause &NumGangs) {
  Grid Result{.IsGiven = true};
  std::span<uint64_t> Counts = Call.operandsOf(NumGangs);
  for (size_t I = 0; I < std::min(Counts.size(), Result.Counts.size()); ++I) {
    auto Count = static_cast<int64_t>(Counts[I]);
    if (Count < 1)
      warn(fmt::format("{}:{}: num_gangs({}) is not positive; using one gang",
                       Call.What.File, Call.What.Line, Count));
    else if (Counts[I] > MostGangs / Result.size())
      failTool(fmt::format("{}:{}: num_gangs asks for more than {} gangs",
                           Call.What.File, Call.What.Line, MostGangs));
    else
      Result.Counts[I] = Count;
  }
  return Result;
}

/// 0 if the clause is absent, or asks for none.
static uint64_t requestedCount(const Invocation &Call, ClauseKind Kind) {
  const Clause *Given = Call.What.find(Kind);
  return Given ? std::max<int64_t>(
                     static_cast<int64_t>(Call.operandsOf(*Given).front()), 0)
               : 0;
}

void Launch::chooseGangs(const Invocation &Call) {
  if (!Device || What.Kind == DirectiveKind::Serial || !areUsesDistinct()) {
    Kernel.Gangs.InOrder = Kernel.Forks.InOrder = true;
    return;
  }
  bool Forks = What.Kind == DirectiveKind::Kernels;
  Grid &Chosen = Forks ? Kernel.Forks : Kernel.Gangs;
  if (const Clause *NumGangs = What.find(ClauseKind::NumGangs))
    Chosen = requestedGangs(Call, *NumGangs);
  else if (Forks || What.GangLoops)
    Chosen.Counts[0] = DefaultGangs;
  Chosen.Shape = {requestedCount(Call, ClauseKind::NumWorkers),
                  requestedCount(Call, ClauseKind::VectorLength)};
}

bool Launch::mayWrite(const BlockRef &Storage) const {
  return What.WritesElsewhere ||
         std::ranges::any_of(Bindings, [&](const Binding &Bound) {
           return Bound.Storage == Storage && Bound.Use->Written;
         });
}

std::vector<KernelArgument> Launch::arguments() const {
  using Memory = KernelArgument::Memory;
  std::vector<KernelArgument> Result;
  Result.reserve(Bindings.size());
  for (const Binding &Bound : Bindings)
    Result.push_back({Bound.Value, Bound.Indirect,
                      !Bound.Snapshot.empty() ? Memory::Snapshots
                      : Bound.Storage         ? Memory::Device
                                              : Memory::Other});
  return Result;
}

void Launch::runKernel(const std::function<void()> *Meanwhile) {
  Stopwatch Timer(Phase::Device);
  Arguments Given(Bindings.size());
  for (size_t I = 0; I < Bindings.size(); ++I)
    Given.set(I, Bindings[I], Bindings[I].Value);
  KernelCall Call = Kernel;
  Call.Arguments = Given.data();
  Call.Meanwhile = Meanwhile;
  if (KeepsOrder)
    Call.Gangs = Call.Forks = {.InOrder = true};
  if (!Device)
    return runGangs(Call, Side::Host);
  Device->Hardware->launch(Call);
  checkOverruns();
}

void Launch::checkOverruns() const {
  for (const Binding &Bound : Bindings)
    if (Bound.Storage && Bound.Storage->isOverrun())
      failOverrun(*Bound.Storage);
  for (const Global *Used : UsedGlobals.all())
    if (Used->Storage && Used->Storage->isOverrun())
      failOverrun(*Used->Storage);
}

void Launch::failOverrun(const Block &Storage) const {
  BeforeFatal();
  std::string_view Name;
  for (const Binding &Bound : Bindings)
    if (Bound.Storage.get() == &Storage && (Name.empty() || Bound.Use->Written))
      Name = Bound.Use->Name;
  runtime::failOverrun(Name, Storage,
                       Device->Table.findByDevice(Storage.begin()).get(),
                       place(), Number);
}

std::vector<std::pair<Address, std::string_view>>
Launch::poisonedPointers() const {
  std::vector<std::pair<Address, std::string_view>> Result;
  for (const Binding &Bound : Bindings)
    if (std::optional<Address> Host = unpoison(Bound.Value))
      Result.emplace_back(*Host, Bound.Use->Name);
  for (const Global *Used : UsedGlobals.all())
    if (std::optional<Address> Host = unpoison(Used->Value))
      Result.emplace_back(*Host, Used->Name);
  return Result;
}

} // namespace acctwin::runtime
