// NVIDIA's flags that Clang or Flang has under another name, or lacks.
#include "tools/driver/VendorSpellings.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace acctwin::driver {
namespace {

struct Spelling {
  StringLiteral Theirs; ///< Alternatives, between spaces.
  StringLiteral Ours;   ///< Words, between spaces.
  bool TakesValue = false;
};

constexpr Spelling ForAll[] = {{"-Kpic -KPIC -Mpic", "-fPIC"},
                               {"-gopt", "-g"},
                               {"-O4", "-O3"},
                               {"-V", "--version"},
                               {"-dryrun", "-###"},
                               {"-#", "-v"},
                               {"-silent", "-w"},
                               {"-Mfma", "-ffp-contract=fast"},
                               {"-Mnofma", "-ffp-contract=off"},
                               {"-c++libs -pgc++libs -pgcpplibs", "-lstdc++"},
                               {"-soname", "-Xlinker -soname -Xlinker", true},
                               {"-R", "-Xlinker -rpath -Xlinker", true}};

// NVIDIA's compilers keep GNU's extensions in every mode.
constexpr Spelling ForC[] = {{"-c89", "-std=gnu89"},
                             {"-c99 -c9x", "-std=gnu99"},
                             {"-c11 -c1x", "-std=gnu11"},
                             {"-c17 -c18", "-std=gnu17"},
                             {"-c23 -c2x", "-std=gnu23"},
                             {"--c++03", "-std=gnu++03"},
                             {"--c++11 --c++0x", "-std=gnu++11"},
                             {"--c++14", "-std=gnu++14"},
                             {"--c++17", "-std=gnu++17"},
                             {"--c++20", "-std=gnu++20"},
                             {"--c++23", "-std=gnu++23"},
                             {"--exceptions", "-fexceptions"},
                             {"--no_exceptions", "-fno-exceptions"},
                             {"--rtti", "-frtti"},
                             {"--no_rtti", "-fno-rtti"},
                             {"-Mschar --signed_chars", "-fsigned-char"},
                             {"-Muchar --unsigned_chars", "-funsigned-char"},
                             {"--preinclude", "-include", true},
                             {"-fortranlibs -pgf90libs -pgf77libs",
                              "-lacctwin-fortran -lflang_rt.runtime"}};

constexpr Spelling ForFortran[] = {
    {"-Mextend", "-ffixed-line-length=132"},
    {"-Mfixed -Mnofree -Mnofreeform", "-ffixed-form"},
    {"-Mfree -Mfreeform -Mnofixed", "-ffree-form"},
    {"-Mpreprocess", "-cpp"},
    {"-Mbyteswapio -byteswapio", "-fconvert=swap"},
    {"-Msave", "-fno-automatic"},
    {"-Mr8 -r8", "-fdefault-real-8 -fdefault-double-8"},
    {"-i8 -Mi8", "-fdefault-integer-8"},
    {"-Mdclchk", "-fimplicit-none"},
    {"-Mnobackslash", "-fbackslash"},
    {"-Mallocatable=95", "-fno-realloc-lhs"},
    {"-Mstack_arrays", "-fstack-arrays"},
    {"-module", "-module-dir", true},
    // Flang does these anyway.
    {"-r4 -i4 -Mi4 -Mnor8 -Mbackslash -Mrecursive -Mnosave -Mnomain "
     "-Mallocatable=03 -Mcray=pointer -fortranlibs -pgf90libs -pgf77libs",
     ""},
    // MPICH's mpif90 passes on the flags of the gfortran that built it. None of
    // these changes a result.
    {"-fallow-argument-mismatch -fallow-invalid-boz -fstack-protector "
     "-fstack-protector-strong -fstack-protector-all",
     ""}};

bool lists(StringRef Words, StringRef Word) {
  return is_contained(split(Words, ' '), Word);
}

} // namespace

unsigned respellVendorFlag(Personality Kind, ArrayRef<const char *> Words,
                           std::vector<std::string> &Out) {
  StringRef Word = Words.front();
  bool IsFortran = Kind == Personality::Fortran;
  if (IsFortran && Word.starts_with("-ffile-prefix-map="))
    return 1;
  // Clang's own -R flags go on with a letter.
  if (Word.starts_with("-R/") || Word.starts_with("-R.")) {
    Out.insert(Out.end(),
               {"-Xlinker", "-rpath", "-Xlinker", Word.drop_front(2).str()});
    return 1;
  }
  for (ArrayRef<Spelling> Table :
       {ArrayRef(ForAll), IsFortran ? ArrayRef(ForFortran) : ArrayRef(ForC)})
    for (const Spelling &Each : Table) {
      if (!lists(Each.Theirs, Word) || (Each.TakesValue && Words.size() == 1))
        continue;
      SmallVector<StringRef> Ours;
      SplitString(Each.Ours, Ours);
      append_range(Out, map_range(Ours, std::mem_fn(&StringRef::str)));
      if (Each.TakesValue)
        Out.emplace_back(Words[1]);
      return Each.TakesValue ? 2 : 1;
    }
  return 0;
}

IdleFlag findIdleFlag(ArrayRef<const char *> Words) {
  auto [Name, Value] = StringRef(Words.front()).split('=');
  unsigned WithValue = Name == Words.front() && Words.size() > 1 ? 2 : 1;
  if (Name == "-tp")
    return {WithValue, "use -march= to choose a processor"};
  // CMake takes the drivers for Clang, and Kokkos then takes them for Clacc.
  if (lists("-fopenacc-fake-async-wait -fopenacc-implicit-worker "
            "-Wno-openacc-and-cxx",
            Name))
    return {1};
  if (Name == "-noacc")
    return {1, "OpenACC is always on"};
  if (Name == "-lnvhpcwrapnvtx")
    return {1, "the module nvtx needs no library here"};
  if (lists("-pc --diag_suppress --diag_remark --diag_warning --diag_error "
            "--diag_once --error_limit --pending_instantiations --pch_dir "
            "--create_pch --use_pch --gnu_version --dependencies_to_file",
            Name))
    return {WithValue};
  if (Name == "-target" && lists("gpu multicore", Value))
    return {1};
  // NVIDIA's -M words go on in lower case (-Mfprelaxed), and Clang's dependency
  // flags in upper case (-MFdeps.d). No long flag of Clang's has an underscore.
  bool IsFamily =
      Name.size() > 2 &&
      ((Name.starts_with("-M") && isLower(Name[2])) || Name.starts_with("-K") ||
       (Name.starts_with("-V") && isDigit(Name[2])) ||
       (Name.starts_with("--") && Name.contains('_')));
  return {IsFamily ||
          lists("-traceback -notraceback -static-nvidia -Bstatic_pgi -acclibs "
                "-nvmalloc -nonvmalloc -nomalloc -alias -flags -show -keeplnk "
                "-g77libs -norpath -switcherror -Xa -Xc -Xs -Xt -Mm128 "
                "--gnu --nollalign --llalign --pch --bool --nobool",
                Name)};
}

} // namespace acctwin::driver
