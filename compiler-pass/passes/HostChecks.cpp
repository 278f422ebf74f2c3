// Makes host code tell the runtime when it touches watched memory.
//
// The checks go in before optimisation, which could move a load to where the
// source has none, and so raise a false alarm.
#include "compiler-pass/passes/HostChecks.h"
#include "compiler-pass/passes/Addresses.h"
#include "compiler-pass/passes/HostCalls.h"
#include "compiler-pass/passes/HostLifetimes.h"
#include "compiler-pass/passes/Touches.h"
#include "llvm/Analysis/CaptureTracking.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Support/Regex.h"

namespace acctwin::pass {
namespace {

using Flag = abi::Statement::Flag;

/// Pointers are never compared, so they are never wrong.
bool holdsValues(const Type *Held) {
  return Held->isAggregateType() ? any_of(Held->subtypes(), holdsValues)
                                 : !Held->isPointerTy();
}

/// Whether the loads and stores of \p Code that only move a value are no use of
/// it: it is a library's, or copies an object member by member.
bool movesValues(const Function &Code) {
  static const Regex CopyMember("(C[12]|aS)E(RK|O)S[0-9A-Z]*_$");
  return isInSystemHeader(Code) || CopyMember.match(Code.getName());
}

/// The store of the very value that \p Load gave, with no write between them.
StoreInst *storeThatMoves(Instruction &Load) {
  if (!isa<LoadInst>(Load) || !Load.hasOneUse() || Load.isAtomic())
    return nullptr;
  auto *Store = dyn_cast<StoreInst>(Load.user_back());
  // A library's own temporary is how it returns a value that it has used.
  if (!Store || Store->getValueOperand() != &Load ||
      Store->getParent() != Load.getParent() ||
      isa<AllocaInst>(Store->getPointerOperand()))
    return nullptr;
  return none_of(
             make_range(std::next(Load.getIterator()), Store->getIterator()),
             std::mem_fn(&Instruction::mayWriteToMemory))
             ? Store
             : nullptr;
}

bool isCopy(ArrayRef<Touch> Touches) {
  return Touches.size() == 2 && Touches[1].Flags & Flag::Writes;
}

/// Which of a function's own memory may come to hold wrong values.
class Locals {
public:
  Locals(Function &Code, const SmallPtrSetImpl<const Value *> &Watched);

  bool mayBeWatched(const Value *Address) const {
    const Value *Base = getUnderlyingObject(Address, 0);
    const auto *Global = dyn_cast<GlobalVariable>(Base);
    return Address->getType()->getPointerAddressSpace() == 0 &&
           (isa<AllocaInst>(Base) ? Found.contains(const_cast<Value *>(Base))
                                  : !Global || !Global->isConstant());
  }

