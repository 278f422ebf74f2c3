// Keeps a rehearsal's copy from having any effect outside itself.
//
// A seccomp filter turns each system call into a signal. The handler carries
// out those that only ask, pretends to write files, and ends the copy at any
// call that it does not know.
#include "runtime/rehearsal/Stage.h"

#include <bitset>
#include <cerrno>
#include <charconv>
#include <fcntl.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/futex.h>
#include <linux/seccomp.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <ucontext.h>

/// glibc's own, which nothing in the process wraps.
extern "C" int __sigaction( // NOLINT(readability-identifier-naming)
    int, const struct sigaction *, struct sigaction *);

namespace acctwin::runtime {
namespace {

using End = Rehearsal::End;
using Arguments = std::array<uint64_t, 5>;

/// The sixth argument of the calls that the filter lets through.
constexpr uint32_t Pass = 0xacc7f1d5;

/// The descriptors whose place in their file is not the program's too.
std::bitset<1024> Private;

int64_t carryOut(int64_t Number, const Arguments &Given) {
  auto Call = [&] {
    return ownSystemCall(Number, Given[0], Given[1], Given[2], Given[3],
                         Given[4]);
  };
  if (int64_t Result = Call(); Result != -EFAULT)
    return Result;
  setPagesOpen({0, UINT64_MAX}, true);
  int64_t Result = Call();
  setPagesOpen({0, UINT64_MAX}, false);
  return Result;
}

/// Opens a regular file afresh, only to read. False for any other descriptor.
bool makePrivate(uint32_t File) {
  if (File >= Private.size())
    leaveStage(End::Unknown);
  struct stat Status;
  if (ownSystemCall(SYS_fstat, File, addressOf(&Status)) ||
      !S_ISREG(Status.st_mode))
    return false;
  if (Private[File])
    return true;
  char Path[32] = "/proc/self/fd/";
  std::to_chars(Path + sizeof "/proc/self/fd", std::end(Path), File);
  int64_t Own = ownSystemCall(SYS_open, addressOf(Path), O_RDONLY);
  if (Own < 0)
    leaveStage(End::Unknown);
  ownSystemCall(SYS_lseek, Own, ownSystemCall(SYS_lseek, File, 0, SEEK_CUR),
                SEEK_SET);
  ownSystemCall(SYS_dup2, Own, File);
  ownSystemCall(SYS_close, Own);
  return Private[File] = true;
}

/// A file that would be made or emptied is one in memory.
int64_t openFile(uint64_t Folder, Address Path, uint64_t Flags) {
  struct stat Status;
  int64_t Failure =
      carryOut(SYS_newfstatat, {Folder, Path, addressOf(&Status)});
  if (!Failure && !S_ISREG(Status.st_mode) && !S_ISDIR(Status.st_mode))
    leaveStage(End::Unknown);
  if (Flags & (Failure ? O_CREAT : O_TRUNC))
    return ownSystemCall(SYS_memfd_create, addressOf(""));
  return Failure ? Failure : carryOut(SYS_openat, {Folder, Path, O_RDONLY});
}

int64_t pretendToWrite(int64_t Number, const Arguments &Given) {
  uint64_t Size = 0;
  auto Log = [&](Address From, uint64_t Bytes) {
    if (Bytes)
      logAccess({From, Bytes, false});
    Size += Bytes;
  };
  if (Number == SYS_writev) {
    Range List = rangeOf(pointerTo(Given[1]), Given[2] * sizeof(iovec));
    setPagesOpen(List, true);
    for (iovec Each :
         std::span(static_cast<iovec *>(pointerTo(List.Begin)), Given[2]))
      Log(addressOf(Each.iov_base), Each.iov_len);
    setPagesOpen(List, false);
  } else {
    Log(Given[1], Given[2]);
  }
  if (Number != SYS_pwrite64 && makePrivate(Given[0]))
    ownSystemCall(SYS_lseek, Given[0], Size, SEEK_CUR);
  return Size;
}

int64_t readFile(int64_t Number, const Arguments &Given) {
  if (!makePrivate(Given[0]))
    leaveStage(End::Input);
  // A buffer that is partly protected would get a short read.
  Range Buffer = rangeOf(pointerTo(Given[1]), Given[2]);
  setPagesOpen(Buffer, true);
  int64_t Size = carryOut(Number, Given);
  setPagesOpen(Buffer, false);
  if (Size > 0)
    logAccess({Buffer.Begin, uint64_t(Size), true});
  return Size;
}

int64_t answer(int64_t Number, const Arguments &Given) {
  switch (Number) {
  case SYS_read:
  case SYS_pread64:
    return readFile(Number, Given);
  case SYS_write:
  case SYS_writev:
  case SYS_pwrite64:
    return pretendToWrite(Number, Given);
  case SYS_lseek:
    return makePrivate(Given[0]) ? carryOut(Number, Given) : -ESPIPE;
  case SYS_openat:
    return openFile(Given[0], Given[1], Given[2]);
  case SYS_ioctl:
    return uint32_t(Given[1]) == TCGETS ? -ENOTTY : (leaveStage({}), 0);
  case SYS_futex:
    return (Given[1] & FUTEX_CMD_MASK) == FUTEX_WAKE ? 0 : (leaveStage({}), 0);
    // clang-format off
  case SYS_access: case SYS_brk: case SYS_clock_gettime: case SYS_close:
  case SYS_fstat: case SYS_getcwd: case SYS_getdents64: case SYS_geteuid:
  case SYS_getpid: case SYS_getrandom: case SYS_getrusage: case SYS_gettid:
  case SYS_getuid: case SYS_mprotect: case SYS_mremap: case SYS_munmap:
  case SYS_newfstatat: case SYS_readlink: case SYS_sched_getaffinity:
  case SYS_statx: case SYS_sysinfo: case SYS_times: case SYS_uname:
    return carryOut(Number, Given);
  case SYS_fcntl: case SYS_fdatasync: case SYS_flock: case SYS_fsync:
  case SYS_ftruncate: case SYS_madvise: case SYS_mbind: case SYS_rt_sigaction:
  case SYS_rt_sigprocmask:
    return 0;
    // clang-format on
  default:
    leaveStage(End::Unknown);
  }
}

void onSystemCall(int, siginfo_t *Info, void *Context) {
  greg_t *Registers = static_cast<ucontext_t *>(Context)->uc_mcontext.gregs;
  Arguments Given;
  size_t Next = 0;
  for (int Each : {REG_RDI, REG_RSI, REG_RDX, REG_R10, REG_R8})
    Given[Next++] = Registers[Each];
  if (Info->si_arch != AUDIT_ARCH_X86_64)
    leaveStage(End::Unknown);
  Registers[REG_RAX] = answer(Info->si_syscall, Given);
}

} // namespace

int64_t ownSystemCall(int64_t Number, uint64_t First, uint64_t Second,
                      uint64_t Third, uint64_t Fourth, uint64_t Fifth) {
  register uint64_t R10 asm("r10") = Fourth;
  register uint64_t R8 asm("r8") = Fifth;
  register uint64_t R9 asm("r9") = Pass;
  // A later call of the library's must not find the pass still there.
  asm volatile("syscall; xor %%r9d, %%r9d"
               : "+a"(Number), "+r"(R9)
               : "D"(First), "S"(Second), "d"(Third), "r"(R10), "r"(R8)
               : "rcx", "r11", "cc", "memory");
  return Number;
}

void leaveStage(End How) {
  Stage::Own->How = How;
  for (;;)
    ownSystemCall(SYS_exit_group);
}

void handleOnStage(int Signal, void (*Handler)(int, siginfo_t *, void *)) {
  struct sigaction Action{};
  Action.sa_sigaction = Handler;
  Action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  uint64_t Bit = uint64_t{1} << (Signal - 1);
  if (__sigaction(Signal, &Action, nullptr) ||
      ownSystemCall(SYS_rt_sigprocmask, SIG_UNBLOCK, addressOf(&Bit), 0,
                    sizeof Bit))
    leaveStage(End::Unknown);
}

void enterSandbox() {
  constexpr uint32_t Load = BPF_LD | BPF_W | BPF_ABS,
                     IfEqual = BPF_JMP | BPF_JEQ | BPF_K;
  // Each jump counts the lines that it skips, if true and if false.
  static constexpr sock_filter Filter[] = {
      BPF_STMT(Load, offsetof(seccomp_data, arch)),
      BPF_JUMP(IfEqual, AUDIT_ARCH_X86_64, 0, 7),
      BPF_STMT(Load, offsetof(seccomp_data, args[5])),
      BPF_JUMP(IfEqual, Pass, 6, 0),
      BPF_STMT(Load, offsetof(seccomp_data, nr)),
      BPF_JUMP(IfEqual, SYS_rt_sigreturn, 4, 0),
      BPF_JUMP(IfEqual, SYS_mmap, 0, 2),
      BPF_STMT(Load, offsetof(seccomp_data, args[3])),
      BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, MAP_SHARED, 0, 1),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRAP),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
  sock_fprog Program{std::size(Filter), const_cast<sock_filter *>(Filter)};
  if (ownSystemCall(SYS_prctl, PR_SET_NO_NEW_PRIVS, 1))
    leaveStage(End::Unknown);
  handleOnStage(SIGSYS, onSystemCall);
  if (ownSystemCall(SYS_prctl, PR_SET_SECCOMP, SECCOMP_MODE_FILTER,
                    addressOf(&Program)))
    leaveStage(End::Unknown);
}

} // namespace acctwin::runtime
