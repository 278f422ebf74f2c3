// Makes the device and twin versions of regions, and of all that they call.
#include "compiler-pass/passes/Siblings.h"
#include "acctwin/abi/Markers.h"
#include "acctwin/abi/Runtime.h"
#include "compiler-pass/gpu/MultiplyAdds.h"
#include "compiler-pass/passes/Coverage.h"
#include "compiler-pass/passes/CpuLoops.h"
#include "compiler-pass/passes/DebugViews.h"
#include "compiler-pass/passes/ForeignCalls.h"
#include "compiler-pass/passes/Library.h"
#include "compiler-pass/passes/Lowering.h"
#include "compiler-pass/passes/Outliner.h"
#include "compiler-pass/passes/Rounding.h"
#include "compiler-pass/passes/RuntimeCalls.h"
#include "compiler-pass/passes/Tracing.h"
#include "compiler-pass/passes/WriteMarks.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"

namespace acctwin::pass {

/// A larger function gets siblings only if it is a routine, or if its own file
/// calls it from a region.
static constexpr unsigned MaxUnaskedInstructions = 4000;

static std::string siblingName(const GlobalValue &Original, Side For) {
  if (For == Side::Trace)
    return (Original.getName() + abi::TraceSuffix).str();
  return (Original.getName() +
          (For == Side::Twin ? abi::TwinSuffix : abi::DeviceSuffix))
      .str();
}

static bool isOwnFile(const Function &Code) {
  return Code.isDiscardableIfUnused();
}

/// Whether \p Callee is in a language's library, and so has no siblings.
static bool isFromLibrary(const Function &Callee) {
  static const TargetLibraryInfoImpl Names(
      Callee.getParent()->getTargetTriple());
  LibFunc Which;
  StringRef Name = Callee.getName();
  return Callee.hasFnAttribute(marker::NatureAttribute) ||
         Names.getLibFunc(Name, Which) || Name.starts_with("_ZNS") ||
         Name.starts_with("_ZNKS") || Name.starts_with("_ZS") ||
         Name.starts_with("__") || Name.starts_with("acc_") ||
         Name.starts_with("omp_") || Name.starts_with("MPI_");
}

bool Siblings::isFit(const Function &Candidate) {
  // Recursion is fit if the rest is.
  if (auto [Known, IsNew] = Fitness.try_emplace(&Candidate, true); !IsNew)
    return Known->second;
  auto IsFitCall = [&](const Instruction &Each) {
    const auto *Call = dyn_cast<CallBase>(&Each);
    if (!Call || Each.getParent()->isEHPad())
      return true;
    const Function *Callee = calleeOf(*Call);
    if (!Callee)
      return !Call->isInlineAsm();
    Known Kind = classify(*Callee);
    if (Kind != Known::No)
      return Kind != Known::Allocates && Callee->getName() != "__acctwin_begin";
    return Callee->isDeclaration()
               ? !isFromLibrary(*Callee) || takesDescriptors(*Call)
               : Callee->doesNotReturn() || isFit(*Callee);
  };
  bool Fit = Candidate.getName() != "main" && !Candidate.isVarArg() &&
             !Candidate.isPresplitCoroutine() &&
             Candidate.getInstructionCount() <= MaxUnaskedInstructions &&
             all_of(instructions(Candidate), IsFitCall);
  return Fitness[&Candidate] = Fit;
}

Function *Siblings::clone(Function &Original, Side For) {
  ValueToValueMapTy Map;
  Function *Copy = CloneFunction(&Original, Map);
  Copy->setName(siblingName(Original, For));
  nameVersion(*Copy, Original, For);
  Copy->setComdat(nullptr);
  // Files may be built with different flags, so each keeps its own.
  if (isOwnFile(Original))
    Copy->setLinkage(GlobalValue::InternalLinkage);
  removeExceptionHandling(*Copy);
  Copy->setPersonalityFn(nullptr);
  Copy->removeFnAttr(Attribute::Memory);
  if (isTwin(For) && Chosen.findsCauses())
    markCoverage(*Copy, For, Covered[&Original]);
  return Copy;
}

Function *Siblings::ofRegion(Function &Body, Side For) {
  // Another region's body may have had this address before it was erased.
  if (For == Side::Device)
    Covered.erase(&Body);
  Queue.push_back({clone(Body, For), For, true});
  // A sanitizer would check calls against the type of the host's function.
  Queue.back().Code->eraseMetadata(LLVMContext::MD_func_sanitize);
  return Queue.back().Code;
}

Function *Siblings::of(Function &Original, Side For) {
  Function *&Sibling = Made[{&Original, For}];
  if (Sibling)
    return Sibling;
  if (Original.isDeclaration()) {
    Sibling = Function::Create(Original.getFunctionType(),
                               GlobalValue::ExternalWeakLinkage,
                               siblingName(Original, For), Unit);
  } else {
    Sibling = clone(Original, For);
    Queue.push_back({Sibling, For, false});
  }
  return Sibling;
}

void Siblings::exportAll(ArrayRef<Function *> Routines,
                         ArrayRef<Function *> Others) {
  for (Function *Each : Others)
    if (Each->hasAddressTaken() && isFit(*Each))
      AddressTaken.push_back(Each);
  for (Function *Each : Others) {
    if (isOwnFile(*Each) || (!is_contained(Routines, Each) && !isFit(*Each)))
      continue;
    of(*Each, Side::Device);
    if (Chosen.hasTwins())
      of(*Each, Side::Twin);
    if (Chosen.findsCauses())
      of(*Each, Side::Trace);
  }
  // Other files call a constructor or destructor by such a second name.
  for (GlobalAlias *Alias : to_vector(make_pointer_range(Unit.aliases())))
    for (Side For : {Side::Device, Side::Twin, Side::Trace})
      if (auto Known =
              Made.find({dyn_cast<Function>(Alias->getAliasee()), For});
          Known != Made.end() && !Alias->isDiscardableIfUnused())
        GlobalAlias::create(Alias->getLinkage(), siblingName(*Alias, For),
                            Known->second)
            ->setVisibility(Alias->getVisibility());
}

/// Marks a function that is already one side's own.
static constexpr StringLiteral LoweredAttribute = "acctwin-lowered";

/// The device can call another compiler's function, as it is on the same
/// processor. The twin cannot, since the effects would happen twice.
void Siblings::redirectForeign(CallInst &Call, Function &Callee, Side For) {
  if (isTwin(For) && lowerLibraryCall(Call, For, Places))
    return;
  IRBuilder<> Build(&Call);
  Value *Sibling = isFromLibrary(Callee)
                       ? Constant::getNullValue(Build.getPtrTy())
                       : of(Callee, For);
  Value *Missing = Build.CreateIsNull(Sibling);
  Call.setCalledOperand(Build.CreateSelect(Missing, &Callee, Sibling));
  if (isTwin(For))
    guardUnseenCall(Call, Missing, For,
                    "it calls '" + demangle(Callee.getName()) +
                        "', which has no host twin");
}

void Siblings::redirectIndirect(CallInst &Call, Side For) {
  IRBuilder<> Build(&Call);
  Value *Original = Call.getCalledOperand(), *Target = Original;
  for (Function *Each : AddressTaken)
    if (Each->getFunctionType() == Call.getFunctionType())
      Target = Build.CreateSelect(Build.CreateICmpEQ(Original, Each),
                                  of(*Each, For), Target);
  Call.setCalledOperand(Target);
  if (isTwin(For))
    guardUnseenCall(Call, Build.CreateICmpEQ(Target, Original), For,
                    "it calls, through a pointer, a function of another file");
}

void Siblings::redirect(CallInst &Call, Side For) {
  Function *Callee = calleeOf(Call);
  if (!Callee)
    return Call.isInlineAsm() ? void() : redirectIndirect(Call, For);
  if (Callee->hasFnAttribute(LoweredAttribute))
    return;
  Callee = Bound.lookup_or(Callee, Callee);
  IRBuilder<> Build(&Call);
  switch (classify(*Callee)) {
  case Known::No:
    Call.removeFnAttr(Attribute::Memory);
    if (Callee->isDeclaration())
      return redirectForeign(Call, *Callee, For);
    return Call.setCalledOperand(of(*Callee, For));
  case Known::Allocates:
    return redirectAllocator(Call, Callee->getName());
  case Known::Stops:
    if (isTwin(For))
      callRuntime(Build, "twin_stop", Build.getVoidTy(),
                  {makeText(Unit, demangle(Callee->getName()))});
    return;
  case Known::Prints:
    if (!isTwin(For))
      return;
    // The steps of a Fortran output statement pass each other a handle.
    if (Callee->hasFnAttribute(marker::NatureAttribute) && !Call.use_empty())
      Call.replaceAllUsesWith(Constant::getNullValue(Call.getType()));
    if (!Call.use_empty())
      guardUnseenCall(Call, Build.getTrue(), For,
                      "it uses the result of '" + Callee->getName() + "'");
    else
      Call.eraseFromParent();
    return;
  default:
    return;
  }
}

void Siblings::lower(const Pending &Next) {
  Function &Code = *Next.Code;
  Code.addFnAttr(LoweredAttribute);
  if (Next.For == Side::Twin)
    Code.addFnAttr(TwinAttribute);
  if (Next.For != Side::Trace && Next.IsRegion)
    for (Function *Nest : forkNests(Code, Next.For)) {
      Nest->addFnAttr(LoweredAttribute);
      Queue.push_back({Nest, Next.For, false});
    }
  bool HasGpus = !Chosen.Gpus.empty();
  bool MayFuse =
      isTwin(Next.For) && (Chosen.DeviceFma || (HasGpus && Chosen.GpuFma));
  if (MayFuse)
    markMultiplyAdds(Code);
  else if (Chosen.DeviceFma)
    formMultiplyAdds(Code);
  fixMultiplyAdds(Code, Next.For == Side::Device && Chosen.DeviceFma);
  if (Next.For == Side::Twin && !Next.IsRegion)
    skipOpenAtomics(Code);
  if (Next.For == Side::Trace)
    lowerWithTracing(Code, Places);
  else
    lowerDirectives(Code, Next.For);

  SmallVector<CallInst *> Calls;
  for (Instruction &Each : instructions(Code))
    if (auto *Call = dyn_cast<CallInst>(&Each))
      Calls.push_back(Call);
  for (CallInst *Call : Calls)
    redirect(*Call, Next.For);
  if (isTwin(Next.For))
    translateLoadedPointers(Code);
  Variables.redirect(Code);
  if (MayFuse)
    fuseOnRequest(Code, Chosen.DeviceFma);
  if (Next.For == Side::Twin && HasGpus)
    perturbMaths(Code);
}

void Siblings::finish() {
  while (!Queue.empty()) {
    Pending Next = Queue.back();
    Queue.pop_back();
    lower(Next);
  }
}

} // namespace acctwin::pass
