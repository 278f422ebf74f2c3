// Makes the copy of the process, waits for it, and reads its log.
#include "runtime/rehearsal/Rehearsal.h"
#include "runtime/rehearsal/Stage.h"

#include <cerrno>
#include <cinttypes>
#include <dlfcn.h>
#include <fstream>
#include <gnu/libc-version.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>
#include <unordered_map>

namespace acctwin::runtime {
namespace {

using Kind = SeenAccess::Kind;

constexpr size_t LogCapacity = 1 << 20, SignalStackBytes = 256 << 10;
/// What the copy costs, in steps: a fixed part, and its page tables.
constexpr uint64_t StepsToFork = 200, KilobytesPerStep = 128;

/// The memory that a copy would share with the program. Empty if it cannot be
/// known.
std::optional<std::vector<Range>> findSharedMemory() {
  std::ifstream Maps("/proc/self/maps");
  if (!Maps)
    return std::nullopt;
  std::vector<Range> Found;
  for (std::string Line; std::getline(Maps, Line);) {
    char *Rest = Line.data();
    Range Area;
    Area.Begin = std::strtoull(Rest, &Rest, 16);
    Area.End = std::strtoull(Rest + 1, &Rest, 16);
    if (std::string_view(Rest, 5).starts_with(" rw") && Rest[4] == 's')
      Found.push_back(Area);
  }
  return Found;
}

/// Owns the memory of a Stage.
class StageMemory {
public:
  explicit StageMemory(const Runs &Watched) {
    // An access that reaches the watched bytes may begin in the page before.
    Runs Pages;
    for (Range Run : Watched)
      Pages.append({(Run.Begin - WidestOperand) / PageBytes,
                    (Run.End - 1) / PageBytes + 1});
    uint64_t Count = Pages.byteCount();
    Size = sizeof(Stage) + Count * sizeof(WatchedPage) +
           LogCapacity * sizeof(LoggedAccess) + SignalStackBytes;
    void *Memory = mmap(nullptr, Size, PROT_READ | PROT_WRITE,
                        MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (Memory == MAP_FAILED)
      return;
    Own = new (Memory) Stage;
    Own->Pages = {reinterpret_cast<WatchedPage *>(Own + 1), Count};
    Own->Log = {reinterpret_cast<LoggedAccess *>(Own->Pages.data() + Count),
                LogCapacity};
    Own->SignalStack = {
        reinterpret_cast<std::byte *>(Own->Log.data() + LogCapacity),
        SignalStackBytes};
    WatchedPage *Next = Own->Pages.data();
    for (Range Run : Pages)
      for (uint64_t Page = Run.Begin; Page < Run.End; ++Page)
        new (Next++) WatchedPage{Page * PageBytes};
  }
  ~StageMemory() {
    if (Own && Own != Stage::Own)
      munmap(Own, Size);
  }
  StageMemory(const StageMemory &) = delete;
  StageMemory &operator=(const StageMemory &) = delete;

  Stage *Own = nullptr;

private:
  size_t Size;
};

void becomeCopy(Stage &Own, std::span<const Range> Shared) {
  Stage::Own = &Own;
  rlimit NoCore{};
  stack_t Stack{Own.SignalStack.data(), 0, Own.SignalStack.size()};
  if (ownSystemCall(SYS_prctl, PR_SET_PDEATHSIG, SIGKILL) ||
      ownSystemCall(SYS_setrlimit, RLIMIT_CORE, addressOf(&NoCore)) ||
      ownSystemCall(SYS_sigaltstack, addressOf(&Stack)))
    leaveStage(Rehearsal::End::Unknown);
  for (Range Area : Shared)
    if (ownSystemCall(SYS_munmap, Area.Begin, Area.size()))
      leaveStage(Rehearsal::End::Unknown);
  handleTraps();
  enterSandbox();
  // Last, since the calls above take addresses on the stack.
  setPagesOpen({0, UINT64_MAX}, false);
}

/// Unlike fork(), this runs no handler of the program's, and neither wait(),
/// SIGCHLD nor a debugger learns of the child. The child has every signal
/// blocked.
int64_t cloneProcess() {
  uint64_t All = UINT64_MAX, Old = 0;
  ownSystemCall(SYS_rt_sigprocmask, SIG_SETMASK, addressOf(&All),
                addressOf(&Old), sizeof All);
  int64_t Child = ownSystemCall(SYS_clone, CLONE_UNTRACED);
  if (Child)
    ownSystemCall(SYS_rt_sigprocmask, SIG_SETMASK, addressOf(&Old), 0,
                  sizeof Old);
  return Child;
}

bool isInCLibrary(Address Counter) {
  Dl_info Own{}, Library{};
  return dladdr(pointerTo(Counter), &Own) &&
         dladdr(gnu_get_libc_version(), &Library) &&
         Own.dli_fbase == Library.dli_fbase;
}

/// Turns a log into accesses of the watched bytes.
class LogReader {
public:
  LogReader(const Runs &Watched, Rehearsal &Into)
      : Watched(Watched), Into(Into) {}

