// Makes host code tell the runtime when it touches watched memory.
//
// The checks go in before optimisation, which could move a load to where the
// source has none, and so raise a false alarm.
#include "compiler-pass/passes/HostChecks.h"
#include "compiler-pass/passes/Addresses.h"
#include "compiler-pass/passes/Library.h"
#include "compiler-pass/passes/RuntimeCalls.h"
#include "compiler-pass/passes/Touches.h"
#include "llvm/Analysis/CaptureTracking.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

namespace acctwin::pass {

static constexpr uint64_t PageSize = uint64_t{1} << abi::PageShift;

static bool isInSystemHeader(const Function &Code) {
  const DISubprogram *Source = Code.getSubprogram();
  return Source && Source->getFilename().contains("include/c++/");
}

/// A check keeps its variable in memory. Pointers are never compared, and the
/// 64-bit integers of the standard library are nearly all sizes.
static bool isWorthChecking(Instruction &At, bool InSystemHeader) {
  if (!isa<LoadInst, StoreInst>(At))
    return true;
  Type *Accessed = getLoadStoreType(&At);
  return !Accessed->isPointerTy() &&
         !(InSystemHeader && isa<LoadInst>(At) && Accessed->isIntegerTy(64));
}

static bool isAllocation(const Instruction &Each) {
  const auto *Call = dyn_cast<CallBase>(&Each);
  return Call && classify(*Call) == Known::Allocates;
}

/// Such a call writes an unknown length, perhaps with the values already there.
static bool isFormattedInput(const Instruction &Each) {
  const auto *Call = dyn_cast<CallBase>(&Each);
  const Function *Callee = Call ? calleeOf(*Call) : nullptr;
  if (!Callee || !Callee->isDeclaration())
    return false;
  StringRef Name = Callee->getName();
  return Name.ends_with("scanf") || Name == "fgets" || Name == "H5Dread" ||
         Name.starts_with("_ZNSirs") || Name.starts_with("nc_get_var") ||
         Name.starts_with("MPI_File_read");
}

void HostChecks::plan(Function &Code,
                      const SmallPtrSetImpl<const Value *> &Watched) {
  bool InSystemHeader = isInSystemHeader(Code);
  // A vector that grows moves its old values, as realloc does, and uses none.
  if (InSystemHeader && Code.getName().contains("__relocate"))
    return;
  SmallVector<AllocaInst *> Locals;
  for (Instruction &Each : instructions(Code))
    if (auto *Local = dyn_cast<AllocaInst>(&Each);
        Local && !InSystemHeader && !Local->getAllocatedType()->isPointerTy() &&
        (isSimpleVariable(*Local) ? Watched.contains(Local)
                                  : PointerMayBeCaptured(Local, true)))
      Locals.push_back(Local);
  SmallPtrSet<const Value *, 16> Reachable(from_range, Locals);

  auto MayBeMapped = [&](const Touch &Each) {
    const Value *Base = getUnderlyingObject(Each.Address, 0);
    const auto *Global = dyn_cast<GlobalVariable>(Base);
    return Each.Address->getType()->getPointerAddressSpace() == 0 &&
           (isa<AllocaInst>(Base) ? Reachable.contains(Base)
                                  : !Global || !Global->isConstant());
  };
  for (Instruction &Each : instructions(Code))
    if (isAllocation(Each) || isFormattedInput(Each) ||
        (isWorthChecking(Each, InSystemHeader) &&
         any_of(touchesOf(Each), MayBeMapped)))
      Planned.emplace_back(&Each);
  if (!Locals.empty())
    Frames.push_back(std::move(Locals));
}

/// Moves \p Build to code that runs only if the memory may be watched.
static void guard(IRBuilder<> &Build, Value *Address, Value *Bytes) {
  auto *Fixed = dyn_cast<ConstantInt>(Bytes);
  if (!Fixed || Fixed->getZExtValue() > PageSize / 16)
    return;
  Module &Unit = *Build.GetInsertBlock()->getModule();
  Value *Page = Build.CreateAnd(
      Build.CreateLShr(Build.CreatePtrToInt(Address, Build.getInt64Ty()),
                       abi::PageShift),
      abi::WatchedPageCount - 1);
  Value *Table = Unit.getOrInsertGlobal(
      "__acctwin_watched_pages",
      ArrayType::get(Build.getInt32Ty(), abi::WatchedPageCount));
  LoadInst *Count = Build.CreateLoad(
      Build.getInt32Ty(), Build.CreateGEP(Build.getInt32Ty(), Table, Page));
  Count->setAtomic(AtomicOrdering::Unordered);
  Build.SetInsertPoint(SplitBlockAndInsertIfThen(
      Build.CreateIsNotNull(Build.CreateAnd(Count, abi::WatchedAccessBits)),
      Build.GetInsertPoint(), false,
      MDBuilder(Build.getContext()).createUnlikelyBranchWeights()));
}

static void forget(IRBuilder<> &Build, Value *Address, Value *Bytes) {
  guard(Build, Address, Bytes);
  callRuntime(Build, "host_forget", Build.getVoidTy(), {Address, Bytes})
      ->setOnlyAccessesInaccessibleMemory();
}

static void forgetAllocation(CallBase &Call) {
  IRBuilder<> Build(&Call);
  if (Call.arg_empty())
    return;
  if (Call.getArgOperand(0)->getType()->isPointerTy())
    return forget(Build, Call.getArgOperand(0), Build.getInt64(1));
  if (!Call.getType()->isPointerTy())
    return;
  if (auto *Invoke = dyn_cast<InvokeInst>(&Call))
    Build.SetInsertPoint(SplitEdge(Call.getParent(), Invoke->getNormalDest())
                             ->getFirstNonPHIIt());
  else
    Build.SetInsertPoint(Call.getNextNode());
  Value *Bytes = Build.getInt64(1);
  for (Value *Factor : Call.args())
    Bytes =
        Build.CreateMul(Bytes, Build.CreateZExt(Factor, Build.getInt64Ty()));
  forget(Build, &Call, Bytes);
}

void HostChecks::check(Instruction &At) {
  if (isAllocation(At))
    return forgetAllocation(cast<CallBase>(At));
  if (isFormattedInput(At)) {
    for (Value *Target : cast<CallBase>(At).args())
      if (IRBuilder<> Build(&At); Target->getType()->isPointerTy())
        forget(Build, Target, Build.getInt64(1));
    return;
  }
  bool InLibrary = isInSystemHeader(*At.getFunction());
  if (InLibrary)
    CheckedLibrary.insert(At.getFunction());
  for (const Touch &Each : touchesOf(At)) {
    IRBuilder<> Build(&At);
    Value *Bytes = Each.bytes(Build);
    guard(Build, Each.Address, Bytes);
    CallInst *Call = callRuntime(
        Build, "host_access", Build.getVoidTy(),
        {Places.of(At,
                   Each.Flags | (InLibrary ? abi::Statement::InLibrary : 0)),
         Each.Address, Bytes});
    Call->setMemoryEffects(
        MemoryEffects::inaccessibleOrArgMemOnly() |
        (InLibrary ? MemoryEffects::readOnly() : MemoryEffects::none()));
    Call->addParamAttr(1, Attribute::ReadOnly);
    Call->addParamAttr(
        1, Attribute::getWithCaptureInfo(At.getContext(), CaptureInfo::none()));
  }
}

/// Hides the length of \p Local. The optimiser would move one that it finds to
/// be constant into the fixed frame, out of forgetGrownStack's reach.
static void keepOnGrownStack(AllocaInst &Local) {
  Value *Length = Local.getArraySize();
  Type *Word = Length->getType();
  auto *Identity =
      InlineAsm::get(FunctionType::get(Word, Word, false), "", "=r,0", false);
  Local.setOperand(0, IRBuilder<>(&Local).CreateCall(Identity, Length));
}

/// Forgets the variable-length arrays of \p Code wherever their stack is freed.
static void forgetGrownStack(Function &Code, ArrayRef<Instruction *> Returns) {
  IRBuilder<> Build(&*Code.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  Value *AtEntry = Build.CreateStackSave();
  SmallVector<std::pair<Instruction *, Value *>> Ends;
  for (Instruction *Return : Returns)
    Ends.emplace_back(Return, AtEntry);
  for (Instruction &Each : instructions(Code))
    if (auto *Call = dyn_cast<IntrinsicInst>(&Each);
        Call && Call->getIntrinsicID() == Intrinsic::stackrestore)
      Ends.emplace_back(Call, Call->getArgOperand(0));
  for (auto [Before, Top] : Ends) {
    Build.SetInsertPoint(Before);
    Value *Bottom = Build.CreateStackSave();
    forget(Build, Bottom, Build.CreatePtrDiff(Build.getInt8Ty(), Top, Bottom));
  }
}

/// A variable's memory may be another's in the next call.
void HostChecks::forgetLocals(ArrayRef<AllocaInst *> Locals) {
  Function &Code = *Locals.front()->getFunction();
  SmallVector<Instruction *> Returns;
  for (BasicBlock &Block : Code)
    if (isa<ReturnInst, ResumeInst>(Block.getTerminator()) &&
        !Block.getTerminatingMustTailCall())
      Returns.push_back(Block.getTerminator());
  if (!all_of(Locals, std::mem_fn(&AllocaInst::isStaticAlloca)))
    forgetGrownStack(Code, Returns);
  for (AllocaInst *Local : Locals) {
    if (!Local->isStaticAlloca()) {
      keepOnGrownStack(*Local);
      continue;
    }
    for (Instruction *Return : Returns) {
      IRBuilder<> Build(Return);
      forget(Build, Local,
             Build.getInt64(*Local->getAllocationSize(Code.getDataLayout())));
    }
  }
}

/// A C `inline` function often has no external definition, and links only
/// because it is inlined. Checks can make it too large for that.
static void keepDefinition(Function &Code) {
  if (!Code.hasAvailableExternallyLinkage() || Code.hasAddressTaken() ||
      Code.getName().starts_with("_Z"))
    return;
  Code.setLinkage(GlobalValue::InternalLinkage);
  Code.setName(Code.getName() + ".inline");
}

/// Lets a finding inside std::accumulate and the like name the user's line.
void HostChecks::noteLibraryCalls() {
  for (size_t Next = 0; Next < CheckedLibrary.size(); ++Next)
    for (User *Each : CheckedLibrary[Next]->users()) {
      auto *Call = dyn_cast<CallBase>(Each);
      if (!Call)
        continue;
      if (isInSystemHeader(*Call->getFunction())) {
        CheckedLibrary.insert(Call->getFunction());
        continue;
      }
      IRBuilder<> Build(Call);
      GlobalVariable *Caller = Call->getModule()->getOrInsertGlobal(
          "__acctwin_caller", Build.getPtrTy());
      Caller->setThreadLocal(true);
      Build.CreateStore(Places.of(*Call, 0),
                        Build.CreateThreadLocalAddress(Caller));
    }
}

void HostChecks::insert() {
  for (const SmallVector<AllocaInst *> &Locals : Frames)
    forgetLocals(Locals);
  for (Value *Each : Planned)
    if (auto *At = cast_or_null<Instruction>(Each)) {
      keepDefinition(*At->getFunction());
      check(*At);
    }
  noteLibraryCalls();
}

} // namespace acctwin::pass
