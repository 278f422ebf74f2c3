// The table of acctwin's flags, from which both parsing and help come.
#include "tools/driver/OwnFlags.h"
#include "acctwin/abi/Gpu.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace acctwin::driver {
namespace {

struct Flag {
  StringLiteral Spelling;
  void (*Apply)(Settings &);
  StringLiteral Help;
};

template <auto Member, auto Value> void set(Settings &Chosen) {
  Chosen.*Member = Value;
}

constexpr Flag Flags[] = {
    {"-fauto-compare", set<&Settings::Compare, CompareMode::All>,
     "Run each region on host and device, with every check"},
    {"-fauto-compare=all", set<&Settings::Compare, CompareMode::All>,
     "The same"},
    {"-fauto-compare=values", set<&Settings::Compare, CompareMode::Values>,
     "Run both, and compare values only"},
    {"-fauto-compare=manual", set<&Settings::Compare, CompareMode::Manual>,
     "Run both, and compare only where the program asks"},
    {"-fno-auto-compare", set<&Settings::Compare, CompareMode::Off>,
     "Run regions on the device only (default)"},
    {"-fdevice-fma", set<&Settings::DeviceFma, true>,
     "Fuse multiplies and adds in device code"},
    {"-fno-device-fma", set<&Settings::DeviceFma, false>,
     "Keep them apart (default for the CPU device)"},
    {"-fimplicit-reduction", set<&Settings::ImplicitReduction, true>,
     "Treat an accumulator with no clause as a reduction (default)"},
    {"-fno-implicit-reduction", set<&Settings::ImplicitReduction, false>,
     "Keep the standard's meaning for it"},
};

constexpr StringLiteral KeepGpuFiles = "--keep-gpu-files=";
constexpr StringLiteral OffloadArch = "--offload-arch=";

bool isGpuName(StringRef Name) {
  if (Name == "native" || Name == abi::FiberTarget)
    return true;
  Name.consume_front(abi::InStepPrefix);
  return (Name.consume_front("sm_") || Name.consume_front("gfx")) &&
         !Name.empty() && isDigit(Name.front());
}

Error readGpus(StringRef List, Settings &Chosen) {
  for (StringRef Name : split(List, ',')) {
    Name = Name.trim();
    if (!isGpuName(Name))
      return createStringError("invalid GPU '" + Name + "' in '" + OffloadArch +
                               List + "'; use a name such as sm_90 or gfx90a");
    Chosen.Gpus.push_back({Name.str()});
  }
  return Error::success();
}

} // namespace

Expected<bool> readOwnFlag(StringRef Word, Settings &Chosen) {
  for (const Flag &Candidate : Flags) {
    if (Word == Candidate.Spelling) {
      Candidate.Apply(Chosen);
      return true;
    }
  }
  if (Word.consume_front(OffloadArch)) {
    if (Error Failure = readGpus(Word, Chosen))
      return Failure;
    return true;
  }
  if (Word.consume_front(KeepGpuFiles)) {
    Chosen.KeptGpuFiles = Word;
    return true;
  }
  if (Word.starts_with("-fauto-compare="))
    return createStringError("invalid value '" + Word.split('=').second +
                             "' in '" + Word + "'; use all, values or manual");
  // Clang's own suggestion would not know these flags.
  constexpr unsigned MaxTypos = 2;
  for (const Flag &Candidate : Flags)
    if (Word.starts_with("-") &&
        Word.edit_distance(Candidate.Spelling, true, MaxTypos) <= MaxTypos)
      return createStringError("unknown argument '" + Word +
                               "'; did you mean '" + Candidate.Spelling + "'?");
  return false;
}

void printOwnFlags(raw_ostream &Out) {
  auto PrintRow = [&](StringRef Spelling, StringRef Help) {
    Out << formatv("  {0,-23} {1}\n", Spelling, Help);
  };
  Out << "\nACCTWIN OPTIONS:\n";
  for (const Flag &Row : Flags)
    PrintRow(Row.Spelling, Row.Help);
  PrintRow("--offload-arch=<gpus>",
           "Add images for GPUs, such as sm_90, gfx90a, native or fibers");
  PrintRow("--keep-gpu-files=<dir>", "Leave each image's IR and PTX there");
  PrintRow("-Minfo", "Say how each loop was scheduled, and why");
  Out << "NVIDIA's -acc, -gpu=, -ta=, -stdpar, -Mpcast, -mp and the rest work "
         "too.\n";
}

} // namespace acctwin::driver
