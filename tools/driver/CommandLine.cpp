// Walks a command line with Clang's option table, so that the value of a flag
// (`-o -fast`, `-Xlinker -Map=x`) is never taken for a flag or for an input.
#include "tools/driver/CommandLine.h"
#include "tools/driver/OwnFlags.h"
#include "tools/driver/VendorFlags.h"
#include "tools/driver/VendorSpellings.h"
#include "clang/Options/Options.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace clang::options;

namespace acctwin::driver {
namespace {

bool isAnyOf(const opt::Arg &Argument, std::initializer_list<ID> Options) {
  return any_of(
      Options, [&](ID Option) { return Argument.getOption().matches(Option); });
}

/// Whether Clang makes neither an executable nor a shared library.
bool preventsFinalLink(const opt::Arg &Argument) {
  return isAnyOf(Argument,
                 {OPT_E, OPT_M, OPT_MM, OPT_S, OPT_c, OPT_r, OPT_fsyntax_only,
                  OPT__analyze, OPT__precompile, OPT_emit_ast,
                  OPT_emit_static_lib, OPT_extract_api, OPT_fmodule_header,
                  OPT_fmodule_header_EQ, OPT_module_file_info, OPT_verify_pch});
}

/// Whether a flag can change the values that a program computes.
bool affectsResults(const opt::Arg &Argument) {
  if (isAnyOf(Argument,
              {OPT_O_Group, OPT_m_x86_Features_Group, OPT_LongDouble_Group,
               OPT_march_EQ, OPT_mcpu_EQ, OPT_mfpmath_EQ, OPT_mrecip_EQ,
               OPT_mdaz_ftz, OPT_mno_daz_ftz, OPT_fopenmp, OPT_fopenmp_EQ}))
    return true;
  StringRef Name = Argument.getSpelling();
  if (!Name.consume_front("-f"))
    return false;
  Name.consume_front("no-");
  return Name.contains("math") || Name.starts_with("fp-") ||
         Name.starts_with("cx-") || Name.starts_with("honor-") ||
         is_contained({"approx-func", "complex-arithmetic=",
                       "excess-precision=", "protect-parens", "signed-char",
                       "signed-zeros", "unsigned-char", "veclib=", "vectorize",
                       "slp-vectorize", "wrapv"},
                      Name);
}

/// The -x name that Clang infers for \p Path, as far as the driver cares.
StringRef languageOf(StringRef Path, Personality Kind) {
  bool IsCxx = Kind == Personality::Cxx;
  if (Kind == Personality::Fortran &&
      (Path == "-" ||
       is_contained({".f", ".for", ".fpp", ".ftn", ".f77", ".f90", ".f95",
                     ".f03", ".f08", ".f18", ".f23", ".i"},
                    sys::path::extension(Path).lower())))
    return "f95";
  if (Path == "-")
    return IsCxx ? "c++" : "c";
  return StringSwitch<StringRef>(sys::path::extension(Path))
      .Cases({".c", ".i"}, IsCxx ? "c++" : "c")
      .Case(".h", IsCxx ? "c++-header" : "c-header")
      .Cases({".C", ".cc", ".CC", ".cp", ".cpp", ".CPP", ".cxx", ".CXX", ".c++",
              ".C++", ".ii", ".ccm", ".cppm", ".cxxm", ".c++m"},
             "c++")
      .Cases({".H", ".hh", ".hpp", ".hxx"}, "c++-header")
      .Default("");
}

class Reader {
public:
  Reader(Personality Kind, ArrayRef<const char *> Words)
      : Kind(Kind), Words(Words), List(Words.begin(), Words.end()) {}

  Expected<Request> read() && {
    while (Next < Words.size()) {
      Expected<bool> IsOwn = readOwnFlag(Words[Next], Result.Chosen);
      if (!IsOwn)
        return IsOwn.takeError();
      if (*IsOwn)
        ++Next;
      else if (unsigned Respelt = readRespeltFlag())
        Next += Respelt;
      else if (unsigned Taken =
                   readVendorFlag(Words.drop_front(Next), Result.Chosen))
        Next += Taken;
      else
        readClangArgument();
    }
    if (Result.Chosen.ToleratesUnknown)
      dropUnknownFlags();
    if (Result.Chosen.Stdpar && Result.Inputs.Cxx)
      Result.Chosen.Ignored.emplace_back(
          "under -stdpar, C++'s parallel algorithms still run on the host, "
          "unchecked");
    Result.RunsFlang = Kind == Personality::Fortran;
    Result.Links = Result.Inputs.Linkable && !StopsEarly;
    Result.WarningsAreErrors |= PedanticErrors;
    return std::move(Result);
  }

private:
  /// Returns how many words it took.
  unsigned readRespeltFlag() {
    std::vector<std::string> Ours;
    unsigned Taken = respellVendorFlag(Kind, Words.drop_front(Next), Ours);
    SmallVector<const char *> Views;
    for (const std::string &Each : Ours)
      Views.push_back(Each.c_str());
    opt::InputArgList Respelt(Views.begin(), Views.end());
    for (unsigned Index = 0; Index < Views.size();)
      if (std::unique_ptr<opt::Arg> Argument = parse(Respelt, Index)) {
        note(*Argument);
        if (affectsResults(*Argument))
          Result.NumericFlags.push_back(Argument->getAsString(Respelt));
      }
    append_range(Result.Forwarded, Ours);
    return Taken;
  }

