// Adds the plugin, the headers and the runtime to the user's arguments. Ours go
// first wherever they can, so that the user's override them.
#include "tools/driver/ClangCommand.h"
#include "acctwin/abi/Keys.h"
#include "acctwin/abi/Managed.h"
#include "lib/gpu/Toolkits.h"
#include "clang/Config/config.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace acctwin::driver {
namespace {

using Arguments = std::vector<std::string>;

void add(Arguments &Out, std::initializer_list<std::string> Words) {
  Out.insert(Out.end(), Words);
}

/// -Wl, would split a path at its commas.
void addForLinker(Arguments &Out, std::initializer_list<std::string> Words) {
  for (const std::string &Word : Words)
    add(Out, {"-Xlinker", Word});
}

const char *nameOf(CompareMode Mode) {
  switch (Mode) {
  case CompareMode::Off:
    return "off";
  case CompareMode::All:
    return "all";
  case CompareMode::Values:
    return "values";
  case CompareMode::Manual:
    return "manual";
  }
  llvm_unreachable("unknown CompareMode");
}

/// Clang's spelling of the vendor flags that are not the plugin's business.
Arguments translatedFlags(const Settings &Chosen) {
  Arguments Flags;
  if (Chosen.Fast)
    Flags.emplace_back("-O2");
  if (Chosen.OpenMP)
    Flags.emplace_back("-fopenmp");
  return Flags;
}

/// The flags that a golden file records as the origin of its values.
std::string provenance(const Request &Asked) {
  Arguments Flags = translatedFlags(Asked.Chosen);
  append_range(Flags, Asked.NumericFlags);
  if (std::optional<bool> Fma = Asked.Chosen.DeviceFma)
    Flags.emplace_back(*Fma ? "-fdevice-fma" : "-fno-device-fma");
  if (!Asked.Chosen.ImplicitReduction)
    Flags.emplace_back("-fno-implicit-reduction");
  return join(Flags, " ");
}

void addPluginSettings(Arguments &Out, const Request &Asked) {
  auto Set = [&](auto Typed, StringRef Value) {
    StringRef Key = Typed.Spelling;
    if (Asked.RunsFlang)
      add(Out, {"-mllvm", ("-acctwin=" + Key + "=" + Value).str()});
    else
      Out.push_back(("-fplugin-arg-acctwin-" + Key + "=" + Value).str());
  };
  const Settings &Chosen = Asked.Chosen;
  Set(key::Compare, nameOf(Chosen.Compare));
  Set(key::ImplicitReduction, Chosen.ImplicitReduction ? "on" : "off");
  if (Chosen.DeviceFma)
    Set(key::FmaSetting, *Chosen.DeviceFma ? "on" : "off");
  if (!Chosen.Gpus.empty())
    Set(key::Gpus,
        join(map_range(Chosen.Gpus, std::mem_fn(&GpuChoice::Name)), ","));
  if (Chosen.memory() != abi::MemoryMode::Separate)
    Set(key::Memory, abi::spell(Chosen.memory()));
  if (Chosen.Stdpar)
    Set(key::Stdpar, "on");
  if (Chosen.LoopInfo)
    Set(key::Info, "on");
  if (std::string Flags = provenance(Asked); !Flags.empty())
    Set(key::Flags, Flags);
}

void addMacros(Arguments &Out, const Request &Asked) {
  // A second definition of a macro that the user defines would draw a warning.
  auto Define = [&](const std::string &Name, const char *Value) {
    if (!is_contained(Asked.DefinedMacros, Name))
      Out.push_back("-D" + Name + "=" + Value);
  };
  // Clang claims the version that it parses; the runtime is OpenACC 3.3.
  Out.emplace_back("-U_OPENACC");
  Define("_OPENACC", "202211");
  Define("__ACCTWIN__", "1");
  if (Asked.Inputs.Cxx)
    Define("restrict", "__restrict");
}

/// Lets the C that older compilers accept through, with warnings.
void addOldCTolerance(Arguments &Out, const Request &Asked) {
  // -Wno-error=NAME would outrank the user's -Werror, whatever the order.
  if (!Asked.Inputs.C || (Asked.WarningsAreErrors && !Asked.WarningsAreOff))
    return;
  add(Out,
      {"-Wno-error=implicit-function-declaration", "-Wno-error=implicit-int",
       "-Wno-error=int-conversion", "-Wno-error=incompatible-pointer-types",
       "-Wno-error=return-mismatch"});
}

void addCompileFlags(Arguments &Out, const Request &Asked,
                     const std::string &Prefix) {
  add(Out, {"--start-no-unused-arguments", "-fopenacc"});
  // Clang warns that directives "will result in no runtime behavior" before it
  // reads any -W flag. Only -fclangir stops that, and in a Clang built without
  // ClangIR it does nothing else.
  if (!CLANG_ENABLE_CIR)
    add(Out, {"-Xclang", "-fclangir"});
  // Named here, /usr/include would come before the C++ library's wrappers.
  if (Prefix != "/usr")
    add(Out, {"-isystem", Prefix + "/include"});
  if (std::string Cuda =
          Asked.Chosen.CudaLibraries.empty() ? "" : findCudaHeaders();
      !Cuda.empty())
    add(Out, {"-idirafter", Cuda});
  add(Out, {"-idirafter", Prefix + "/include/nvtx"});
  std::string Plugin = Prefix + "/lib/acctwin-plugin.so";
  add(Out, {"-fplugin=" + Plugin, "-fpass-plugin=" + Plugin});
  // A finding names a function's own variable as its IR does.
  if (Asked.Chosen.Compare == CompareMode::All)
    Out.emplace_back("-fno-discard-value-names");
  addPluginSettings(Out, Asked);
  addMacros(Out, Asked);
  addOldCTolerance(Out, Asked);
  append_range(Out, translatedFlags(Asked.Chosen));
  Out.emplace_back("--end-no-unused-arguments");
}

/// An MPI that gfortran built has module files that Flang cannot read, and a
/// library that it can call. Ours then stand in for that MPI's.
void addMpiBridge(Arguments &Out, const Request &Asked,
                  const std::string &Prefix) {
  for (const std::string &Folder : Asked.IncludeFolders) {
    auto Module = MemoryBuffer::getFile(Folder + "/mpi.mod");
    if (!Module)
      continue;
    constexpr StringLiteral GzipMagic = "\x1f\x8b";
    if (!(*Module)->getBuffer().starts_with(GzipMagic))
      return;
    // The same routine takes buffers of any type.
    add(Out, {"-I" + Prefix + "/include/flang/mpi/module",
              "-Wno-incompatible-implicit-interfaces"});
    if (sys::fs::exists(Folder + "/mpif-sizeof.h"))
      Out.push_back("-I" + Prefix + "/include/flang/mpi/openmpi");
    return;
  }
}

/// Flang warns of flags that a mere link does not use.
void addFlangFlags(Arguments &Out, const Request &Asked,
                   const std::string &Prefix) {
  append_range(Out, translatedFlags(Asked.Chosen));
  if (!Asked.Inputs.Fortran)
    return;
  add(Out, {"-fopenacc", "-I" + Prefix + "/include/flang",
            "-fpass-plugin=" + Prefix + "/lib/acctwin-passes.so"});
  // Not with `-load`, which Autoconf finds under -v and takes for a library.
  add(Out, {"-fpass-plugin=" + Prefix + "/lib/acctwin-flang.so", "-Xflang",
            "-plugin", "-Xflang", "acctwin"});
  addMpiBridge(Out, Asked, Prefix);
  addPluginSettings(Out, Asked);
  if (!is_contained(Asked.DefinedMacros, "__ACCTWIN__"))
    Out.emplace_back("-D__ACCTWIN__=1");
}

/// Links \p Library even under the user's --as-needed.
void addNeededLibrary(Arguments &Out, const std::string &Library) {
  addForLinker(Out, {"--push-state", "--no-as-needed", Library, "--pop-state"});
}

/// NVIDIA's compilers always link these, and programs use omp_get_wtime as a
/// stopwatch.
void addOpenMPRoutines(Arguments &Out) {
  constexpr char Library[] = ACCTWIN_LLVM_BIN "/../lib/libomp.so";
  if (sys::fs::exists(Library))
    addForLinker(Out, {"--push-state", "--as-needed", Library, "--pop-state"});
}

void addCudaLibraries(Arguments &Out, const Request &Asked,
                      const std::string &Libraries) {
  if (!Asked.Chosen.CudaLibraries.empty()) {
    std::string Folder = findCudaLibraries();
    addForLinker(
        Out, {"-L" + Folder, "-rpath", Folder, "--push-state", "--as-needed"});
    for (const std::string &Name : Asked.Chosen.CudaLibraries)
      addForLinker(Out, {"-l" + Name});
    addForLinker(Out, {"--pop-state"});
  }
  // Given to the linker itself, it comes after the system's folders.
  if (is_contained(Asked.Forwarded, "-lnvToolsExt"))
    addForLinker(Out, {"-L" + Libraries + "/acctwin-gpu/nvtx"});
}

/// Puts the GPU linker between Clang and the linker that it would have run.
void addGpuLinker(Arguments &Out, const Request &Asked,
                  const std::string &Libraries) {
  std::string Linker = Asked.LinkerPath;
  if (StringRef Kind = Asked.LinkerKind; Linker.empty() && Kind.contains('/'))
    Linker = Kind;
  else if (Linker.empty())
    Linker = Kind.empty() || Kind == "ld" ? "ld" : "ld." + Kind.str();
  Out.push_back((Asked.RunsFlang ? "-fuse-ld=" : "--ld-path=") + Libraries +
                "/acctwin-gpu/acctwin-gpu-link");
  addForLinker(Out, {"--acctwin-linker=" + Linker});
  for (const GpuChoice &Gpu : Asked.Chosen.Gpus)
    addForLinker(Out,
                 {(Gpu.IsRequired ? "--acctwin-gpu=" : "--acctwin-try-gpu=") +
                  Gpu.Name});
  if (!Asked.Chosen.KeptGpuFiles.empty())
    addForLinker(Out, {"--acctwin-keep=" + Asked.Chosen.KeptGpuFiles});
}

Error checkLink(const Request &Asked, StringRef Prefix) {
  if (!Asked.StaticFlag.empty())
    return createStringError(
        "'" + Asked.StaticFlag +
        "' is not supported, as the OpenACC runtime is a shared library; link "
        "other libraries statically with -Wl,-Bstatic -lNAME -Wl,-Bdynamic");
  if (Prefix.contains(':'))
    return createStringError("a program could not find the runtime under '" +
                             Prefix +
                             "', as a library search path cannot hold ':'; "
                             "move acctwin to another folder");
  return Error::success();
}

} // namespace

