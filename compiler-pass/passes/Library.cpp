// What the pass knows about functions that it cannot see into.
#include "compiler-pass/passes/Library.h"
#include "acctwin/abi/Markers.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/GlobalVariable.h"

namespace acctwin::pass {
using namespace llvm;

// Each of these also has a form that ends in `f`, and one in `l`.
static constexpr StringLiteral Maths =
    "acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf "
    "erfc exp exp10 exp2 expm1 fabs fdim floor fma fmax fmin fmod hypot ilogb "
    "j0 j1 jn ldexp lgamma llrint llround log log10 log1p log2 logb lrint "
    "lround nearbyint nextafter nexttoward pow remainder rint round roundeven "
    "scalbln scalbn sin sinh sqrt tan tanh tgamma trunc y0 y1 yn cabs cacos "
    "cacosh carg casin casinh catan catanh ccos ccosh cexp cimag clog conj "
    "cpow cproj creal csin csinh csqrt ctan ctanh isnan isinf finite __isnan "
    "__isinf __finite __fpclassify __signbit";
static constexpr StringLiteral MathsWithPointers =
    "frexp modf remquo sincos nan";
static constexpr StringLiteral Queries =
    "abs labs llabs imaxabs div ldiv lldiv ffs ffsl toupper tolower __mulsc3 "
    "__muldc3 __mulxc3 __multc3 __divsc3 __divdc3 __divxc3 __divtc3 "
    "acc_on_device";
static constexpr StringLiteral MemoryFunctions =
    "memcpy memmove memset memcmp memchr bcmp strlen strnlen strcmp strncmp "
    "strcpy strncpy strcat strchr sprintf snprintf __memcpy_chk __memmove_chk "
    "__memset_chk __strcpy_chk __strncpy_chk __strcat_chk __sprintf_chk "
    "__snprintf_chk rand_r erand48 nrand48 jrand48";
static constexpr StringLiteral Printers =
    "printf puts putchar fprintf fputs fputc putc fflush perror vprintf "
    "vfprintf __printf_chk __fprintf_chk";
static constexpr StringLiteral Allocators =
    "malloc calloc free _Znwm _Znam _ZdlPv _ZdaPv _ZdlPvm _ZdaPvm";

static bool lists(StringRef Words, StringRef Name) {
  return is_contained(split(Words, ' '), Name);
}

static bool listsAnyPrecision(StringRef Words, StringRef Name) {
  return lists(Words, Name) || ((Name.ends_with("f") || Name.ends_with("l")) &&
                                lists(Words, Name.drop_back()));
}

Known classify(const Function &Callee) {
  if (Attribute Nature = Callee.getFnAttribute(marker::NatureAttribute);
      Nature.isValid())
    return StringSwitch<Known>(Nature.getValueAsString())
        .Case("pure", Known::Pure)
        .Case("prints", Known::Prints)
        .Case("stops", Known::Stops)
        .Default(Known::No);
  StringRef Name = Callee.getName();
  if (Callee.doesNotReturn() && !Name.starts_with("__acctwin_"))
    return Callee.isDeclaration() ? Known::Stops : Known::No;
  if (Callee.isIntrinsic())
    return Callee.doesNotAccessMemory() ? Known::Pure : Known::Runtime;
  if (Name.starts_with("__acctwin_") || Name.starts_with("__asan_") ||
      Name.starts_with("__ubsan_"))
    return Known::Runtime;
  if (!Callee.isDeclarationForLinker())
    return Known::No;
  if (listsAnyPrecision(Maths, Name) || lists(Queries, Name))
    return Callee.hasStructRetAttr() ? Known::Memory : Known::Pure;
  if (listsAnyPrecision(MathsWithPointers, Name) ||
      lists(MemoryFunctions, Name))
    return Known::Memory;
  if (lists(Printers, Name))
    return Known::Prints;
  return lists(Allocators, Name) ? Known::Allocates : Known::No;
}

Function *calleeOf(const CallBase &Call) {
  return dyn_cast<Function>(
      Call.getCalledOperand()->stripPointerCastsAndAliases());
}

Known classify(const CallBase &Call) {
  const Function *Callee = calleeOf(Call);
  return Callee ? classify(*Callee) : Known::No;
}

bool isLibraryGlobal(const GlobalVariable &Global) {
  StringRef Name = Global.getName();
  return Global.isDeclaration() &&
         (lists("stdin stdout stderr __dso_handle __libc_single_threaded",
                Name) ||
          Name.starts_with("_ZSt") || Name.starts_with("_ZT"));
}

} // namespace acctwin::pass