  std::unique_ptr<opt::Arg> parse(const opt::ArgList &From,
                                  unsigned &Index) const {
    return clang::getDriverOptTable().ParseOneArg(
        From, Index,
        opt::Visibility(Kind == Personality::Fortran ? FlangOption
                                                     : ClangOption));
  }

  /// Does what -noswitcherror asks.
  void dropUnknownFlags() {
    for (size_t Index : reverse(Unknown)) {
      Result.Chosen.Ignored.push_back("ignoring '" + Result.Forwarded[Index] +
                                      "': it is unknown");
      Result.Forwarded.erase(Result.Forwarded.begin() +
                             static_cast<ptrdiff_t>(Index));
    }
  }

  void readClangArgument() {
    // Clang skips an empty argument, such as a script's unset "$FLAG".
    if (*Words[Next] == '\0') {
      ++Next;
      return;
    }
    unsigned First = Next;
    std::unique_ptr<opt::Arg> Argument = parse(List, Next);
    if (Argument)
      note(*Argument);
    if (!Argument || Argument->getOption().matches(OPT__DASH_DASH)) {
      append_range(Result.Tail, Words.drop_front(First));
      Next = Words.size();
      return;
    }
    ArrayRef<const char *> Spelt = Words.slice(First, Next - First);
    if (Argument->getOption().matches(OPT_UNKNOWN))
      Unknown.push_back(Result.Forwarded.size());
    append_range(Result.Forwarded, Spelt);
    if (affectsResults(*Argument))
      append_range(Result.NumericFlags, Spelt);
  }

  void note(const opt::Arg &Argument) {
    StopsEarly |= preventsFinalLink(Argument);
    Result.Inputs.Linkable |= Argument.getOption().hasFlag(LinkerInput);
    switch (Argument.getOption().getID()) {
    case OPT_INPUT:
    case OPT__DASH_DASH:
      for (StringRef Path : Argument.getValues())
        noteInput(Path);
      break;
    case OPT_x:
      Language = Argument.getValue();
      break;
    case OPT_D:
      Result.DefinedMacros.emplace_back(
          StringRef(Argument.getValue()).split('=').first);
      break;
    case OPT_I:
      Result.IncludeFolders.emplace_back(Argument.getValue());
      break;
    case OPT_W_Joined:
      if (Argument.containsValue("error") || Argument.containsValue("no-error"))
        Result.WarningsAreErrors = Argument.containsValue("error");
      break;
    case OPT_pedantic_errors:
      PedanticErrors = true;
      break;
    case OPT_w:
      Result.WarningsAreOff = true;
      break;
    case OPT_static:
    case OPT_static_pie:
      Result.StaticFlag = Argument.getSpelling();
      break;
    case OPT_ld_path_EQ:
      Result.LinkerPath = Argument.getValue();
      break;
    case OPT_fuse_ld_EQ:
      Result.LinkerKind = Argument.getValue();
      break;
    case OPT_nostdlib:
    case OPT_nodefaultlibs:
      Result.DefaultLibraries = false;
      break;
    case OPT_help:
    case OPT__help_hidden:
      Result.ShowsHelp = true;
      break;
    case OPT__version:
      Result.ShowsVersion = true;
      break;
    default:
      break;
    }
  }

  void noteInput(StringRef Path) {
    StringRef Name = Language == "none" ? languageOf(Path, Kind) : Language;
    Result.Inputs.C |= is_contained({"c", "c-header", "cpp-output"}, Name);
    Result.Inputs.Cxx |= Name.starts_with("c++");
    Result.Inputs.Fortran |= Name.starts_with("f95");
    Result.Inputs.Linkable |= !Name.contains("-header");
  }

  Personality Kind;
  ArrayRef<const char *> Words;
  opt::InputArgList List;
  unsigned Next = 0;
  /// The value of the last -x.
  StringRef Language = "none";
  bool StopsEarly = false;
  bool PedanticErrors = false;
  /// The places in Result.Forwarded of flags that the compiler does not know.
  std::vector<size_t> Unknown;
  Request Result;
};

} // namespace

Expected<Request> readCommandLine(Personality Kind,
                                  ArrayRef<const char *> Words) {
  BumpPtrAllocator Storage;
  SmallVector<const char *> Expanded(Words);
  cl::ExpansionContext Expander(Storage, cl::TokenizeGNUCommandLine);
  if (Error Failure = Expander.expandResponseFiles(Expanded))
    return Failure;
  return Reader(Kind, Expanded).read();
}

} // namespace acctwin::driver