Expected<Arguments> buildClangArguments(const Request &Asked,
                                        StringRef Prefix) {
  std::string Libraries = (Prefix + "/lib").str();
  Arguments Out;
  (Asked.RunsFlang ? addFlangFlags : addCompileFlags)(Out, Asked, Prefix.str());
  if (Asked.Links) {
    if (Error Failure = checkLink(Asked, Prefix))
      return Failure;
    // First, so that its golden calls are chosen over libacctwin-compare's and
    // the run has one report.
    addNeededLibrary(Out, Libraries + "/libacctwin.so");
    addForLinker(Out, {"-rpath", Libraries});
  }
  append_range(Out, Asked.Forwarded);
  // Last, so that the user's own modules of those names win.
  if (Asked.RunsFlang && Asked.Inputs.Fortran)
    Out.push_back(("-I" + Prefix + "/include/flang/vendor").str());
  if (Asked.Links) {
    Out.push_back("-L" + Libraries);
    if (!Asked.Chosen.Gpus.empty())
      addGpuLinker(Out, Asked, Libraries);
    addCudaLibraries(Out, Asked, Libraries);
    if (Asked.RunsFlang)
      Out.emplace_back("-lacctwin-fortran");
    if (Asked.Chosen.memory() != abi::MemoryMode::Separate)
      for (const char *Name : abi::ManagedAllocators)
        addForLinker(Out, {std::string("--wrap=") + Name});
    if (Asked.DefaultLibraries)
      addOpenMPRoutines(Out);
    // Last, so that the user's own maths library wins.
    if (Asked.DefaultLibraries)
      addNeededLibrary(Out, "-lm");
  }
  append_range(Out, Asked.Tail);
  return Out;
}

} // namespace acctwin::driver
