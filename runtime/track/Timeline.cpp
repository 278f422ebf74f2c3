// Finds work that touches data which an unfinished queue is using.
#include "runtime/track/Timeline.h"
#include "lib/session/Session.h"

#include <fmt/core.h>

namespace acctwin::runtime {

/// Older work on the same data is forgotten, so that memory stays flat in a
/// program that never needs to wait.
constexpr size_t MostPending = 256;

static bool overlap(const Runs &Few, const Runs &Many) {
  return std::ranges::any_of(Few,
                             [&](Range Run) { return Many.overlaps(Run); });
}

const Timeline::Work *Timeline::findConflict(const std::vector<Work> &Pending,
                                             const Work &New) {
  auto Waits = Known.find(New.By.Queue);
  for (const Work &Old : Pending)
    if (Old.By.Queue != New.By.Queue &&
        (Waits == Known.end() || Old.Serial > Waits->second[Old.By.Queue]) &&
        (overlap(New.Written, Old.Written) || overlap(New.Written, Old.Read) ||
         overlap(New.Read, Old.Written)))
      return &Old;
  return nullptr;
}

static Finding missingWait(const Step &Later, const Step &Earlier,
                           std::string_view Name) {
  std::string Variable(Name.empty() ? "(unnamed)" : Name);
  Finding Found{Later.Where, FindingKind::MissingWait, Variable,
                fmt::format("'{}' is used while queue {} may still be using it",
                            Variable, Earlier.Queue)};
  Found.Notes = {
      {Earlier.Where, fmt::format("this went on queue {}", Earlier.Queue)},
      {Later.Where,
       Later.Queue == Step::NoQueue
           ? fmt::format("add 'wait({})' before {}", Earlier.Queue,
                         Later.IsEnding && !Later.IsRegion
                             ? "the end of this construct"
                             : "this line")
           : fmt::format("add the clause 'wait({})', or use one queue for both",
                         Earlier.Queue)}};
  Found.Cure = {.What = Later.IsEnding ? Remedy::Kind::WaitAtEnd
                                       : Remedy::Kind::Wait,
                .Other = Earlier.Where};
  return Found;
}

std::optional<Finding> Timeline::add(std::vector<Work> &Pending, Work New) {
  std::optional<Finding> Found;
  if (const Work *Old = findConflict(Pending, New)) {
    Found =
        missingWait(New.By, Old->By, New.Name.empty() ? Old->Name : New.Name);
    // Go on as if the wait were there, so that one bug gives one finding.
    int64_t Awaited = Old->By.Queue;
    if (New.By.Queue == Step::NoQueue)
      dropFinished({{Awaited, Serial}});
    else
      Known[New.By.Queue][Awaited] = Serial;
  }
  if (New.By.Queue == Step::NoQueue)
    return Found;
  std::erase_if(Pending, [&](const Work &Old) {
    // Whatever comes after New also comes after work that New had to follow.
    return Old.Read == New.Read && Old.Written == New.Written &&
           (Old.By.Queue == New.By.Queue || (!Found && !New.Written.empty()));
  });
  if (Pending.size() == MostPending)
    Pending.erase(Pending.begin());
  Latest[New.By.Queue] = New.Serial = ++Serial;
  Pending.push_back(std::move(New));
  IsIdle = false;
  return Found;
}

void Timeline::use(const Block &Storage, Runs Read, Runs Written) {
  std::unique_lock Lock(Mutex);
  std::optional<Finding> Found = add(OnBlocks[Storage.serial()],
                                     {Step::current(), 0, Storage.Spelling.Name,
                                      std::move(Read), std::move(Written)});
  Lock.unlock();
  if (Found)
    report(*Found);
}

void Timeline::transfer(const Block &Storage, Range Part, Range Host,
                        Direction Way) {
  if (!matters())
    return;
  Runs Offsets(Part);
  bool Sends = Way == Direction::ToDevice;
  use(Storage, Sends ? Runs() : Offsets, Sends ? Offsets : Runs());

  Work New{Step::current(), 0, Storage.Spelling.Name};
  (Sends ? New.Read : New.Written) = Runs(Host);
  // Drivers stage what a region copies in, so its source is soon free again.
  if (New.By.Queue != Step::NoQueue && !(Sends && New.By.IsRegion))
    New.Watch = PageWatch(Host);
  std::unique_lock Lock(Mutex);
  std::optional<Finding> Found = add(OnHost, std::move(New));
  Lock.unlock();
  if (Found)
    report(*Found);
}

void Timeline::release(const Block &Storage) {
  if (matters())
    use(Storage, {}, Runs({0, Storage.size()}));
  std::scoped_lock Lock(Mutex);
  OnBlocks.erase(Storage.serial());
}

bool Timeline::checkHost(const Statement &Access, Range Memory) {
  if (IsIdle)
    return false;
  std::unique_lock Lock(Mutex);
  auto Old = std::ranges::find_if(OnHost, [&](const Work &Each) {
    return Each.Watch &&
           (Each.Written.overlaps(Memory) ||
            (Access.Flags & Statement::Writes && Each.Read.overlaps(Memory)));
  });
  if (Old == OnHost.end())
    return false;
  Finding Found = missingWait({placeOf(Access)}, Old->By, Old->Name);
  dropFinished({{Old->By.Queue, Serial}});
  Lock.unlock();
  report(Found);
  return true;
}

bool Timeline::checkLibrary(const Statement &Access, const Block &Storage,
                            Range Part) {
  if (IsIdle)
    return false;
  std::unique_lock Lock(Mutex);
  const std::vector<Work> &Pending = OnBlocks[Storage.serial()];
  auto Old = std::ranges::find_if(Pending, [&](const Work &Each) {
    return !Shared.contains(Each.By.Queue) &&
           (Each.Written.overlaps(Part) ||
            (Access.Flags & Statement::Writes && Each.Read.overlaps(Part)));
  });
  if (Old == Pending.end())
    return false;
  Finding Found =
      missingWait({placeOf(Access)}, Old->By, Storage.Spelling.Name);
  dropFinished({{Old->By.Queue, Serial}});
  Lock.unlock();
  report(Found);
  return true;
}

Runs Timeline::busyOnHost(Range Within) {
  Runs Result;
  if (IsIdle)
    return Result;
  std::scoped_lock Lock(Mutex);
  auto Next = Offered.lower_bound(Within.Begin);
  bool IsOffered = Next != Offered.end() && Within.contains(*Next);
  for (const Work &Each : OnHost)
    if (Each.Watch && !(IsOffered && Shared.contains(Each.By.Queue))) {
      Result.add(Each.Read.within(Within));
      Result.add(Each.Written.within(Within));
    }
  return Result;
}

Runs Timeline::busyIn(const Block &Storage) {
  Runs Result;
  if (IsIdle)
    return Result;
  std::scoped_lock Lock(Mutex);
  for (const Work &Each : OnBlocks[Storage.serial()])
    if (!Shared.contains(Each.By.Queue)) {
      Result.add(Each.Read);
      Result.add(Each.Written);
    }
  return Result;
}

void Timeline::share(int64_t Queue) {
  std::scoped_lock Lock(Mutex);
  Shared.insert(Queue);
}

void Timeline::offer(Address Start) {
  std::scoped_lock Lock(Mutex);
  Offered.insert(Start);
}

void Timeline::dropFinished(const Clock &Done) {
  auto IsDone = [&](const Work &Each) {
    auto Entry = Done.find(Each.By.Queue);
    return Entry != Done.end() && Each.Serial <= Entry->second;
  };
  std::erase_if(OnHost, IsDone);
  bool Any = !OnHost.empty();
  for (auto &[Block, Pending] : OnBlocks) {
    std::erase_if(Pending, IsDone);
    Any |= !Pending.empty();
  }
  IsIdle = !Any;
}

/// A chain of queues would otherwise hand on an ever longer clock.
void Timeline::dropIdleQueues(Clock &Reached) {
  if (Reached.size() < LongClock)
    return;
  Clock Busy;
  auto Keep = [&](const std::vector<Work> &Pending) {
    for (const Work &Each : Pending)
      if (auto Entry = Reached.find(Each.By.Queue); Entry != Reached.end())
        Busy.insert(*Entry);
  };
  Keep(OnHost);
  for (const auto &[Block, Pending] : OnBlocks)
    Keep(Pending);
  Reached = std::move(Busy);
  LongClock = std::max(LongClock, 2 * Reached.size());
}

void Timeline::wait(std::optional<int64_t> Awaited, int64_t Waiter) {
  if (IsIdle)
    return;
  std::scoped_lock Lock(Mutex);
  Clock Done = Awaited ? Known[*Awaited] : Latest;
  if (Awaited)
    Done[*Awaited] = Serial;
  if (Waiter != Step::NoQueue) {
    dropIdleQueues(Done);
    for (auto [Queue, Reached] : Done)
      Known[Waiter][Queue] = std::max(Known[Waiter][Queue], Reached);
    return;
  }
  dropFinished(Done);
  if (IsIdle) {
    OnBlocks.clear();
    Known.clear();
    Latest.clear();
  }
}

} // namespace acctwin::runtime
