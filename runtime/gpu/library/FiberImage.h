// What every image needs whose lanes are fibers on x86-64. An image includes it
// once.
#pragma once
#include <cstdint>
#include <cstring>
#include <dlfcn.h>
#include <unistd.h>

// The linker's names for the ends of this image.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" [[gnu::visibility("hidden")]] char __ehdr_start[], _end[];
// NOLINTEND(readability-identifier-naming)

namespace acctwin::library {

/// Stores this fiber's stack pointer in \p Saved, and resumes \p Next.
[[gnu::naked, gnu::noinline]] static void switchFiber(char ** /*Saved*/,
                                                      char * /*Next*/) {
  asm("push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15;"
      "mov %rsp, (%rdi); mov %rsi, %rsp;"
      "pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp; ret");
}

/// The stack pointer of a fiber that will run \p Start on the stack below
/// \p Top.
static char *prepareFiber(char *Top, void (*Start)()) {
  constexpr unsigned SavedRegisters = 6;
  void (*Returns[])() = {Start, nullptr};
  std::memcpy(Top - sizeof Returns, static_cast<void *>(Returns),
              sizeof Returns);
  return Top - sizeof Returns - (SavedRegisters * sizeof(void *));
}

/// The image's variables stand for a block's shared memory.
static bool isInImage(const void *Pointer) {
  return uintptr_t(__ehdr_start) <= uintptr_t(Pointer) &&
         uintptr_t(Pointer) < uintptr_t(_end);
}

/// libomptarget loads the image from a temporary file, and leaves it behind.
[[gnu::constructor]] static void removeTemporaryFile() {
  Dl_info Image;
  if (dladdr(__ehdr_start, &Image) && std::strstr(Image.dli_fname, "/tmpfile"))
    unlink(Image.dli_fname);
}

} // namespace acctwin::library
