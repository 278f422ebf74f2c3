// printf, assert and exit. The host prints the messages after the launch.
#include "runtime/gpu/library/Format.h"
#include "runtime/gpu/library/Gang.h"

namespace acctwin::library {
namespace {

/// Only measures, if it has nowhere to write.
struct Packer {
  char *Into;
  uint64_t Size = 0;

  void addByte(char Byte) {
    if (Into)
      Into[Size] = Byte;
    ++Size;
  }
  void addWord(uint64_t Word) {
    for (unsigned Shift = 0; Shift < 64; Shift += 8)
      addByte(static_cast<char>(Word >> Shift));
  }
  /// A negative \p Limit is none.
  void addText(const char *Text, int Limit = -1) {
    for (; Limit != 0 && *Text; Limit -= Limit > 0)
      addByte(*Text++);
    addByte(0);
  }
};

[[gnu::noinline]] uint64_t pack(char *Into, const char *Format,
                                const uint64_t *Arguments, uint64_t Count) {
  Packer Out{Into};
  Out.addText(Format);
  uint64_t Taken = 0;
  auto Take = [&] { return Taken < Count ? Arguments[Taken++] : 0; };
  for (Conversion Next = findConversion(Format); Next.Letter;
       Next = findConversion(Next.End)) {
    for (unsigned Star = 0; Star < Next.Stars; ++Star) {
      uint64_t Given = Take();
      Out.addWord(Given);
      if (Next.StarPrecision)
        Next.Precision = static_cast<int>(Given);
    }
    if (Next.Letter == 's') {
      const auto *Text = reinterpret_cast<const char *>(Take());
      Out.addText(Text ? Text : "(null)", Next.Precision);
    } else if (takesArgument(Next.Letter)) {
      Out.addWord(Take());
    }
  }
  return Out.Size;
}

/// It is not given the lane, which would then have to be in memory.
[[gnu::noinline]] void print(GpuState &State, abi::GpuStatus &Status,
                             uint64_t Stream, const char *Format,
                             const uint64_t *Arguments, uint64_t Count) {
  using abi::GpuMessage;
  uint64_t Size =
      (sizeof(GpuMessage) + pack(nullptr, Format, Arguments, Count) + 7) & -8;
  uint64_t Start =
      __atomic_fetch_add(&State.OutputUsed, Size, __ATOMIC_RELAXED);
  if (Start == 0)
    noteChange(Status);
  if (Start >= State.OutputSize)
    return;
  auto *Message = reinterpret_cast<GpuMessage *>(State.Output + Start);
  Message->Size = Start + Size <= State.OutputSize ? Size : 0;
  if (!Message->Size)
    return;
  Message->Stream = Stream;
  pack(reinterpret_cast<char *>(Message + 1), Format, Arguments, Count);
}

constexpr uint64_t StandardError = 2;

} // namespace

extern "C" {

ACCTWIN_INLINE void __acctwin_gpu_print(uint64_t Stream, const char *Format,
                                        const uint64_t *Arguments,
                                        uint64_t Count) {
  print(*launch().State, *launch().Status, Stream, Format, Arguments, Count);
}

[[noreturn]] ACCTWIN_INLINE void __acctwin_gpu_exit(int Status) {
  if (claimStop(GpuStop::Exited))
    launch().State->ExitStatus = Status;
  __acctwin_gpu_leave();
}

/// Stands for a call that does not return. \p Deed says which.
[[noreturn]] ACCTWIN_INLINE void __acctwin_gpu_abort(const char *Deed) {
  uint64_t Text = uintptr_t(Deed);
  if (claimStop(GpuStop::Aborted))
    __acctwin_gpu_print(StandardError, "GPU code %s\n", &Text, 1);
  __acctwin_gpu_leave();
}

[[noreturn]] ACCTWIN_INLINE void
__acctwin_gpu_assert_fail(const char *Condition, const char *File,
                          unsigned Line, const char *Function) {
  uint64_t Parts[]{uintptr_t(File), Line, uintptr_t(Function),
                   uintptr_t(Condition)};
  if (claimStop(GpuStop::Aborted))
    __acctwin_gpu_print(StandardError, "%s:%u: %s: Assertion `%s' failed.\n",
                        Parts, sizeof Parts / sizeof *Parts);
  __acctwin_gpu_leave();
}

} // extern "C"
} // namespace acctwin::library
