// Moves a GPU's optimised code to x86-64, to run with its lanes in step.
#include "compiler-pass/gpu/link/InStep.h"
#include "compiler-pass/gpu/link/Entries.h"
#include "compiler-pass/gpu/link/Layout.h"
#include "compiler-pass/gpu/link/Program.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Target/TargetMachine.h"

namespace acctwin::link {
namespace {

void callScheduler(IRBuilder<> &Build, StringRef Name, Value *Argument) {
  Build.CreateCall(Build.GetInsertBlock()->getModule()->getOrInsertFunction(
                       Name, Build.getVoidTy(), Argument->getType()),
                   {Argument});
}

/// Whether other lanes could tell when \p Each runs.
bool isVisible(const Instruction &Each) {
  if (const Value *Address = getLoadStorePointerOperand(&Each))
    return !isa<AllocaInst>(getUnderlyingObject(Address));
  const auto *Call = dyn_cast<CallInst>(&Each);
  return Each.mayReadOrWriteMemory() || (Call && Call->isConvergent());
}

/// In the order in which a warp runs them: each loop to its end, and then what
/// follows it.
void listBlocks(ArrayRef<BasicBlock *> Forward, const LoopInfo &Loops,
                const Loop *Within, SmallVectorImpl<BasicBlock *> &Listed) {
  for (BasicBlock *Block : Forward)
    if (const Loop *Own = Loops.getLoopFor(Block); Own == Within)
      Listed.push_back(Block);
    else if (Own && Own->getHeader() == Block && Own->getParentLoop() == Within)
      listBlocks(Forward, Loops, Own, Listed);
}

/// A lane pauses before it does what others could see, and before it goes round
/// a loop that has such code.
void addPauses(Function &Code) {
  DominatorTree Dominators(Code);
  LoopInfo Loops(Dominators);
  SmallVector<BasicBlock *> Order;
  listBlocks(to_vector(ReversePostOrderTraversal<Function *>(&Code)), Loops,
             nullptr, Order);
  auto HasVisible = [](const BasicBlock *Block) {
    return any_of(*Block, isVisible);
  };
  SmallPtrSet<const BasicBlock *, 16> Latches;
  for (const Loop *Each : Loops.getLoopsInPreorder())
    if (any_of(Each->blocks(), HasVisible)) {
      SmallVector<BasicBlock *> Own;
      Each->getLoopLatches(Own);
      Latches.insert_range(Own);
    }

  unsigned Places = 0;
  for (BasicBlock *Block : Order) {
    bool MayBeApart = true;
    for (Instruction &Each : *Block) {
      if (!isVisible(Each) && !(Each.isTerminator() && Latches.contains(Block)))
        continue;
      IRBuilder<> Build(&Each);
      if (MayBeApart)
        callScheduler(Build, "__acctwin_step", Build.getInt32(++Places));
      auto *Call = dyn_cast<CallInst>(&Each);
      MayBeApart = Call && !isa<IntrinsicInst>(Call);
    }
  }
}

void checkAtomic(Instruction &Atomic) {
  setAtomicSyncScopeID(&Atomic, SyncScope::System);
  if (isa<FenceInst>(Atomic))
    return;
  IRBuilder<> Build(&Atomic);
  callScheduler(
      Build, "__acctwin_step_atomic",
      Build.CreateAddrSpaceCast(
          Atomic.getOperand(isa<StoreInst>(Atomic) ? 1 : 0), Build.getPtrTy()));
}

/// `llvm.nvvm.exit` becomes `__acctwin_step_nvvm_exit`, and so on.
void replaceIntrinsic(Function &Intrinsic) {
  std::string Name = Intrinsic.getName().substr(std::strlen("llvm.")).str();
  std::ranges::replace(Name, '.', '_');
  Function *Own = Function::Create(
      Intrinsic.getFunctionType(), GlobalValue::ExternalLinkage,
      "__acctwin_step_" + Name, Intrinsic.getParent());
  for (User *Each : make_early_inc_range(Intrinsic.users())) {
    auto *Call = cast<CallInst>(Each);
    Call->setCalledFunction(Own);
    Call->setAttributes({});
    // The C ABI passes a `bool` widened.
    if (Call->arg_size() && Call->getArgOperand(0)->getType()->isIntegerTy(1))
      Call->addParamAttr(0, Attribute::ZExt);
  }
  Intrinsic.eraseFromParent();
}

void defineConstant(Module &Code, StringRef Name, Constant *Value) {
  Function *Made = Function::Create(FunctionType::get(Value->getType(), false),
                                    GlobalValue::ExternalLinkage, Name, Code);
  IRBuilder<>(BasicBlock::Create(Code.getContext(), "", Made)).CreateRet(Value);
  Made->addRetAttr(Attribute::ZExt);
}

void moveFunction(Function &Code) {
  Code.removeFnAttr("target-cpu");
  Code.removeFnAttr("target-features");
  Code.removeFnAttr(Attribute::Memory);
  Code.setCallingConv(CallingConv::C);
  if (Code.isDeclaration())
    return;
  addPauses(Code);
  for (Instruction &Each : instructions(Code))
    if (auto *Call = dyn_cast<CallInst>(&Each)) {
      // The depth of a lane's stack says which call it is in.
      Call->setTailCallKind(CallInst::TCK_NoTail);
      Call->setCallingConv(CallingConv::C);
    } else if (Each.isAtomic()) {
      checkAtomic(Each);
    }
}

} // namespace

StringRef controlFlowPasses(const GpuTarget &For) {
  // As in GCNPassConfig::addPreISel. NVIDIA's lanes need no structure.
  return For.maker() == Maker::Amd
             ? "function(infer-address-spaces,lower-switch,flatten-cfg,sink,"
               "amdgpu-unify-divergent-exit-nodes,fix-irreducible,"
               "unify-loop-exits,structurizecfg)"
             : "function(infer-address-spaces,lower-switch,fix-irreducible)";
}

void moveToHost(Module &Code, const GpuTarget &For, const TargetMachine &Host) {
  for (Function *Each : to_vector(make_pointer_range(Code)))
    if (!Each->isIntrinsic())
      moveFunction(*Each);
  for (Function &Each : make_early_inc_range(Code))
    if (Each.isTargetIntrinsic())
      replaceIntrinsic(Each);
  changeLayout(Code, Host.createDataLayout());
  Code.setTargetTriple(Host.getTargetTriple());
  for (Function *Each : to_vector(make_pointer_range(Code)))
    if (placeOfKernel(*Each))
      addFiberEntry(*Each);
  IRBuilder<> Build(Code.getContext());
  defineConstant(Code, "__acctwin_step_warp_size",
                 Build.getInt32(abi::warpSizeOf(For.Name)));
  defineConstant(Code, "__acctwin_step_is_independent",
                 Build.getInt1(For.maker() == Maker::Nvidia));
}

} // namespace acctwin::link
