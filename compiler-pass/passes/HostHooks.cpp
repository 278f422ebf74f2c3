// Keeps the cost of a check to one load, where memory is not watched.
#include "compiler-pass/passes/HostHooks.h"
#include "acctwin/abi/Host.h"
#include "compiler-pass/passes/RuntimeCalls.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

namespace acctwin::pass {

bool isInSystemHeader(const Function &Code) {
  const DISubprogram *Source = Code.getSubprogram();
  return Source && (Source->getFilename().contains("include/c++/") ||
                    Source->getFilename().starts_with("/usr/include/"));
}

void HostHooks::enterIf(IRBuilder<> &Build, Value *Condition) {
  Build.SetInsertPoint(SplitBlockAndInsertIfThen(
      Condition, Build.GetInsertPoint(), false,
      MDBuilder(Build.getContext()).createUnlikelyBranchWeights()));
}

void HostHooks::moveAfter(IRBuilder<> &Build, CallBase &Call) {
  if (auto *Invoke = dyn_cast<InvokeInst>(&Call))
    Build.SetInsertPoint(SplitEdge(Call.getParent(), Invoke->getNormalDest())
                             ->getFirstNonPHIIt());
  else
    Build.SetInsertPoint(Call.getNextNode());
  Build.SetCurrentDebugLocation(Call.getDebugLoc());
}

Value *HostHooks::threadLocal(IRBuilder<> &Build, StringRef Name, Type *Held) {
  GlobalVariable *Variable =
      Build.GetInsertBlock()->getModule()->getOrInsertGlobal(Name, Held);
  Variable->setThreadLocal(true);
  return Build.CreateThreadLocalAddress(Variable);
}

Constant *HostHooks::watchedPages(IRBuilder<> &Build) {
  return Build.GetInsertBlock()->getModule()->getOrInsertGlobal(
      "__acctwin_watched_pages",
      ArrayType::get(Build.getInt32Ty(), abi::WatchedPageCount));
}

void HostHooks::guard(IRBuilder<> &Build, Guarded Wanted,
                      ArrayRef<Value *> Addresses, Value *Bytes,
                      WatchedFor What) {
  auto *Fixed = dyn_cast<ConstantInt>(Bytes);
  if (Wanted == Guarded::No || !Fixed ||
      Fixed->getZExtValue() > abi::LongestGuardedAccess)
    return;
  Type *Entry = Build.getInt32Ty();
  Value *Table = watchedPages(Build);
  Value *Any = nullptr;
  for (Value *Address : Addresses) {
    Value *Page = Build.CreateAnd(
        Build.CreateLShr(Build.CreatePtrToInt(Address, Build.getInt64Ty()),
                         abi::PageShift),
        abi::WatchedPageCount - 1);
    LoadInst *Count =
        Build.CreateLoad(Entry, Build.CreateGEP(Entry, Table, Page));
    Count->setAtomic(AtomicOrdering::Unordered);
    Any = Any ? Build.CreateOr(Any, Count) : Count;
  }
  if (What == WatchedFor::Accesses)
    Any = Build.CreateAnd(Any, abi::WatchedAccessBits);
  enterIf(Build, Build.CreateIsNotNull(Any));
}

Constant *HostHooks::place(Instruction &At, uint32_t Flags) {
  if (!isInSystemHeader(*At.getFunction()))
    return Places.of(At, Flags);
  CheckedLibrary.insert(At.getFunction());
  return Places.of(At, Flags | abi::Statement::InLibrary);
}

void HostHooks::call(IRBuilder<> &Build, StringRef Name,
                     ArrayRef<Value *> Arguments) {
  CallInst *Call = callRuntime(Build, Name, Build.getVoidTy(), Arguments);
  // One in a system header also reads __acctwin_caller.
  Call->setMemoryEffects(MemoryEffects::inaccessibleOrArgMemOnly() |
                         (isInSystemHeader(*Call->getFunction())
                              ? MemoryEffects::readOnly()
                              : MemoryEffects::none()));
  for (auto [Index, Each] : enumerate(Arguments))
    if (Each->getType()->isPointerTy() && !isa<Constant>(Each)) {
      Call->addParamAttr(Index, Attribute::ReadOnly);
      Call->addParamAttr(Index, Attribute::getWithCaptureInfo(
                                    Call->getContext(), CaptureInfo::none()));
    }
}

void HostHooks::finish() {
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
      Build.CreateStore(
          Places.of(*Call, 0),
          threadLocal(Build, "__acctwin_caller", Build.getPtrTy()));
    }
}

} // namespace acctwin::pass
