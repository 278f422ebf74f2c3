// What the stand-ins for NVIDIA's driver and AMD's runtime share. They log the
// calls that matter to stderr, and give out addresses that fault if the host
// uses them.
//
//   GPUS      lists the GPUs, between commas
//   FAIL      names a call that fails
//   CALLS     if it is set, every call is logged
//   KERNELS   the in-step image that runs each launch, from --keep-gpu-files
//   PRETEND   without that, each launch claims to have run
#pragma once
#include "acctwin/abi/GpuLaunch.h"

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <elf.h>
#include <functional>
#include <map>
#include <mutex>
#include <span>
#include <sstream>
#include <string>
#include <sys/mman.h>
#include <vector>

namespace standin {

using Pointer = uint64_t;

inline std::vector<std::string> listGpus(const char *Default) {
  const char *Given = std::getenv("GPUS");
  std::istringstream List(Given ? Given : Default);
  std::vector<std::string> Names;
  for (std::string Name; std::getline(List, Name, ',');)
    if ((Name[0] == 'g') == (Default[0] == 'g')) // Of the same maker.
      Names.push_back(Name);
  return Names;
}

/// Logs the call, and says whether it is to fail.
inline bool fails(const char *Call) {
  if (std::getenv("CALLS"))
    std::fprintf(stderr, "call: %s\n", Call);
  const char *Named = std::getenv("FAIL");
  return Named && !std::strcmp(Named, Call);
}

/// The memory of all the GPUs, and the work that a library has queued on them.
class Gpus {
public:
  static constexpr Pointer Base = Pointer(2) << 44;
  static constexpr uint64_t Capacity = uint64_t(8) << 30;

  static Gpus &get() {
    static auto &Only = *new Gpus;
    return Only;
  }

  /// 0 if there is no room. Like a driver, it soon reuses an address.
  Pointer allocate(uint64_t Size) {
    std::scoped_lock Lock(Mutex);
    Pointer Next = Base;
    for (auto [Begin, Length] : Allocations) {
      if (Begin - Next >= Size)
        break;
      Next = (Begin + Length + 255) & -256;
    }
    if (Size > Base + Capacity - Next)
      return 0;
    Allocations[Next] = Size;
    Ids[Next] = ++LastId;
    return Next;
  }

  /// Memory that the host may use too.
  Pointer allocateManaged(uint64_t Size) {
    std::scoped_lock Lock(Mutex);
    auto Begin = Pointer(mmap(nullptr, Size, PROT_READ | PROT_WRITE,
                              MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    Allocations[Begin] = Size;
    return Begin;
  }

  void release(Pointer Begin) {
    std::scoped_lock Lock(Mutex);
    Allocations.erase(Begin);
  }

  /// The start and size of the allocation around \p At, or zeros.
  std::pair<Pointer, uint64_t> find(Pointer At) {
    std::scoped_lock Lock(Mutex);
    auto After = Allocations.upper_bound(At);
    if (After == Allocations.begin() || At - (--After)->first >= After->second)
      return {};
    return *After;
  }

  uint64_t idOf(Pointer Begin) {
    std::scoped_lock Lock(Mutex);
    return Ids[Begin];
  }

  /// Does \p Work with the memory open to the host.
  void run(const std::function<void()> &Work) {
    std::scoped_lock Lock(Mutex);
    mprotect(Memory, Capacity, PROT_READ | PROT_WRITE);
    Work();
    mprotect(Memory, Capacity, PROT_NONE);
  }

  /// As late as a GPU might: when something waits for \p Stream.
  void runLater(const void *Stream, std::function<void()> Work) {
    std::scoped_lock Lock(Mutex);
    Pending.emplace_back(Stream, std::move(Work));
  }

  bool isBusy(const void *Stream) {
    std::scoped_lock Lock(Mutex);
    return std::ranges::count(Pending, Stream, &Task::first) != 0;
  }

  /// Waits for \p Stream or, if it is null, for all.
  void finish(const void *Stream) {
    std::scoped_lock Lock(Mutex);
    std::erase_if(Pending, [&](const auto &Each) {
      bool IsDue = !Stream || Each.first == Stream;
      if (IsDue)
        run(Each.second);
      return IsDue;
    });
  }

private:
  using Task = std::pair<const void *, std::function<void()>>;

  void *Memory = mmap(reinterpret_cast<void *>(Base), Capacity, PROT_NONE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE |
                          MAP_FIXED_NOREPLACE,
                      -1, 0);
  std::recursive_mutex Mutex;
  std::map<Pointer, uint64_t> Allocations, Ids;
  uint64_t LastId = 0;
  std::vector<Task> Pending;
};

template <class To, class From> void copy(To Target, From Source, size_t Size) {
  Gpus::get().run([&] {
    std::memmove(reinterpret_cast<void *>(Target),
                 reinterpret_cast<const void *>(Source), Size);
  });
}

/// What a library call does, as far as the runtime can tell.
inline void fillLater(const void *Stream, Pointer First, uint32_t Value,
                      size_t Count) {
  Gpus::get().runLater(Stream, [=] {
    std::fill_n(reinterpret_cast<uint32_t *>(First), Count, Value);
  });
}

inline std::span<const Elf64_Shdr> sectionsOf(const char *Image) {
  const auto *Header = reinterpret_cast<const Elf64_Ehdr *>(Image);
  return {reinterpret_cast<const Elf64_Shdr *>(Image + Header->e_shoff),
          Header->e_shnum};
}

struct Kernel {
  std::string Name;
  uint32_t ParameterBytes = 0;
};

struct Grid {
  int Gpu;
  uint32_t Blocks;
  uint32_t Lanes;
};

/// Says whether the kernel could be run.
inline bool launch(const char *Maker, const Kernel &Code, Grid Shape,
                   const void *Parameters) {
  // On x86-64, the words after the sixth go on the stack, as a large struct
  // does.
  struct {
    std::array<uint64_t, 6> First;
    std::array<uint64_t, 506> Rest;
  } Words{};
  std::memcpy(&Words, Parameters, Code.ParameterBytes);
  acctwin::abi::GpuLaunch Launch{};
  std::memcpy(&Launch, static_cast<const uint64_t *>(Parameters) + 1,
              sizeof Launch);
  std::fprintf(stderr, "%s: launch %s on GPU %d, %u blocks of %u\n", Maker,
               Code.Name.c_str(), Shape.Gpu, Shape.Blocks, Shape.Lanes);
  if (Shape.Blocks != Launch.Blocks || Shape.Lanes != Launch.Lanes)
    return false;
  const char *Image = std::getenv("KERNELS");
  if (!Image) {
    Launch.Status->Ran = std::getenv("PRETEND") != nullptr;
    return true;
  }
  static void *const Library = dlopen(Image, RTLD_NOW);
  auto *Entry = reinterpret_cast<void (*)(
      uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t,
      decltype(Words.Rest))>(Library ? dlsym(Library, Code.Name.c_str())
                                     : nullptr);
  if (Entry)
    Gpus::get().run([&] {
      auto [A, B, C, D, E, F] = Words.First;
      Entry(A, B, C, D, E, F, Words.Rest);
    });
  return Entry;
}

} // namespace standin
