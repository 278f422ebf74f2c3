// Makes the GPU versions of regions, and of all that they call.
#include "compiler-pass/gpu/GpuCode.h"
#include "acctwin/abi/Gpu.h"
#include "compiler-pass/gpu/Forks.h"
#include "compiler-pass/gpu/Frames.h"
#include "compiler-pass/gpu/Glue.h"
#include "compiler-pass/gpu/HostBranches.h"
#include "compiler-pass/gpu/Kernel.h"
#include "compiler-pass/gpu/Levels.h"
#include "compiler-pass/gpu/MultiplyAdds.h"
#include "compiler-pass/passes/Addresses.h"
#include "compiler-pass/passes/CpuLoops.h"
#include "compiler-pass/passes/Library.h"
#include "compiler-pass/passes/Lowering.h"
#include "compiler-pass/passes/Outliner.h"
#include "compiler-pass/passes/RuntimeCalls.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"

namespace acctwin::pass {

/// Gang, worker and vector routines may call each other in that order.
static constexpr unsigned DeepestInlining = 3;

static SmallVector<CallInst *> callsIn(Function &Code) {
  SmallVector<CallInst *> Calls;
  for (Instruction &Each : instructions(Code))
    if (auto *Call = dyn_cast<CallInst>(&Each))
      Calls.push_back(Call);
  return Calls;
}

GpuCode::GpuCode(Module &Unit, const Settings &Chosen, const Bindings &Bound,
                 Globals &Variables, ArrayRef<Function *> Defined)
    : Unit(Unit), Chosen(Chosen), Bound(Bound), Variables(Variables),
      Defined(Defined), Output(Unit, Chosen.Gpus) {
  for (Function *Each : Defined)
    if (Each->hasAddressTaken())
      AddressTaken.push_back(Each);
}

Function *GpuCode::clone(Function &Original) {
  ValueToValueMapTy Map;
  Function *Copy = CloneFunction(&Original, Map);
  Copy->setName(Original.getName() + abi::GpuSuffix);
  Copy->setComdat(nullptr);
  if (Original.isDiscardableIfUnused())
    Copy->setLinkage(GlobalValue::InternalLinkage);
  removeExceptionHandling(*Copy);
  stripDebugInfo(*Copy);
  dropHostBranches(*Copy);
  formMultiplyAdds(*Copy);
  Copy->setPersonalityFn(nullptr);
  Copy->setSection("");
  Copy->removeFnAttr(Attribute::Memory);
  Moved.push_back(Copy);
  return Copy;
}

Constant *GpuCode::addRegion(const Region &Owner) {
  Directive &Construct = *Owner.Construct;
  std::vector<Described> Uses;
  Uses.reserve(Owner.Variables.size());
  for (const RegionVariable &Each : Owner.Variables)
    Uses.push_back({Each.Use->Keys});
  Regions.push_back(
      {clone(*Owner.Body),
       (Construct.text(key::File) + ":" + Twine(Construct.number(key::Line)))
           .str(),
       std::move(Uses), GangClauses(Construct), Output.declareRegion()});
  return Regions.back().Description;
}

Function *GpuCode::of(Function &Original) {
  Function *&Sibling = Made[&Original];
  if (Sibling)
    return Sibling;
  if (Original.isDeclaration()) {
    Sibling = Function::Create(Original.getFunctionType(),
                               GlobalValue::ExternalLinkage,
                               Original.getName() + abi::GpuSuffix, Unit);
    Moved.push_back(Sibling);
  } else {
    Sibling = Routines.emplace_back(clone(Original));
  }
  return Sibling;
}

/// Only a kernel's own loops can have lanes.
void GpuCode::inlineParallelRoutines(Function &Kernel) {
  auto AsksForLevel = [](Directive &Loop) {
    return Loop.flag(key::Parallel) &&
           (Loop.number(key::Gang) || namesLanes(Loop));
  };
  for (unsigned Depth = 0; Depth < DeepestInlining; ++Depth)
    for (CallInst *Call : callsIn(Kernel)) {
      Function *Callee = Call->getCalledFunction();
      if (!Callee || Bound.contains(Callee) || Callee->isInterposable() ||
          !hasMarkers(*Callee))
        continue;
      Function *Copy = clone(*Callee);
      if (Directives Found = readDirectives(*Copy);
          any_of(Found, AsksForLevel)) {
        Call->setCalledFunction(Copy);
        InlineFunctionInfo Unused;
        if (!InlineFunction(*Call, Unused, false, nullptr, false).isSuccess())
          Call->setCalledFunction(Callee);
      }
      Moved.pop_back();
      Copy->eraseFromParent();
    }
}

/// Data holds the host's addresses of functions, so the call compares with
/// them.
void GpuCode::redirectIndirect(CallInst &Call) {
  IRBuilder<> Build(&Call);
  Value *Result = Call.getType()->isVoidTy()
                      ? nullptr
                      : makeLocal(*Call.getFunction(), Call.getType());
  BasicBlock *Done = Call.getParent()->splitBasicBlock(Call.getNextNode());
  for (Function *Each : AddressTaken) {
    if (Each->getFunctionType() != Call.getFunctionType() ||
        !hasDeviceSibling(*Each))
      continue;
    Build.SetInsertPoint(&Call);
    Instruction *Then = SplitBlockAndInsertIfThen(
        Build.CreateICmpEQ(Call.getCalledOperand(), Each), Call.getIterator(),
        false);
    Then->setSuccessor(0, Done);
    Build.SetInsertPoint(Then);
    auto *Direct = Build.Insert(cast<CallInst>(Call.clone()));
    Direct->setCalledOperand(of(*Each));
    if (Result)
      Build.CreateStore(Direct, Result);
  }
  Build.SetInsertPoint(Done, Done->begin());
  if (Result)
    Call.replaceAllUsesWith(Build.CreateLoad(Call.getType(), Result));
  Build.SetInsertPoint(&Call);
  callRuntime(Build, "gpu_unknown_callee", Build.getVoidTy());
  changeToUnreachable(&Call);
}

static void refuseAssembly(CallInst &Call) {
  IRBuilder<> Build(&Call);
  markUnsupported(Build, "uses inline assembly");
  if (!Call.use_empty())
    Call.replaceAllUsesWith(PoisonValue::get(Call.getType()));
  Call.eraseFromParent();
}

void GpuCode::redirect(CallInst &Call) {
  Function *Callee = calleeOf(Call);
  if (!Callee)
    return Call.isInlineAsm() ? refuseAssembly(Call) : redirectIndirect(Call);
  Callee = Bound.lookup_or(Callee, Callee);
  Call.removeFnAttr(Attribute::Memory);
  Known Kind = classify(*Callee);
  if (Kind == Known::Allocates)
    redirectAllocator(Call, Callee->getName());
  else
    Call.setCalledOperand(Kind == Known::No ? of(*Callee) : Callee);
}

void GpuCode::redirectAll(Function &Code) {
  fixMultiplyAdds(Code, Chosen.GpuFma);
  moveLargeVariables(Code);
  for (CallInst *Call : callsIn(Code))
    redirect(*Call);
  Variables.redirect(Code);
  Output.replaceHostAddresses(Code);
}

void GpuCode::lowerRegion(const PendingRegion &Next, uint64_t Number) {
  SmallVector<Function *> Demands;
  auto AddKernel = [&](Function &Body, const Signature &Takes,
                       const LoweredKernel &Lowered, json::Object Keys) {
    Keys["region"] = Number;
    Keys["nest"] = Demands.size();
    Keys["place"] = Next.Place;
    Demands.push_back(Lowered.Demand);
    Moved.push_back(&Body);
    redirectAll(Body);
    makeKernel(Body, Takes, Lowered, std::move(Keys), Moved);
  };
  auto AddParallel = [&](Function &Body, const Signature &Takes,
                         json::Object Keys) {
    inlineParallelRoutines(Body);
    AddKernel(Body, Takes, lowerGpuKernel(Body, Takes, Next.Clauses),
              std::move(Keys));
  };
  const json::Object Forked{{"forked", true}};

  erase(Moved, Next.Code);
  Signature Takes;
  Function &Code = *takeParameters(*Next.Code, Next.Uses, Takes);
  if (SmallVector<Function *> Alone = separateNests(Code); !Alone.empty()) {
    Code.eraseFromParent();
    for (Function *Nest : Alone)
      AddParallel(*Nest, Takes, Forked);
  } else if (SmallVector<Function *> Nests = forkNests(Code, Side::Device);
             !Nests.empty()) {
    lowerGpuRoutine(Code);
    uint64_t FrameSize = suspendAtForks(Code, Nests);
    AddKernel(Code, Takes, {}, json::Object{{"frame", FrameSize}});
    for (Function *Nest : Nests)
      AddParallel(*Nest, Signature::ofTable(Unit.getContext()), Forked);
  } else {
    AddParallel(Code, Takes, {});
  }
  Output.defineRegion(*Next.Description, Number, Demands);
}

bool GpuCode::hasDeviceSibling(const GlobalValue &Named) const {
  return Unit.getNamedValue((Named.getName() + abi::DeviceSuffix).str());
}

void GpuCode::exportAll() {
  for (Function *Each : Defined)
    if (!Each->isDiscardableIfUnused() && hasDeviceSibling(*Each))
      of(*Each);
  // Other files call a constructor or destructor by such a second name.
  for (GlobalAlias &Alias : Unit.aliases())
    if (auto *Named = dyn_cast<Function>(Alias.getAliasee());
        Named && hasDeviceSibling(Alias)) {
      Function *Copy = Routines.emplace_back(clone(*Named));
      Copy->setName(Alias.getName() + abi::GpuSuffix);
      Copy->setLinkage(Alias.getLinkage());
    }
}

void GpuCode::finish() {
  for (auto [Number, Next] : enumerate(Regions))
    lowerRegion(Next, Number);
  exportAll();
  while (!Routines.empty()) {
    Function &Next = *Routines.back();
    Routines.pop_back();
    lowerGpuRoutine(Next);
    redirectAll(Next);
  }
  Output.finish(Moved);
}

} // namespace acctwin::pass