  void read(const LoggedAccess &Entry) {
    auto Add = [&](Kind What, uint64_t Size) {
      add({Entry.At, Entry.At + Size}, What);
    };
    if (Entry.Size)
      return Add(Entry.IsWrite ? Kind::Write : Kind::Move, Entry.Size);
    if (!Watched.overlaps({Entry.At, Entry.At + WidestOperand}))
      return;
    const auto &[Operand, IsOfC] = describe(Entry);
    // The byte that trapped is always among those that are touched.
    uint64_t Sure = Operand.IsWhole && !Entry.MayBeTail ? Operand.Size : 1;
    // The C library reads past the ends of strings.
    if (!Entry.IsWrite || Operand.IsUpdated)
      Add(IsOfC ? Kind::Move : Kind::Read, IsOfC ? 1 : Sure);
    if (Entry.IsWrite)
      Add(Sure == Operand.Size ? Kind::Write : Kind::MayWrite, Operand.Size);
  }

private:
  const std::pair<MemoryOperand, bool> &describe(const LoggedAccess &Entry) {
    auto [Known, IsNew] = ByCounter.try_emplace(Entry.Counter);
    if (IsNew)
      Known->second = {
          decodeOperand(Entry.Code)
              .value_or(MemoryOperand{WidestOperand, false, false}),
          isInCLibrary(Entry.Counter)};
    return Known->second;
  }

  void add(Range Bytes, Kind What) {
    std::vector<SeenAccess> &All = Into.Accesses;
    for (Range Run : Watched.within(Bytes))
      if (!All.empty() && All.back().What == What &&
          All.back().Bytes.End == Run.Begin)
        All.back().Bytes.End = Run.End;
      else
        All.push_back({Run, What});
  }

  const Runs &Watched;
  Rehearsal &Into;
  std::unordered_map<Address, std::pair<MemoryOperand, bool>> ByCounter;
};

} // namespace

std::optional<Rehearsal> rehearse(const Runs &Watched) {
  Rehearsal Result{.Cost = StepsToFork};
  std::optional<std::vector<Range>> Shared = findSharedMemory();
  StageMemory Memory(Watched);
  int64_t Child = Shared && Memory.Own ? cloneProcess() : -1;
  if (Child < 0)
    return Result;
  if (Child == 0) {
    becomeCopy(*Memory.Own, *Shared);
    return std::nullopt;
  }
  rusage Used{};
  while (wait4(Child, nullptr, __WCLONE, &Used) < 0 && errno == EINTR) {
  }
  const Stage &Left = *Memory.Own;
  LogReader Reader(Watched, Result);
  for (const LoggedAccess &Entry : Left.Log.first(Left.Logged))
    Reader.read(Entry);
  for (const WatchedPage &Page : Left.Pages)
    if (Page.IsSkimmed)
      Result.Skimmed.append({Page.Begin, Page.Begin + PageBytes});
  Result.How = Left.How;
  Result.Cost += Left.Logged + Used.ru_maxrss / KilobytesPerStep;
  return Result;
}

void endRehearsal(Rehearsal::End How) {
  if (Stage::Own)
    leaveStage(How);
}

} // namespace acctwin::runtime
