// See "Write Protect Notifications" and "Pagemap Scan IOCTL" in the kernel's
// Documentation/admin-guide/mm.
#include "runtime/track/PageLog.h"
#include "lib/base/Descriptor.h"
#include "lib/base/Rank.h"

#include <array>
#include <fcntl.h>
#include <fstream>
#include <linux/userfaultfd.h>
#include <map>
#include <mutex>
#include <pthread.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace acctwin::runtime {
namespace {

// Debian 12's kernel headers are older than these.
constexpr uint64_t ProtectsUnpopulated = 1 << 13, ProtectsAsync = 1 << 15;
enum Category : uint64_t { Logged = 1, Written = 2, InFile = 4, Present = 8 };
struct ScanRequest {
  uint64_t Size = sizeof(ScanRequest), Flags = 0, Begin, End, WalkEnd = 0;
  uint64_t Vector, VectorLength, MostPages = 0;
  uint64_t Inverted, Required, AnyOf = 0, Returned;
};
struct ScannedPages {
  Range Pages;
  uint64_t Categories;
};
constexpr unsigned long PagemapScan = _IOWR('f', 16, ScanRequest);

/// Each log may split a memory area in three, and a process has 65530 at most.
constexpr size_t MostLogs = 4096;

struct Kernel {
  Descriptor Faults{static_cast<int>(
      syscall(SYS_userfaultfd, O_CLOEXEC | UFFD_USER_MODE_ONLY))};
  Descriptor Pagemap{::open("/proc/self/pagemap", O_RDONLY | O_CLOEXEC)};
  Descriptor Sizes{::open("/proc/self/statm", O_RDONLY | O_CLOEXEC)};
  std::mutex Mutex; ///< Guards all members.
  std::map<Address, Address>
      BeginByEnd; ///< Of every log but those that follow.
  /// The frames of different functions take turns in the same memory.
  std::vector<PageLog *> OnStack;

  Kernel() {
    uffdio_api Wanted{UFFD_API, ProtectsUnpopulated | ProtectsAsync};
    if (ioctl(Faults.get(), UFFDIO_API, &Wanted) || !Pagemap.isOpen())
      giveUp();
    // In a child, these descriptors would still stand for the parent's memory.
    pthread_atfork(nullptr, nullptr, [] {
      get().giveUp();
      std::construct_at(&get().Mutex);
    });
  }
  void giveUp() {
    Faults.close();
    Pagemap.close();
    Sizes.close();
  }
  static Kernel &get() {
    static auto &Only = *new Kernel;
    return Only;
  }
};

/// The pages in \p Within that have all of \p With and none of \p Without.
Runs findPages(Range Within, uint64_t With, uint64_t Without) {
  Runs Result;
  std::array<ScannedPages, 256> Found;
  while (!Within.empty()) {
    ScanRequest Request{.Begin = Within.Begin,
                        .End = Within.End,
                        .Vector = addressOf(Found.data()),
                        .VectorLength = Found.size(),
                        .Inverted = Without,
                        .Required = With | Without,
                        .Returned = With};
    int Count = ioctl(Kernel::get().Pagemap.get(), PagemapScan, &Request);
    for (int Index = 0; Index < Count; ++Index)
      Result.append(Found[Index].Pages);
    if (Count < static_cast<int>(Found.size()))
      break;
    Within.Begin = Found.back().Pages.End;
  }
  return Result;
}

/// A size in /proc/self/status, in bytes; the greatest number if it is missing.
uint64_t statusOf(std::string_view Key) {
  std::ifstream Status("/proc/self/status");
  for (std::string Line; std::getline(Status, Line);)
    if (Line.starts_with(Key))
      return std::strtoull(Line.c_str() + Key.size(), nullptr, 10) << 10;
  return UINT64_MAX;
}

bool enrol(Range Pages) {
  uffdio_register Request{{Pages.Begin, Pages.size()}, UFFDIO_REGISTER_MODE_WP};
  return !ioctl(Kernel::get().Faults.get(), UFFDIO_REGISTER, &Request);
}

bool protect(Range Pages, uint64_t Mode) {
  uffdio_writeprotect Request{{Pages.Begin, Pages.size()}, Mode};
  return !ioctl(Kernel::get().Faults.get(), UFFDIO_WRITEPROTECT, &Request);
}

/// With the gap that Linux keeps below it, into which it may be growing.
Range mainStack() {
  constexpr uint64_t Gap = 1 << 20;
  static Address Top = [] {
    std::ifstream Areas("/proc/self/maps");
    for (std::string Line; std::getline(Areas, Line);)
      if (Line.ends_with("[stack]"))
        return std::strtoull(Line.c_str() + Line.find('-') + 1, nullptr, 16);
    return 0ULL;
  }();
  uint64_t Size = statusOf("VmStk:");
  return Size < Top ? Range{Top - Size - Gap, Top} : Range{0, UINT64_MAX};
}

/// Says nothing in a rank, whose peers may write its memory and take the fault,
/// or once the program has closed our descriptors.
std::optional<PageLog::Paging> readPaging() {
  rusage Usage{};
  PageLog::Paging Now;
  if (ownRank().HasPeers || Kernel::get().Faults.get() < 0 ||
      getrusage(RUSAGE_SELF, &Usage) ||
      pread(Kernel::get().Sizes.get(), Now.Sizes.data(), Now.Sizes.size(), 0) <=
          0)
    return std::nullopt;
  Now.Faults = Usage.ru_minflt + Usage.ru_majflt;
  return Now;
}

thread_local bool IsInInstant = false;
thread_local std::optional<PageLog::Paging> PagingOfInstant;

} // namespace