  SetVector<Value *> Found;
};

Locals::Locals(Function &Code, const SmallPtrSetImpl<const Value *> &Watched) {
  for (Argument &Each : Code.args())
    if (Each.hasByValAttr())
      Found.insert(&Each);
    else if (StoreInst *Part = receivesPartOfStruct(Each))
      Found.insert(getUnderlyingObject(Part->getPointerOperand()));
  bool IsUsers = !isInSystemHeader(Code);
  SmallVector<SmallVector<Touch, 2>> Copies;
  for (Instruction &Each : instructions(Code))
    if (auto *Local = dyn_cast<AllocaInst>(&Each);
        Local && IsUsers && !Local->getAllocatedType()->isPointerTy() &&
        (isSimpleVariable(*Local) ? Watched.contains(Local)
                                  : PointerMayBeCaptured(Local, true)))
      Found.insert(Local);
    else if (isa<CallBase>(Each) && isCopy(touchesOf(Each)))
      Copies.push_back(touchesOf(Each));
  for (bool Grew = true; std::exchange(Grew, false);)
    for (ArrayRef<Touch> Copy : Copies)
      if (auto *To =
              dyn_cast<AllocaInst>(getUnderlyingObject(Copy[1].Address, 0));
          To && holdsValues(To->getAllocatedType()) &&
          mayBeWatched(Copy[0].Address))
        Grew |= Found.insert(To);
}

/// A C `inline` function often has no external definition, and links only
/// because it is inlined. Checks can make it too large for that.
void keepDefinition(Function &Code) {
  if (!Code.hasAvailableExternallyLinkage() || Code.hasAddressTaken() ||
      Code.getName().starts_with("_Z"))
    return;
  Code.setLinkage(GlobalValue::InternalLinkage);
  Code.setName(Code.getName() + ".inline");
}

/// A check splits its block, and a variable outside the entry block is no
/// longer part of the fixed frame.
void gatherFixedLocals(Function &Code) {
  BasicBlock &Entry = Code.getEntryBlock();
  auto First = Entry.getFirstNonPHIOrDbgOrAlloca();
  for (Instruction &Each : make_early_inc_range(make_range(First, Entry.end())))
    if (auto *Local = dyn_cast<AllocaInst>(&Each);
        Local && Local->isStaticAlloca())
      Local->moveBefore(Entry.begin());
}

/// Each guard adds two blocks, and the time to compile a function grows with
/// the square of its blocks. So a large one has guards only in inner loops.
DenseSet<const Value *> findUnguarded(Function &Code,
                                      ArrayRef<Instruction *> Checked) {
  constexpr size_t MostGuards = 256;
  if (Checked.size() <= MostGuards)
    return {};
  DominatorTree Tree(Code);
  LoopInfo Loops(Tree);
  DenseSet<const Value *> Found;
  for (const Instruction *At : Checked)
    if (const Loop *Around = Loops.getLoopFor(At->getParent());
        !Around || !Around->isInnermost())
      Found.insert(At);
  return Found;
}

} // namespace

void HostChecks::plan(Function &Code,
                      const SmallPtrSetImpl<const Value *> &Watched) {
  Locals Own(Code, Watched);
  auto NeedsCheck = [&](Instruction &Each) {
    if (isa<LoadInst, StoreInst>(Each) &&
        getLoadStoreType(&Each)->isPointerTy())
      return false;
    SmallVector<Touch, 2> Touches = touchesOf(Each);
    if (auto *Call = dyn_cast<CallBase>(&Each); Call && Touches.empty())
      return allocatesOrFrees(*Call) || mayCallLibrary(*Call) ||
             Call->hasByValArgument();
    return any_of(Touches, [&](const Touch &Touched) {
      return Own.mayBeWatched(Touched.Address);
    });
  };
  Frame &Added = Frames.emplace_back(Frame{&Code});
  Added.Locals.append(Own.Found.begin(), Own.Found.end());
  for (Instruction &Each : instructions(Code))
    if (NeedsCheck(Each))
      Added.Checked.emplace_back(&Each);
}

void HostChecks::check(Guarded Guard, Instruction &At) {
  SmallVector<Touch, 2> Touches = touchesOf(At);
  if (auto *Call = dyn_cast<CallBase>(&At); Call && Touches.empty()) {
    for (unsigned Index = 0; Index < Call->arg_size(); ++Index)
      if (Call->isByValArgument(Index))
        reportPassing(Hooks, Guard, Call->getArgOperandUse(Index));
    if (allocatesOrFrees(*Call))
      reportAllocation(Hooks, Guard, *Call);
    else if (mayCallLibrary(*Call))
      reportLibraryCall(Hooks, *Call);
    return;
  }
  if (const Use *Argument = passesPartOfStruct(At))
    return reportPassing(Hooks, Guard, *Argument);
  if (isCopy(Touches))
    return checkCopy(Guard, At, Touches[1].Address, Touches[0]);
  for (const Touch &Each : Touches) {
    IRBuilder<> Build(&At);
    Value *Bytes = Each.bytes(Build);
    HostHooks::guard(Build, Guard, Each.Address, Bytes);
    HostHooks::call(Build, "host_access",
                    {Hooks.place(At, Each.Flags), Each.Address, Bytes});
  }
}

void HostChecks::checkCopy(Guarded Guard, Instruction &At, Value *To,
                           const Touch &From) {
  IRBuilder<> Build(&At);
  Value *Bytes = From.bytes(Build);
  HostHooks::guard(Build, Guard, {To, From.Address}, Bytes);
  HostHooks::call(Build, "host_copy",
                  {Hooks.place(At, Flag::Copies), To, From.Address, Bytes,
                   HostHooks::watchedPages(Build)});
}

void HostChecks::insert(Frame &Each) {
  Function &Code = *Each.Code;
  if (!Each.Checked.empty())
    keepDefinition(Code);
  markChecked(Code);
  gatherFixedLocals(Code);

  SetVector<Instruction *> Checked;
  for (Value *At : Each.Checked)
    if (At)
      Checked.insert(cast<Instruction>(At));
  DenseSet<const Value *> Unguarded =
      findUnguarded(Code, Checked.getArrayRef());

  SmallVector<Value *> Own(Each.Locals.begin(), Each.Locals.end());
  erase(Own, nullptr);
  if (!Own.empty())
    reportLeaving(Hooks, Unguarded.empty() ? Guarded::Yes : Guarded::No, Code,
                  Own);

  // These are found before any check has split a block.
  SmallVector<std::pair<Instruction *, StoreInst *>> Moves;
  SmallPtrSet<Instruction *, 8> Moved;
  if (!Checked.empty() && movesValues(Code))
    for (Instruction *At : Checked)
      if (StoreInst *Store = storeThatMoves(*At)) {
        Moves.emplace_back(At, Store);
        Moved.insert({At, Store});
      }
  auto GuardOf = [&](const Instruction *At) {
    return Unguarded.contains(At) ? Guarded::No : Guarded::Yes;
  };
  for (auto [Load, Store] : Moves)
    checkCopy(GuardOf(Load), *Store, Store->getPointerOperand(),
              touchesOf(*Load).front());
  for (Instruction *At : Checked)
    if (!Moved.contains(At))
      check(GuardOf(At), *At);
  for (Argument &Passed : Code.args())
    if (Passed.hasByValAttr() || receivesPartOfStruct(Passed))
      reportReceiving(Passed);
}

void HostChecks::insert() {
  for (Frame &Each : Frames)
    insert(Each);
  Hooks.finish();
}

} // namespace acctwin::pass
