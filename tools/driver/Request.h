// What one command line asks of a compiler driver.
#pragma once
#include "acctwin/abi/Vocabulary.h"
#include <optional>
#include <string>
#include <vector>

namespace acctwin::driver {

enum class CompareMode { Off, All, Values, Manual };

struct GpuChoice {
  std::string Name; ///< Such as "sm_90", or "native".
  /// A vendor's spelling is not, so that its makefiles work with no toolkit.
  bool IsRequired = true;
};

/// The choices made with acctwin's flags or NVIDIA's spellings of them.
struct Settings {
  CompareMode Compare = CompareMode::Off;
  /// Empty leaves the choice to each device.
  std::optional<bool> DeviceFma;
  bool ImplicitReduction = true;
  bool LoopInfo = false;
  bool OpenMP = false;
  bool Fast = false;
  bool Stdpar = false;
  /// Empty leaves the choice to Stdpar.
  std::optional<abi::MemoryMode> Memory;
  /// Flags that the compiler does not know are ignored, with a warning.
  bool ToleratesUnknown = false;
  std::vector<GpuChoice> Gpus;
  /// A vendor's flag asked for this machine's GPU, and there is none.
  bool LacksGpu = false;
  /// Where the GPU linker leaves its intermediate files, if anywhere.
  std::string KeptGpuFiles;
  /// Those of CUDA's toolkit that -cuda and -cudalib ask for, as -l names them.
  std::vector<std::string> CudaLibraries;
  /// One message for each vendor word that has no effect.
  std::vector<std::string> Ignored;

  abi::MemoryMode memory() const {
    return Memory.value_or(Stdpar ? abi::MemoryMode::Managed
                                  : abi::MemoryMode::Separate);
  }
};

/// The kinds of input on a command line.
struct InputKinds {
  bool C = false;
  bool Cxx = false;
  bool Fortran = false;
  /// Something that reaches the linker unless a flag stops Clang earlier.
  /// A header to precompile does not.
  bool Linkable = false;
};

/// A command line, divided between acctwin and Clang.
struct Request {
  Settings Chosen;
  InputKinds Inputs;
  bool RunsFlang = false; ///< In Clang's place.

  /// Clang's arguments, unchanged and in their order.
  std::vector<std::string> Forwarded;
  /// Clang's arguments that nothing may follow: `--` with its files, or a flag
  /// that lacks its value.
  std::vector<std::string> Tail;
  /// The flags among Forwarded that can change what a program computes.
  std::vector<std::string> NumericFlags;
  /// The macros named by -D.
  std::vector<std::string> DefinedMacros;
  /// The folders named by -I.
  std::vector<std::string> IncludeFolders;
  /// The flag that asks for a static executable, if any.
  std::string StaticFlag;
  /// The values of --ld-path= and -fuse-ld=.
  std::string LinkerPath;
  std::string LinkerKind;

  /// Whether Clang will make an executable or a shared library.
  bool Links = false;
  bool DefaultLibraries = true;
  bool WarningsAreErrors = false;
  bool WarningsAreOff = false;
  bool ShowsHelp = false;
  bool ShowsVersion = false;
};

} // namespace acctwin::driver
