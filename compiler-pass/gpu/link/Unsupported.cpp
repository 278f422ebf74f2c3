// Finds what a target cannot run, before its back end would crash on it.
#include "compiler-pass/gpu/link/Unsupported.h"
#include "compiler-pass/gpu/Bitcode.h"
#include "compiler-pass/gpu/link/Maths.h"
#include "compiler-pass/gpu/link/Program.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/FormatVariadic.h"

namespace acctwin::link {

StringSet<> listUndefined(const Module &Code) {
  StringSet<> Names;
  for (const GlobalValue &Each : Code.global_values())
    if (StringRef Name = Each.getName();
        Each.isDeclaration() && !Name.starts_with("llvm.") &&
        !Name.starts_with("__acctwin_target_") && !isCommonMaths(Name))
      Names.insert(Name);
  return Names;
}

static std::string describeUndefined(const GlobalValue &Named) {
  StringRef Name = Named.getName();
  if (Name.consume_front(bitcode::UnsupportedPrefix))
    return Name.str();
  if (Name == "__acctwin_begin" || Name == "__acctwin_end")
    return "calls a function that has a data or compute directive";
  bool CouldHaveCode = Name.consume_back(abi::GpuSuffix);
  std::string Quoted = "'" + demangle(Name) + "'";
  if (!isa<Function>(Named))
    return "uses " + Quoted + ", which only the host has";
  if (Name.starts_with("_FortranAio"))
    return "has an input or output statement";
  if (Name.consume_front("_FortranA"))
    return "needs '" + Name.str() + "' of Flang's runtime, which no GPU has";
  std::string Text = "calls " + Quoted + ", which has no GPU code";
  if (CouldHaveCode && !Name.starts_with("acc_") && !Name.starts_with("omp_"))
    Text += "; if it is yours, mark it 'acc routine' and compile its file with "
            "--offload-arch";
  return Text;
}

static const GlobalValue *findUndefined(const Value *Operand,
                                        const StringSet<> &Undefined) {
  if (const auto *Named = dyn_cast<GlobalValue>(Operand))
    return Undefined.contains(Named->getName()) ? Named : nullptr;
  if (const auto *Compound = dyn_cast<Constant>(Operand))
    for (const Value *Part : Compound->operands())
      if (const GlobalValue *Found = findUndefined(Part, Undefined))
        return Found;
  return nullptr;
}

static bool isTooWide(const Type *Used) {
  Used = Used->getScalarType();
  return Used->isFloatingPointTy() && Used->getPrimitiveSizeInBits() > 64;
}

/// Empty if a GPU can run it.
static std::string whyNotOnGpus(const Instruction &Each) {
  if (isTooWide(Each.getType()) ||
      any_of(Each.operand_values(), [](const Value *Operand) {
        return isTooWide(Operand->getType());
      }))
    return "uses 'long double' or '__float128'; use 'double'";
  const auto *Call = dyn_cast<CallInst>(&Each);
  if (!Call)
    return "";
  if (Call->getIntrinsicID() == Intrinsic::vastart)
    return "calls a function with a variable number of arguments";
  if (Call->getCalledOperand()->getName().starts_with("llvm.x86."))
    return "uses an x86 intrinsic";
  if (Call->getCalledOperand()->getName().starts_with(
          "llvm.experimental.constrained"))
    return "was compiled for a strict floating-point environment";
  return "";
}

/// The most that the variables of a chain of calls take, with no recursion.
static uint64_t stackOf(const Function &Code,
                        DenseMap<const Function *, uint64_t> &Known) {
  if (auto [Entry, IsNew] = Known.try_emplace(&Code); !IsNew)
    return Entry->second;
  uint64_t Own = 0, Deepest = 0;
  for (const Instruction &Each : instructions(Code))
    if (const auto *Variable = dyn_cast<AllocaInst>(&Each))
      Own += Variable->getAllocationSize(Code.getDataLayout())
                 .value_or(TypeSize::getZero());
    else if (const auto *Call = dyn_cast<CallInst>(&Each);
             Call && Call->getCalledFunction())
      Deepest = std::max(Deepest, stackOf(*Call->getCalledFunction(), Known));
  return Known[&Code] = Own + Deepest;
}

static std::string whyStackIsTooLarge(const Function &Kernel,
                                      const GpuTarget &For) {
  // CUDA allows a thread 512 KiB, and AMD a wavefront 8 MiB. The back ends need
  // some of that for spills.
  constexpr uint64_t ForSpills = 4 << 10;
  uint64_t Most =
      (For.maker() == Maker::Nvidia ? 512 << 10
                                    : (8 << 20) / abi::warpSizeOf(For.Name)) -
      ForSpills;
  DenseMap<const Function *, uint64_t> Known;
  uint64_t Needed = stackOf(Kernel, Known);
  if (For.maker() == Maker::Fibers || Needed <= Most)
    return "";
  return formatv(
      "needs {0} KiB of stack in each lane, and the GPU has {1}; use "
      "fewer private arrays, or take them from malloc",
      divideCeil(Needed, 1024), Most >> 10);
}

static std::string findProblem(Function &Kernel, const GpuTarget &For,
                               const StringSet<> &Undefined) {
  for (Function *Reached : reachableFrom(Kernel))
    for (const Instruction &Each : instructions(Reached)) {
      if (For.maker() != Maker::Fibers)
        if (std::string Why = whyNotOnGpus(Each); !Why.empty())
          return Why;
      for (const Value *Operand : Each.operands())
        if (const GlobalValue *Missing = findUndefined(Operand, Undefined))
          return describeUndefined(*Missing);
    }
  return whyStackIsTooLarge(Kernel, For);
}

std::string findUnsupported(Module &Code, const GpuTarget &For,
                            const StringSet<> &Undefined) {
  std::string Lines;
  StringSet<> Places;
  for (Function &Each : Code) {
    std::optional<std::string> Place = placeOfKernel(Each);
    std::string Problem = Place ? findProblem(Each, For, Undefined) : "";
    if (!Problem.empty() && Places.insert(*Place).second)
      Lines += *Place + ": error: this region cannot run on " + For.Name +
               ": it " + Problem + "\n";
  }
  return Lines;
}

} // namespace acctwin::link
