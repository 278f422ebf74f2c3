// Makes a traced twin.
//
// Iterations run one after another on one stack, so their own variables seem to
// be the same memory. The runtime therefore looks at a local variable only
// while a directive has named it as shared or private.
#include "compiler-pass/passes/Tracing.h"
#include "compiler-pass/passes/Addresses.h"
#include "compiler-pass/passes/Atomics.h"
#include "compiler-pass/passes/Iterations.h"
#include "compiler-pass/passes/Library.h"
#include "compiler-pass/passes/Passing.h"
#include "compiler-pass/passes/Privates.h"
#include "compiler-pass/passes/RuntimeCalls.h"
#include "compiler-pass/passes/Touches.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

namespace acctwin::pass {
using abi::Sharing;
using Flag = abi::Statement::Flag;

namespace {

class Tracer {
public:
  Tracer(Function &Code, Statements &Places)
      : Code(Code), Places(Places), Build(Code.getContext()) {}

  void run();

private:
  void traceDirective(Directive &Where, ArrayRef<PrivateData> Own);
  void traceIterations(Directive &Loop);
  void name(const Clause &Item, Value *Start, Value *Bytes, Sharing How);
  void nameShared(const Clause &Use, const Blocks &Extent);
  void traceAtomic(Directive &Atomic);
  void traceAccess(const Instruction &At, const Touch &Each, Value *Stored);
  void traceLibraryCall(CallBase &Call);

