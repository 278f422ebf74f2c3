// See "Write Protect Notifications" and "Pagemap Scan IOCTL" in the kernel's
// Documentation/admin-guide/mm.
#include "runtime/track/PageLog.h"
#include "lib/base/Descriptor.h"

#include <array>
#include <fcntl.h>
#include <fstream>
#include <linux/userfaultfd.h>
#include <map>
#include <mutex>
#include <pthread.h>
#include <sys/auxv.h>
#include <sys/ioctl.h>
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
  std::mutex Mutex;                      ///< Guards all members.
  std::map<Address, Address> BeginByEnd; ///< Of every log.

  Kernel() {
    uffdio_api Wanted{UFFD_API, ProtectsUnpopulated | ProtectsAsync};
    if (ioctl(Faults.get(), UFFDIO_API, &Wanted) || !Pagemap.isOpen())
      giveUp();
    // In a child, both descriptors would still stand for the parent's memory.
    pthread_atfork(nullptr, nullptr, [] {
      get().giveUp();
      std::construct_at(&get().Mutex);
    });
  }
  void giveUp() {
    Faults.close();
    Pagemap.close();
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

/// The C library takes the main stack's size from its memory area, which must
/// therefore stay whole.
bool isOnMainStack(Range Host) {
  return getauxval(AT_EXECFN) - Host.Begin <= statusOf("VmStk:");
}

} // namespace

std::unique_ptr<PageLog> PageLog::open(Range Host) {
  uint64_t Size = getpagesize();
  Range Pages{(Host.Begin + Size - 1) / Size * Size, Host.End / Size * Size};
  Kernel &System = Kernel::get();
  std::scoped_lock Lock(System.Mutex);
  auto Next = System.BeginByEnd.upper_bound(Pages.Begin);
  if (!System.Faults.isOpen() || Pages.empty() ||
      System.BeginByEnd.size() == MostLogs ||
      (Next != System.BeginByEnd.end() && Next->second < Pages.End) ||
      isOnMainStack(Pages))
    return nullptr;
  // Another process can write shared memory, which counts as a file's.
  if (!findPages(Pages, Present, InFile).contains(Pages))
    return nullptr;
  uffdio_register Request{{Pages.Begin, Pages.size()}, UFFDIO_REGISTER_MODE_WP};
  if (ioctl(System.Faults.get(), UFFDIO_REGISTER, &Request))
    return nullptr;
  System.BeginByEnd[Pages.End] = Pages.Begin;
  return std::unique_ptr<PageLog>(new PageLog(Pages));
}

PageLog::~PageLog() {
  Kernel &System = Kernel::get();
  std::scoped_lock Lock(System.Mutex);
  uffdio_range Request{Pages.Begin, Pages.size()};
  ioctl(System.Faults.get(), UFFDIO_UNREGISTER, &Request);
  System.BeginByEnd.erase(Pages.End);
}

bool PageLog::restart() {
  std::scoped_lock Lock(Kernel::get().Mutex);
  uffdio_writeprotect Request{{Pages.Begin, Pages.size()},
                              UFFDIO_WRITEPROTECT_MODE_WP};
  // Pinning a page counts as a write, but a network card may go on writing one
  // that was pinned before.
  return !ioctl(Kernel::get().Faults.get(), UFFDIO_WRITEPROTECT, &Request) &&
         statusOf("VmPin:") == 0;
}

Runs PageLog::unwritten() const {
  std::scoped_lock Lock(Kernel::get().Mutex);
  return findPages(Pages, Logged | Present, Written);
}

} // namespace acctwin::runtime