std::unique_ptr<PageLog> PageLog::open(Range Host) {
  uint64_t Size = getpagesize();
  Range Pages{(Host.Begin + Size - 1) / Size * Size, Host.End / Size * Size};
  Kernel &System = Kernel::get();
  std::scoped_lock Lock(System.Mutex);
  auto Next = System.BeginByEnd.upper_bound(Pages.Begin);
  if (!System.Faults.isOpen() || Pages.empty() ||
      System.BeginByEnd.size() + System.OnStack.size() == MostLogs ||
      (Next != System.BeginByEnd.end() && Next->second < Pages.End))
    return nullptr;
  // Another process can write shared memory, which counts as a file's.
  if (!findPages(Pages, Present, InFile).contains(Pages))
    return nullptr;
  // The C library takes the main stack's size from its memory area, which must
  // therefore stay whole.
  Range Stack = mainStack();
  bool IsOnStack = Stack.overlaps(Pages);
  if (!enrol(IsOnStack ? Stack : Pages))
    return nullptr;
  std::unique_ptr<PageLog> Made(new PageLog(Pages, IsOnStack));
  if (IsOnStack)
    System.OnStack.push_back(Made.get());
  else
    System.BeginByEnd[Pages.End] = Pages.Begin;
  return Made;
}

PageLog::~PageLog() {
  Kernel &System = Kernel::get();
  std::scoped_lock Lock(System.Mutex);
  uffdio_range Request{Pages.Begin, Pages.size()};
  if (IsOnStack) {
    std::erase(System.OnStack, this);
    // That counts as a write, and is no fault.
    protect(Pages, 0);
    for (PageLog *Other : System.OnStack)
      Other->forgetScan();
  } else {
    ioctl(System.Faults.get(), UFFDIO_UNREGISTER, &Request);
    System.BeginByEnd.erase(Pages.End);
  }
}

void PageLog::scan() {
  Unwritten = findPages(Pages, Logged | Present, Written);
  Unwritten.remove(Spoilt);
}

bool PageLog::restart() {
  std::scoped_lock Lock(Kernel::get().Mutex);
  PagingAtScan.reset();
  Spoilt = {};
  for (PageLog *Other : Kernel::get().OnStack)
    if (Other != this && Other->Pages.overlaps(Pages)) {
      Other->scan();
      Other->Spoilt = Runs(Other->Pages);
      Other->Spoilt.remove(Other->Unwritten);
    }
  // Pinning a page counts as a write, but a network card may go on writing one
  // that was pinned before.
  return protect(Pages, UFFDIO_WRITEPROTECT_MODE_WP) && statusOf("VmPin:") == 0;
}

const Runs &PageLog::unwritten() {
  std::scoped_lock Lock(Kernel::get().Mutex);
  if (!IsInInstant || !PagingOfInstant)
    PagingOfInstant = readPaging();
  if (!PagingAtScan || PagingAtScan != PagingOfInstant)
    scan();
  PagingAtScan = PagingOfInstant;
  return Unwritten;
}

PageLog::Instant::Instant() {
  IsInInstant = true;
  PagingOfInstant.reset();
}

PageLog::Instant::~Instant() { IsInInstant = false; }

} // namespace acctwin::runtime
