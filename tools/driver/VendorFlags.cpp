// Reads NVIDIA's and PGI's flags as acctwin's settings.
#include "tools/driver/VendorFlags.h"
#include "lib/gpu/Toolkits.h"
#include "tools/driver/VendorSpellings.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace acctwin::driver {
namespace {

void ignore(const Twine &Flag, Settings &Chosen,
            StringRef Reason = "it has no meaning for acctwin") {
  std::string Message = ("ignoring '" + Flag + "': " + Reason).str();
  if (!is_contained(Chosen.Ignored, Message))
    Chosen.Ignored.push_back(std::move(Message));
}

/// The items of a list, without the empty ones that Makefile variables leave.
SmallVector<StringRef> itemsOf(StringRef List) {
  SmallVector<StringRef> Items;
  SplitString(List, Items, ", \t");
  return Items;
}

bool isComputeCapability(StringRef Item) {
  if (Item == "ccall" || Item == "ccall-major" || Item == "ccnative")
    return true;
  return (Item.consume_front("cc") || Item.consume_front("sm_")) &&
         !Item.empty() && isDigit(Item.front());
}

/// Making images for every GPU would take long, so `ccall` means this
/// machine's.
std::string gpuOfCapability(StringRef Item) {
  if (!Item.consume_front("cc"))
    return Item.str();
  return isDigit(Item.front()) ? "sm_" + Item.str() : "native";
}

/// What follows a second colon only chooses an allocator.
std::optional<abi::MemoryMode> memoryNamed(StringRef Item) {
  if (Item == "nomanaged" || Item == "nounified")
    return abi::MemoryMode::Separate;
  Item.consume_front("mem:");
  return abi::parseWord<abi::MemoryMode>(Item.split(':').first);
}

/// Reads one item of -gpu= or of -ta=tesla:, which \p Prefix spells.
void readGpuItem(StringRef Prefix, StringRef Item, Settings &Chosen) {
  if (Item == "autocompare") {
    Chosen.Compare = CompareMode::All;
  } else if (Item == "redundant") {
    // autocompare implies redundant, so naming both means autocompare.
    if (Chosen.Compare == CompareMode::Off)
      Chosen.Compare = CompareMode::Manual;
  } else if (Item == "fma" || Item == "nofma") {
    Chosen.DeviceFma = Item == "fma";
  } else if (isComputeCapability(Item)) {
    Chosen.Gpus.push_back({gpuOfCapability(Item), /*IsRequired=*/false});
  } else if (std::optional<abi::MemoryMode> Memory = memoryNamed(Item)) {
    // With `unified`, `managed` too only chooses an allocator.
    if (Chosen.Memory != abi::MemoryMode::Unified ||
        !Item.ends_with("managed") || Item.starts_with("mem:"))
      Chosen.Memory = Memory;
  } else {
    ignore(Prefix + Item, Chosen);
  }
}

/// Reads the list of -ta=, in which `tesla:a,b` and `tesla,a,b` are the same.
void readTargets(StringRef List, Settings &Chosen) {
  StringRef Prefix = "-ta=";
  for (StringRef Item : itemsOf(List)) {
    auto [Target, Rest] = Item.split(':');
    if (Target == "tesla" || Target == "nvidia") {
      Prefix = Target == "tesla" ? "-ta=tesla:" : "-ta=nvidia:";
      for (StringRef Part : split(Rest, ':'))
        if (!Part.empty())
          readGpuItem(Prefix, Part, Chosen);
    } else if (Target == "host" || Target == "multicore") {
      ignore("-ta=" + Item, Chosen,
             "ACC_DEVICE_TYPE chooses the device when the program runs");
    } else {
      readGpuItem(Prefix, Item, Chosen);
    }
  }
}

void readAccItems(StringRef List, Settings &Chosen) {
  for (StringRef Item : itemsOf(List))
    if (Item == "host")
      ignore("-acc=host", Chosen,
             "ACC_DEVICE_TYPE chooses the device when the program runs");
    else if (Item != "gpu" && Item != "multicore")
      ignore("-acc=" + Item, Chosen);
}

void readInfoItems(StringRef List, Settings &Chosen) {
  if (List.empty())
    Chosen.LoopInfo = true;
  for (StringRef Item : itemsOf(List))
    if (Item == "accel" || Item == "acc" || Item == "all")
      Chosen.LoopInfo = true;
    else
      ignore("-Minfo=" + Item, Chosen);
}

void readOpenMPItems(StringRef List, Settings &Chosen) {
  Chosen.OpenMP = true;
  for (StringRef Item : itemsOf(List))
    if (Item != "multicore")
      ignore("-mp=" + Item, Chosen, "OpenMP runs on the host's threads");
}

/// `multicore` runs the loops in the host's own memory.
void readStdpar(StringRef List, Settings &Chosen) {
  Chosen.Stdpar = true;
  if (List == "multicore")
    Chosen.Memory = abi::MemoryMode::Unified;
}

/// Takes CUDA's runtime, and the libraries in \p Names.
void readCudaFlag(StringRef Word, StringRef Names, Settings &Chosen) {
  std::string Folder = findCudaLibraries();
  // The annotations need no library.
  if (Folder.empty() && Names != "nvtx" && Names != "nvtx3")
    ignore(Word, Chosen,
           "CUDA's libraries were not found; set CUDA_HOME to their toolkit");
  if (Folder.empty())
    return;
  for (StringRef Item : itemsOf(Names)) {
    std::string Name = Item.lower() == "cublaslt" ? "cublasLt" : Item.lower();
    if (sys::fs::exists(Twine(Folder) + "/lib" + Name + ".so"))
      Chosen.CudaLibraries.push_back(Name);
    else if (Word.contains('=') && !StringRef(Name).starts_with("nvtx"))
      ignore("-cudalib=" + Item, Chosen,
             "the toolkit has no such library; name it with -L and -l");
  }
  Chosen.CudaLibraries.emplace_back("cudart");
}

/// Older makefiles put a space after -acc.
bool isAccWord(StringRef Word) {
  return is_contained({"strict", "verystrict", "autopar", "noautopar",
                       "required", "norequired", "routineseq", "noroutineseq",
                       "sync", "wait", "nowait", "legacy"},
                      Word);
}

} // namespace

