// Reports the heap's busiest functions and the stack. The runtime knows realloc
// and Fortran's allocators as library calls.
#include "compiler-pass/passes/HostLifetimes.h"
#include "compiler-pass/passes/Library.h"
#include "llvm/IR/InlineAsm.h"

namespace acctwin::pass {

static StringRef nameOfCallee(const CallBase &Call) {
  const Function *Callee = calleeOf(Call);
  return Callee ? Callee->getName() : "";
}

static bool frees(const CallBase &Call) {
  StringRef Name = nameOfCallee(Call);
  return (Name == "free" || Name.starts_with("_ZdlPv") ||
          Name.starts_with("_ZdaPv")) &&
         !Call.arg_empty() && Call.getArgOperand(0)->getType()->isPointerTy();
}

/// The arguments whose product is the size of an allocation, if it is one.
static SmallVector<Value *, 2> factorsOf(const CallBase &Call) {
  StringRef Name = nameOfCallee(Call);
  SmallVector<Value *, 2> Factors(Call.args());
  if (Name == "aligned_alloc" || Name == "memalign")
    Factors.assign(Factors.size() == 2,
                   Factors.empty() ? nullptr : Factors.back());
  else if (Name == "malloc" || Name.starts_with("_Znwm") ||
           Name.starts_with("_Znam"))
    Factors.truncate(!Factors.empty());
  else if (Name != "calloc")
    return {};
  bool Fits = Call.getType()->isPointerTy() && all_of(Factors, [](Value *Each) {
                return Each->getType()->isIntegerTy();
              });
  return Fits ? Factors : SmallVector<Value *, 2>();
}

bool allocatesOrFrees(const CallBase &Call) {
  return frees(Call) || !factorsOf(Call).empty();
}

void reportAllocation(HostHooks &Hooks, Guarded Guard, CallBase &Call) {
  IRBuilder<> Build(&Call);
  Value *Bytes = Build.getInt64(1);
  if (frees(Call)) {
    Value *Freed = Call.getArgOperand(0);
    HostHooks::guard(Build, Guard, Freed, Bytes, WatchedFor::Lifetime);
    return HostHooks::call(Build, "host_free", {Hooks.place(Call), Freed});
  }
  HostHooks::moveAfter(Build, Call);
  for (Value *Factor : factorsOf(Call))
    Bytes =
        Build.CreateMul(Bytes, Build.CreateZExt(Factor, Build.getInt64Ty()));
  HostHooks::guard(Build, Guard, &Call, Bytes, WatchedFor::Lifetime);
  HostHooks::call(Build, "host_allocate", {&Call, Bytes});
}

void reportEnd(HostHooks &Hooks, Guarded Guard, Instruction &Before,
               Value *Address, Value *Bytes) {
  IRBuilder<> Build(&Before);
  HostHooks::guard(Build, Guard, Address, Bytes, WatchedFor::Lifetime);
  HostHooks::call(Build, "host_leave", {Hooks.place(Before), Address, Bytes});
}

/// Hides the length of \p Local. The optimiser would move one that it finds to
/// be constant into the fixed frame, out of leaveGrownStack's reach.
static void keepOnGrownStack(AllocaInst &Local) {
  Value *Length = Local.getArraySize();
  Type *Word = Length->getType();
  auto *Identity =
      InlineAsm::get(FunctionType::get(Word, Word, false), "", "=r,0", false);
  Local.setOperand(0, IRBuilder<>(&Local).CreateCall(Identity, Length));
}

/// Reports the variable-length arrays of \p Code wherever their stack is freed.
static void leaveGrownStack(HostHooks &Hooks, Guarded Guard, Function &Code,
                            ArrayRef<Instruction *> Returns) {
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
    reportEnd(Hooks, Guard, *Before, Bottom,
              Build.CreatePtrDiff(Build.getInt8Ty(), Top, Bottom));
  }
}

void reportLeaving(HostHooks &Hooks, Guarded Guard, Function &Code,
                   ArrayRef<Value *> Locals) {
  SmallVector<Instruction *> Returns;
  for (BasicBlock &Block : Code)
    if (isa<ReturnInst, ResumeInst>(Block.getTerminator()) &&
        !Block.getTerminatingMustTailCall())
      Returns.push_back(Block.getTerminator());
  const DataLayout &Layout = Code.getDataLayout();
  SmallVector<std::pair<Value *, uint64_t>> Fixed;
  for (Value *Local : Locals)
    if (auto *Passed = dyn_cast<Argument>(Local))
      Fixed.emplace_back(Local, Passed->getPassPointeeByValueCopySize(Layout));
    else if (auto *Own = cast<AllocaInst>(Local); Own->isStaticAlloca())
      Fixed.emplace_back(Local, *Own->getAllocationSize(Layout));
    else
      keepOnGrownStack(*Own);
  if (Fixed.size() < Locals.size())
    leaveGrownStack(Hooks, Guard, Code, Returns);
  for (auto [Local, Size] : Fixed)
    for (Instruction *Return : Returns)
      reportEnd(Hooks, Guard, *Return, Local,
                ConstantInt::get(Type::getInt64Ty(Code.getContext()), Size));
}

} // namespace acctwin::pass
