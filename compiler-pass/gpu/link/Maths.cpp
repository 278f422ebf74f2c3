// Gives GPU code its maths, from the maker's library.
#include "compiler-pass/gpu/link/Maths.h"
#include "lib/gpu/Toolkits.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/TargetParser/TargetParser.h"

namespace acctwin::link {

// libdevice and OCML both have these, for float and double.
static constexpr StringLiteral InLibraries =
    "acos acosh asin asinh atan atan2 atanh cbrt cos cosh erf erfc exp exp10 "
    "exp2 expm1 fdim fmod hypot ilogb j0 j1 ldexp lgamma log log10 log1p log2 "
    "logb nextafter pow remainder scalbn sin sinh tan tanh tgamma y0 y1";
// These intrinsics become calls of our own library.
static constexpr StringLiteral InOwnLibrary =
    "lround llround lrint llrint powi";

static constexpr std::pair<StringLiteral, Intrinsic::ID> Instructions[] = {
    {"ceil", Intrinsic::ceil},
    {"copysign", Intrinsic::copysign},
    {"fabs", Intrinsic::fabs},
    {"floor", Intrinsic::floor},
    {"fma", Intrinsic::fma},
    {"fmax", Intrinsic::maxnum},
    {"fmin", Intrinsic::minnum},
    {"nearbyint", Intrinsic::nearbyint},
    {"rint", Intrinsic::rint},
    {"round", Intrinsic::round},
    {"sqrt", Intrinsic::sqrt},
    {"trunc", Intrinsic::trunc},
    {"roundeven", Intrinsic::roundeven}};

static bool lists(StringRef Words, StringRef Name) {
  return is_contained(split(Words, ' '), Name);
}

bool isCommonMaths(StringRef Name) {
  return lists(InLibraries, Name) ||
         (Name.consume_back("f") && lists(InLibraries, Name));
}

static Value *callByName(IRBuilder<> &Build, StringRef Name, Type *Result,
                         ArrayRef<Value *> Arguments) {
  SmallVector<Type *> Types;
  for (Value *Each : Arguments)
    Types.push_back(Each->getType());
  Module &Code = *Build.GetInsertBlock()->getModule();
  return Build.CreateCall(Code.getOrInsertFunction(
                              (Name + (Types[0]->isFloatTy() ? "f" : "")).str(),
                              FunctionType::get(Result, Types, false)),
                          Arguments);
}

/// The same for frexp and modf, whose intrinsics return both results.
static Value *callWithPointer(IRBuilder<> &Build, StringRef Name,
                              CallInst &Call) {
  auto *Pair = cast<StructType>(Call.getType());
  BasicBlock &Entry = Call.getFunction()->getEntryBlock();
  Value *Second =
      IRBuilder<>(&Entry, Entry.begin()).CreateAlloca(Pair->getElementType(1));
  Value *First = callByName(Build, Name, Pair->getElementType(0),
                            {Call.getArgOperand(0), Second});
  return Build.CreateInsertValue(
      Build.CreateInsertValue(PoisonValue::get(Pair), First, 0),
      Build.CreateLoad(Pair->getElementType(1), Second), 1);
}

/// Null if \p Each is right as it is.
static Value *settle(Instruction &Each) {
  Type *Operand =
      Each.getNumOperands() ? Each.getOperand(0)->getType() : nullptr;
  if (!Operand || (!Operand->isFloatTy() && !Operand->isDoubleTy()))
    return nullptr;
  IRBuilder<> Build(&Each);
  if (Each.getOpcode() == Instruction::FRem)
    return callByName(Build, "fmod", Operand,
                      {Each.getOperand(0), Each.getOperand(1)});
  auto *Call = dyn_cast<CallInst>(&Each);
  Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  if (!Callee || !Callee->isDeclaration())
    return nullptr;
  SmallVector<Value *> Arguments(Call->args());
  StringRef Name = Callee->getName();
  if (Name.consume_front("llvm.")) {
    Name = Name.split('.').first;
    if (Name == "frexp" || Name == "modf")
      return callWithPointer(Build, Name, *Call);
    return lists(InLibraries, Name) || lists(InOwnLibrary, Name)
               ? callByName(Build, Name, Call->getType(), Arguments)
               : nullptr;
  }
  if (Operand->isFloatTy())
    Name.consume_back("f");
  for (auto [Spelling, Id] : Instructions)
    if (Name == Spelling &&
        Call->getFunctionType() ==
            Intrinsic::getType(Each.getContext(), Id, Operand))
      return Build.CreateIntrinsic(Id, {Operand}, Arguments);
  return nullptr;
}

void settleMathsIntrinsics(Module &Code) {
  for (Function &Body : Code)
    for (Instruction &Each : make_early_inc_range(instructions(Body)))
      if (Value *Settled = settle(Each)) {
        Each.replaceAllUsesWith(Settled);
        Each.eraseFromParent();
      }
}

void renameMaths(Module &Code, const GpuTarget &For) {
  for (Function &Each : Code) {
    std::string Name = Each.getName().str();
    if (!Each.isDeclaration() || !isCommonMaths(Name) || For.isInStep())
      continue;
    if (For.maker() == Maker::Nvidia)
      Each.setName("__nv_" + Name);
    else if (For.maker() == Maker::Amd && lists(InLibraries, Name))
      Each.setName("__ocml_" + Name + "_f64");
    else if (For.maker() == Maker::Amd)
      Each.setName("__ocml_" + StringRef(Name).drop_back() + "_f32");
  }
}

static Expected<std::vector<std::string>> findRocmFiles(const GpuTarget &For) {
  std::string Folder = findRocmLibraries();
  if (Folder.empty())
    return createStringError("maths on " + For.Name +
                             " needs ROCm's ocml.bc, which was not found; " +
                             RocmAdvice);
  bool Narrow =
      AMDGPU::getArchAttrAMDGCN(AMDGPU::parseArchAMDGCN(For.processor())) &
      AMDGPU::FEATURE_WAVE32;
  std::vector<std::string> Files{
      Folder + "/ocml.bc", Folder + "/oclc_isa_version_" +
                               For.processor().substr(std::strlen("gfx")) +
                               ".bc"};
  if (!sys::fs::exists(Files.back()))
    return createStringError("the ROCm libraries in '" + Folder +
                             "' are too old for " + For.Name + "; " +
                             RocmAdvice);
  // Newer releases have dropped some of these switches.
  for (const char *Switch :
       {"finite_only_off", "unsafe_math_off", "daz_opt_off",
        "correctly_rounded_sqrt_on",
        Narrow ? "wavefrontsize64_off" : "wavefrontsize64_on"})
    if (std::string File = Folder + "/oclc_" + Switch + ".bc";
        sys::fs::exists(File))
      Files.push_back(File);
  return Files;
}

Expected<std::vector<std::string>> findMathsFiles(const Module &Code,
                                                  const GpuTarget &For) {
  if (none_of(Code, [](const Function &Each) {
        return !Each.use_empty() && (Each.getName().starts_with("__nv_") ||
                                     Each.getName().starts_with("__ocml_"));
      }))
    return std::vector<std::string>();
  if (For.maker() == Maker::Amd)
    return findRocmFiles(For);
  if (std::string File = findLibdevice(); !File.empty())
    return std::vector{File};
  return createStringError("maths on " + For.Name +
                           " needs CUDA's libdevice, which was not found; " +
                           CudaAdvice);
}

} // namespace acctwin::link