unsigned readVendorFlag(ArrayRef<const char *> Words, Settings &Chosen) {
  StringRef Word = Words.front();
  auto [Name, List] = Word.split('=');
  if (Word == "-acc" && Words.size() > 1 && isAccWord(Words[1])) {
    ignore(Word + " " + Words[1], Chosen);
    return 2;
  }

  if (Name == "-acc") {
    readAccItems(List, Chosen);
  } else if (Name == "-gpu") {
    for (StringRef Item : itemsOf(List))
      readGpuItem("-gpu=", Item, Chosen);
  } else if (Name == "-ta") {
    readTargets(List, Chosen);
  } else if (Name == "-Minfo") {
    readInfoItems(List, Chosen);
  } else if (Word == "-Mnoinfo") {
    Chosen.LoopInfo = false;
  } else if (Name == "-mp") {
    readOpenMPItems(List, Chosen);
  } else if (Word == "-nomp" || Word == "-Mnoopenmp") {
    Chosen.OpenMP = false;
  } else if (Word == "-fast" || Word == "-fastsse") {
    Chosen.Fast = true;
  } else if (Name == "-stdpar") {
    readStdpar(List, Chosen);
  } else if (Word == "-nostdpar") {
    Chosen.Stdpar = false;
  } else if (Name == "-cuda" || Name == "-Mcuda" || Word == "-cudaforlibs") {
    readCudaFlag(Word, "", Chosen);
  } else if (Name == "-cudalib" || Name == "-Mcudalib") {
    readCudaFlag(Word,
                 List.empty() ? "cublas,cufft,curand,cusolver,cusparse,nccl"
                              : List,
                 Chosen);
  } else if (Word == "-noswitcherror") {
    Chosen.ToleratesUnknown = true;
  } else if (Word == "-Mpcast" || Word == "--restrict") {
    // They allow compare directives and C++'s `restrict`, as we always do.
  } else {
    IdleFlag Idle = findIdleFlag(Words);
    if (Idle.Words)
      ignore(join(SmallVector<StringRef>(Words.take_front(Idle.Words)), " "),
             Chosen, Idle.Reason);
    return Idle.Words;
  }
  return 1;
}

} // namespace acctwin::driver
