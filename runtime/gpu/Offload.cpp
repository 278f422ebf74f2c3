// The calls that are made to libomptarget, which is loaded on first use.
//
// LLVM installs no header for them. The layouts are those of LLVM 22's
// offload/include/Shared/APITypes.h, which compiled programs rely on too.
#include "runtime/gpu/Offload.h"
#include "lib/gpu/Toolkits.h"
#include "lib/session/Session.h"

#include <array>
#include <csignal>
#include <dlfcn.h>
#include <filesystem>

namespace acctwin::runtime::offload {
namespace {

struct Entry {
  uint64_t Reserved = 0;
  uint16_t Version = 1;
  uint16_t Kind = 1; ///< OpenMP.
  uint32_t Flags = 0;
  const void *Key;
  const char *Name;
  uint64_t Size = 0;
  uint64_t Data = 0;
  void *Auxiliary = nullptr;
};

struct Image {
  const char *Begin, *End;
  Entry *FirstEntry, *EndOfEntries;
};

struct Binary {
  int32_t ImageCount;
  Image *Images;
  Entry *FirstEntry, *EndOfEntries;
};

struct KernelArguments {
  uint32_t Version = 3;
  uint32_t Count;
  void **Bases, **Values;
  int64_t *Sizes, *Types;
  void **Names = nullptr, **Mappers = nullptr;
  uint64_t Trips = 0;
  uint64_t Flags = 0;
  std::array<uint32_t, 3> Blocks, Lanes;
  uint32_t SharedBytes = 0;
};

/// A parameter that is passed as it is, and not mapped.
constexpr int64_t LiteralParameter = 0x120;

struct {
  void (*Start)();
  void (*Register)(Binary *);
  int (*CountDevices)();
  int (*HostDevice)();
  const char *(*NameOf)(int);
  void *(*Allocate)(size_t, int);
  void (*Free)(void *, int);
  void *(*AllocatePinned)(size_t, int);
  void (*FreePinned)(void *, int);
  int (*Copy)(void *, const void *, size_t, size_t, size_t, int, int);
  int (*Launch)(void *, int64_t, int32_t, int32_t, const void *,
                KernelArguments *);
} Calls;

thread_local const std::function<std::string()> *PendingFailure = nullptr;
struct sigaction OuterHandler;

/// libomptarget prints the driver's error, and then aborts.
void handleAbort(int Signal) {
  if (PendingFailure)
    failTool((*PendingFailure)());
  sigaction(Signal, &OuterHandler, nullptr);
  raise(Signal);
}

/// Lets libomptarget find each driver that is loaded; see CMakeLists.txt.
void loadDriverAliases() {
  Dl_info Runtime;
  if (!dladdr(&Calls, &Runtime))
    return;
  auto Folder = std::filesystem::path(Runtime.dli_fname).parent_path();
  for (std::string Name : {"libcuda.so", "libhsa-runtime64.so"})
    if (dlopen((Name + ".1").c_str(), RTLD_LAZY | RTLD_NOLOAD))
      dlopen((Folder / "acctwin-gpu" / Name).c_str(), RTLD_LAZY);
}

std::string open() {
  loadDriverAliases();
  void *Library = dlopen(OffloadLibrary, RTLD_NOW);
  if (!Library)
    Library = dlopen(
        (ACCTWIN_LLVM_LIB "/" + std::string(OffloadLibrary)).c_str(), RTLD_NOW);
  if (!Library)
    return std::string("libomptarget cannot be loaded (") + dlerror() + "); " +
           OffloadAdvice;
  std::string Problem;
  auto Find = [&]<class Function>(Function &Into, const char *Name) {
    Into = reinterpret_cast<Function>(dlsym(Library, Name));
    if (!Into)
      Problem = std::string(OffloadLibrary) + " lacks " + Name;
  };
  Find(Calls.Start, "__tgt_rtl_init");
  Find(Calls.Register, "__tgt_register_lib");
  Find(Calls.CountDevices, "omp_get_num_devices");
  Find(Calls.HostDevice, "omp_get_initial_device");
  Find(Calls.NameOf, "omp_get_uid_from_device");
  Find(Calls.Allocate, "omp_target_alloc");
  Find(Calls.Free, "omp_target_free");
  Find(Calls.AllocatePinned, "llvm_omp_target_alloc_host");
  Find(Calls.FreePinned, "llvm_omp_target_free_host");
  Find(Calls.Copy, "omp_target_memcpy");
  Find(Calls.Launch, "__tgt_target_kernel");
  if (!Problem.empty())
    return Problem;
  // It is never shut down, as directives may run in any destructor.
  Calls.Start();
  struct sigaction Action{};
  Action.sa_handler = handleAbort;
  sigaction(SIGABRT, &Action, &OuterHandler);
  return "";
}

/// While it lives, an abort on this thread ends the run with a message.
class AbortMeans {
public:
  explicit AbortMeans(const std::function<std::string()> &Text) {
    PendingFailure = &Text;
  }
  ~AbortMeans() { PendingFailure = nullptr; }
  AbortMeans(const AbortMeans &) = delete;
};

} // namespace

const std::string &load() {
  static const std::string &Problem = *new std::string(open());
  return Problem;
}

void addImages(std::span<const abi::GpuImage *const> Images,
               std::span<const char *const> Kernels) {
  struct Registration {
    std::vector<Entry> Entries;
    std::vector<Image> Images;
    Binary Whole;
  };
  auto &Kept = *new Registration;
  for (const char *Name : Kernels)
    Kept.Entries.push_back({.Key = Name, .Name = Name});
  Entry *First = Kept.Entries.data(), *End = First + Kernels.size();
  for (const abi::GpuImage *Each : Images)
    Kept.Images.push_back({Each->Bytes, Each->Bytes + Each->Size, First, End});
  Kept.Whole = {static_cast<int32_t>(Images.size()), Kept.Images.data(), First,
                End};
  Calls.Register(&Kept.Whole);
}

std::vector<std::string> listDevices() {
  const std::function<std::string()> Failure = [] {
    return "the driver could not load the program's GPU image; it may be older "
           "than the toolkit";
  };
  AbortMeans Guard(Failure);
  std::vector<std::string> Names;
  for (int Device = 0; Device < Calls.CountDevices(); ++Device) {
    const char *Name = Calls.NameOf(Device);
    Names.emplace_back(Name ? Name : "");
  }
  return Names;
}

Address allocate(int Device, uint64_t Size) {
  return addressOf(Calls.Allocate(Size, Device));
}

void release(int Device, Address Memory) {
  Calls.Free(pointerTo(Memory), Device);
}

Address allocatePinned(int Device, uint64_t Size) {
  return addressOf(Calls.AllocatePinned(Size, Device));
}

void releasePinned(int Device, Address Memory) {
  Calls.FreePinned(pointerTo(Memory), Device);
}

bool copy(int Device, Route Way, Address To, Address From, uint64_t Size) {
  int Host = Calls.HostDevice();
  return !Size || Calls.Copy(pointerTo(To), pointerTo(From), Size, 0, 0,
                             Way == Route::ToHost ? Host : Device,
                             Way == Route::ToDevice ? Host : Device) == 0;
}

bool launch(int Device, const char *Kernel, Shape Size,
            std::span<uint64_t> Words,
            const std::function<std::string()> &Failure) {
  auto **Values = reinterpret_cast<void **>(Words.data());
  std::vector<int64_t> Sizes(Words.size(), sizeof(uint64_t));
  std::vector<int64_t> Types(Words.size(), LiteralParameter);
  KernelArguments Arguments{.Count = static_cast<uint32_t>(Words.size()),
                            .Bases = Values,
                            .Values = Values,
                            .Sizes = Sizes.data(),
                            .Types = Types.data(),
                            .Blocks = {Size.Blocks, 1, 1},
                            .Lanes = {Size.Lanes, 1, 1}};
  AbortMeans Guard(Failure);
  return Calls.Launch(nullptr, Device, static_cast<int32_t>(Size.Blocks),
                      static_cast<int32_t>(Size.Lanes), Kernel,
                      &Arguments) == 0;
}

} // namespace acctwin::runtime::offload