  Function &Code;
  Statements &Places;
  IRBuilder<> Build;
  DenseMap<const Value *, PrivateData> Copies; ///< By what stands for each.
  SmallPtrSet<const Value *, 16> Named;
};

/// A loop that was proved independent can still be on the wrong side of a race
/// between two gang loops.
uint32_t flagsOf(Directive &Where) {
  bool IsGang = Where.number(key::Gang) && !Where.flag(key::Fork);
  if (Where.Kind != DirectiveKind::Loop || !Where.flag(key::Parallel) ||
      (Where.flag(key::Proved) && !IsGang))
    return 0;
  bool HasLanes = !IsGang || Where.find(ClauseKind::Worker) ||
                  Where.find(ClauseKind::Vector);
  return Flag::Parallel | (IsGang ? Flag::Gangs : 0) |
         (HasLanes ? Flag::Lanes : 0);
}

uint64_t elementSize(const Clause &Item, const Value *Start) {
  if (Item.Keys.has(key::Dimensions) && !Item.flag(key::Unsized))
    return Item.number(key::Size);
  const auto *Local = dyn_cast<AllocaInst>(Start);
  if (!Local || Item.Keys.has(key::Size))
    return 0;
  Type *Element = Local->getAllocatedType();
  if (!Element->isArrayTy() && !Local->isArrayAllocation())
    return 0;
  while (Element->isArrayTy())
    Element = Element->getArrayElementType();
  return Local->getDataLayout().getTypeAllocSize(Element);
}

/// Whether only the header of an uncounted \p Loop sets \p Local. Every gang
/// runs all of that.
bool isSteppedByHeader(const Directive &Loop, Value *Local) {
  if (Loop.Picks.empty())
    return false;
  CallInst *Pick = Loop.Picks.front();
  DominatorTree Tree(*Pick->getFunction());
  const BasicBlock *Body = Pick->getParent()->getTerminator()->getSuccessor(0);
  return none_of(Local->users(), [&](User *Each) {
    auto *Store = dyn_cast<StoreInst>(Each);
    return Store && Tree.dominates(Body, Store->getParent());
  });
}

void Tracer::name(const Clause &Item, Value *Start, Value *Bytes, Sharing How) {
  Named.insert(getUnderlyingObject(Start, 0));
  callRuntime(Build, "trace_variable", Build.getVoidTy(),
              {makeText(*Code.getParent(), Item.text(key::Name)), Start, Bytes,
               Build.getInt64(elementSize(Item, Start)),
               Build.getInt32(static_cast<uint32_t>(How))});
}

void Tracer::nameShared(const Clause &Use, const Blocks &Extent) {
  Value *Address = Use.operand(0);
  auto *Local = dyn_cast<AllocaInst>(Address);
  auto Copy = Copies.find(Address);
  bool IsOnlyRead = all_of(Address->users(), [&](User *Each) {
    auto *At = dyn_cast<Instruction>(Each);
    return !At || isa<LoadInst>(At) || !Extent.contains(At->getParent());
  });
  if (Copy != Copies.end() && (!IsOnlyRead || Copy->second.BehindPointer))
    return name(*Copy->second.Item, Copy->second.Start, Copy->second.Bytes,
                Sharing::Shared);
  if (!Local || IsOnlyRead)
    return;
  Value *Count = Build.CreateZExt(Local->getArraySize(), Build.getInt64Ty());
  name(Use, Local,
       Build.CreateMul(Count,
                       Build.getInt64(Code.getDataLayout().getTypeAllocSize(
                           Local->getAllocatedType()))),
       Sharing::Shared);
}

void Tracer::traceIterations(Directive &Loop) {
  CallInst *Innermost = Loop.Tests.back();
  Build.SetInsertPoint(Innermost);
  SmallVector<Value *> Arguments{Innermost->getArgOperand(3)};
  for (auto [Range, Test] : zip(Loop.clauses(ClauseKind::Range), Loop.Tests))
    Arguments.push_back(Build.CreateIntCast(
        Build.CreateLoad(Build.getIntNTy(8 * Range.number(key::Size)),
                         Test->getArgOperand(2)),
        Build.getInt64Ty(), Range.flag(key::Signed)));
  Arguments.resize(4, Build.getInt64(0));
  callRuntime(Build, "trace_next", Build.getVoidTy(), Arguments);
}

void Tracer::traceDirective(Directive &Where, ArrayRef<PrivateData> Own) {
  uint32_t Flags = flagsOf(Where);
  if (!Flags && Own.empty())
    return;
  Build.SetInsertPoint(Where.Body);
  std::string Counters;
  for (const Clause &Range : Where.clauses(ClauseKind::Range))
    Counters += (Counters.empty() ? "" : ",") + Range.text(key::Name).str();
  callRuntime(Build, "trace_enter", Build.getVoidTy(),
              {Places.of(Where, Flags), makeText(*Code.getParent(), Counters),
               Flags & Flag::Gangs && !Counters.empty()
                   ? Iterations(Build, Where).total()
                   : Build.getInt64(0)});
  for (const PrivateData &Each : Own) {
    const Clause &Item = *Each.Item;
    if (Item.Kind == ClauseKind::Reduction)
      name(Item, Each.Start, Each.Bytes, Sharing::Reduced);
    else if (Item.Kind == ClauseKind::Private && !Item.flag(key::Implicit))
      name(Item, Each.Start, Each.Bytes, Sharing::Private);
    else if (Item.Kind == ClauseKind::FirstPrivate &&
             Item.flag(key::Implicit) && !isSteppedByHeader(Where, Each.Start))
      name(Item, Each.Start, Each.Bytes, Sharing::Carried);
  }
  // Each gang steps through an uncounted loop with its own variables.
  if (Flags && Where.Picks.empty()) {
    Blocks Extent = Where.extent();
    Build.SetInsertPoint(Where.Body);
    for (const Clause &Use : Where.clauses(ClauseKind::Use))
      nameShared(Use, Extent);
  }
  if (Flags)
    traceIterations(Where);
  for (CallInst *End : Where.Ends) {
    Build.SetInsertPoint(End);
    callRuntime(Build, "trace_leave", Build.getVoidTy());
  }
}

void Tracer::traceAccess(const Instruction &At, const Touch &Each,
                         Value *Stored) {
  Value *Base = getUnderlyingObject(Each.Address, 0);
  auto *Global = dyn_cast<GlobalVariable>(Base);
  if ((isa<AllocaInst>(Base) && !Named.contains(Base)) ||
      (Global && (Global->isConstant() || isLibraryGlobal(*Global))))
    return;
  uint32_t Flags = Each.Flags;
  Value *Bits = Build.getInt64(0);
  if (Stored && Stored->getType()->isPointerTy())
    Bits = Build.CreatePtrToInt(Stored, Build.getInt64Ty());
  else if (unsigned Width =
               Stored ? Stored->getType()->getPrimitiveSizeInBits() : 0;
           Width > 0 && Width <= 64)
    Bits = Build.CreateZExt(Build.CreateBitCast(Stored, Build.getIntNTy(Width)),
                            Build.getInt64Ty());
  else if (Flags & Flag::Writes)
    Flags |= Flag::Copies;
  callRuntime(
      Build, "trace_access", Build.getVoidTy(),
      {Places.of(At, Flags), Each.Address, Base, Each.bytes(Build), Bits});
}

void Tracer::traceAtomic(Directive &Atomic) {
  const Clause &Target = *Atomic.find(ClauseKind::Target);
  Build.SetInsertPoint(Atomic.Body);
  auto Trace = [&](uint32_t Flags) {
    callRuntime(Build, "trace_access", Build.getVoidTy(),
                {Places.of(Atomic, Flags | Flag::Atomic), Target.operand(0),
                 getUnderlyingObject(Target.operand(0), 0),
                 Build.getInt64(Target.number(key::Size)), Build.getInt64(0)});
  };
  if (Target.flag(key::Reads))
    Trace(0);
  if (Target.flag(key::Writes))
    Trace(Flag::Writes | Flag::Copies);
  lowerAtomic(Atomic, Side::Trace);
}

/// The runtime undoes what a traced twin writes, and so must see every write.
void Tracer::traceLibraryCall(CallBase &Call) {
  StringRef Name = calleeOf(Call)->getName();
  if (Name.contains("cmp") || Name.contains("len") || Name.contains("chr") ||
      Name.starts_with("nan"))
    return;
  for (Value *Operand : Call.args()) {
    if (!Operand->getType()->isPointerTy() || isa<Constant>(Operand))
      continue;
    Type *Result = Call.getArgOperand(0)->getType();
    if (Name.starts_with("frexp") || Name.starts_with("remquo"))
      Result = Build.getInt32Ty();
    if (!Result->isPointerTy())
      traceAccess(
          Call,
          {Operand,
           Build.getInt64(Code.getDataLayout().getTypeStoreSize(Result)),
           nullptr, Flag::Writes},
          nullptr);
    else if (!isa<AllocaInst>(getUnderlyingObject(Operand, 0)))
      callRuntime(Build, "twin_skip", Build.getVoidTy(),
                  {makeText(*Code.getParent(), Name)});
  }
}

void Tracer::run() {
  SmallVector<WeakVH> Written;
  for (Instruction &Each : instructions(Code))
    if (Each.mayReadOrWriteMemory() && !isOwn(Each) && !isMarker(&Each))
      Written.emplace_back(&Each);

  Directives Found = readDirectives(Code);
  for (Directive &Each : Found) {
    SmallVector<PrivateData> Own = privatize(Each, Side::Trace);
    traceDirective(Each, Own);
    for (const PrivateData &Copy : Own)
      if (Copy.Variable)
        Copies[Copy.Variable] = Copy;
  }
  for (Value *Each : Written) {
    auto *At = cast_or_null<Instruction>(Each);
    if (!At)
      continue;
    Build.SetInsertPoint(At);
    SmallVector<Touch, 2> Touches = touchesOf(*At);
    for (const Touch &One : Touches)
      traceAccess(*At, One, isa<StoreInst>(At) ? At->getOperand(0) : nullptr);
    if (auto *Call = dyn_cast<CallBase>(At);
        Call && Touches.empty() && classify(*Call) == Known::Memory)
      traceLibraryCall(*Call);
  }
  for (Directive &Each : Found) {
    if (Each.Kind == DirectiveKind::Atomic)
      traceAtomic(Each);
    Each.erase();
  }
}

} // namespace

void lowerWithTracing(Function &Code, Statements &Places) {
  readSharedInPlace(Code);
  Tracer(Code, Places).run();
  // Its time goes in the calls, and optimising it would only slow the build.
  for (Attribute::AttrKind Kind :
       {Attribute::AlwaysInline, Attribute::MinSize, Attribute::OptimizeForSize,
        Attribute::OptimizeForDebugging})
    Code.removeFnAttr(Kind);
  for (Instruction &Each : instructions(Code))
    if (auto *Call = dyn_cast<CallBase>(&Each))
      Call->removeFnAttr(Attribute::AlwaysInline);
  Code.addFnAttr(Attribute::OptimizeNone);
  Code.addFnAttr(Attribute::NoInline);
}

} // namespace acctwin::pass
