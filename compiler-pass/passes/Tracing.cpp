// Makes a traced twin.
//
// Iterations run one after another on one stack, so their own variables seem to
// be the same memory. The runtime therefore looks at a local variable only
// while a directive has named it as shared or private, or its function has
// named it as one that may be read before it is set.
#include "compiler-pass/passes/Tracing.h"
#include "compiler-pass/passes/Addresses.h"
#include "compiler-pass/passes/Atomics.h"
#include "compiler-pass/passes/ForeignCalls.h"
#include "compiler-pass/passes/Iterations.h"
#include "compiler-pass/passes/Library.h"
#include "compiler-pass/passes/Passing.h"
#include "compiler-pass/passes/Privates.h"
#include "compiler-pass/passes/RuntimeCalls.h"
#include "compiler-pass/passes/Touches.h"
#include "compiler-pass/passes/UnsetLocals.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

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
  void nameLocals();
  void enterDirective(Directive &Where, ArrayRef<PrivateData> Own);
  void leaveDirective(Directive &Where);
  void traceIterations(Directive &Loop);
  void runInWindows(Directive &Loop);
  void name(StringRef Name, Value *Start, Value *Bytes, uint64_t ElementSize,
            Sharing How, Value *Offset = nullptr);
  void name(const PrivateData &Copy, Sharing How);
  void nameShared(const Clause &Use, const Blocks &Extent);
  void traceAtomic(Directive &Atomic);
  void traceAccess(const Instruction &At, const Touch &Each, Value *Stored);
  void traceLibraryCall(CallBase &Call);
  void markLocalsSet(CallBase &Call);

  Function &Code;
  Statements &Places;
  IRBuilder<> Build;
  Directives Found;
  DenseMap<const Value *, PrivateData> Copies; ///< By what stands for each.
  SmallPtrSet<const Value *, 16> Named;
  SmallPtrSet<const Value *, 16> Locals; ///< Those named as Sharing::Local.
  SmallPtrSet<const Directive *, 8> Entered;
};

/// A loop that was proved independent can still be on the wrong side of a race
/// between two gang loops.
uint32_t flagsOf(Directive &Where, Directives &Found) {
  if (Where.Kind != DirectiveKind::Loop || !Where.flag(key::Parallel))
    return 0;
  if (!Where.number(key::Gang) || Where.flag(key::Fork))
    return Flag::Parallel | Flag::Lanes |
           (Where.flag(key::Proved) ? Flag::Proved : 0);
  bool Workers = Where.find(ClauseKind::Worker);
  bool Vectors = Where.find(ClauseKind::Vector);
  uint32_t Flags =
      Flag::Parallel | Flag::Gangs | (Workers || Vectors ? Flag::Lanes : 0);
  // This fixes each iteration's gang, whatever the lanes (OpenACC 3.3, 2.9.2).
  const Clause *Gang = Where.find(ClauseKind::Gang);
  if (Gang && Gang->flag(key::Static))
    return Flags;
  // Compilers give a loop with no level the lanes that no inner loop takes.
  bool TakesSpareLanes =
      !Workers && !Gang && none_of(Found, [&](Directive &Inner) {
        return Inner.isWithin(Where) && Inner.flag(key::Parallel);
      });
  return Flags | (Workers ? Flag::Workers : 0) |
         (Vectors || TakesSpareLanes ? Flag::Vectors : 0);
}

uint64_t elementSizeOf(const AllocaInst &Local) {
  Type *Element = Local.getAllocatedType();
  if (!Element->isArrayTy() && !Local.isArrayAllocation())
    return 0;
  while (Element->isArrayTy())
    Element = Element->getArrayElementType();
  return Local.getDataLayout().getTypeAllocSize(Element);
}

uint64_t elementSize(const Clause &Item, const Value *Start) {
  if (Item.Keys.has(key::Dimensions) && !Item.flag(key::Unsized))
    return Item.number(key::Size);
  const auto *Local = dyn_cast<AllocaInst>(Start);
  return !Local || Item.Keys.has(key::Size) ? 0 : elementSizeOf(*Local);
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

bool mayBeReadUnset(const Directive &Where, const PrivateData &Copy) {
  const auto *Local = dyn_cast<AllocaInst>(Copy.Start);
  auto IsPlain = [&](const User *Each) {
    return getLoadStorePointerOperand(Each) == Local || isMarker(Each) ||
           isa<MemSetInst>(Each);
  };
  return !Local || elementSize(*Copy.Item, Local) ||
         !all_of(Local->users(), IsPlain) ||
         isReadBeforeWritten(Local, Where.Body);
}

void Tracer::name(StringRef Name, Value *Start, Value *Bytes,
                  uint64_t ElementSize, Sharing How, Value *Offset) {
  Named.insert(getUnderlyingObject(Start, 0));
  callRuntime(Build, "trace_variable", Build.getVoidTy(),
              {makeText(*Code.getParent(), Name), Start, Bytes,
               Build.getInt64(ElementSize), Offset ? Offset : Build.getInt64(0),
               Build.getInt32(static_cast<uint32_t>(How))});
}

void Tracer::name(const PrivateData &Copy, Sharing How) {
  name(Copy.Item->text(key::Name), Copy.Start, Copy.Bytes,
       elementSize(*Copy.Item, Copy.Start), How, Copy.Offset);
}

/// The whole function is a scope that holds them.
void Tracer::nameLocals() {
  SmallVector<AllocaInst *> Unset = findUnsetLocals(Code);
  if (Unset.empty())
    return;
  Build.SetInsertPointPastAllocas(&Code);
  Instruction *Start = &*Build.GetInsertPoint();
  callRuntime(Build, "trace_enter", Build.getVoidTy(),
              {Places.of(*Start, 0), makeText(*Code.getParent(), ""),
               Build.getInt64(0)});
  for (AllocaInst *Local : Unset) {
    Build.SetInsertPoint(Local->comesBefore(Start) ? Start
                                                   : Local->getNextNode());
    name(Local->getName(), Local, bytesOf(Build, *Local), elementSizeOf(*Local),
         Sharing::Local);
    Locals.insert(Local);
  }
  for (BasicBlock &Block : Code)
    if (isa<ReturnInst>(Block.getTerminator())) {
      Build.SetInsertPoint(Block.getTerminator());
      callRuntime(Build, "trace_leave", Build.getVoidTy());
    }
}

void Tracer::nameShared(const Clause &Use, const Blocks &Extent) {
  Value *Address = Use.operand(0);
  auto *Local = dyn_cast<AllocaInst>(Address);
  auto Copy = Copies.find(Address);
  bool IsOnlyRead = all_of(Address->users(), [&](User *Each) {
    auto *At = dyn_cast<Instruction>(Each);
    return !At || isa<LoadInst>(At) || isMarker(At) ||
           !Extent.contains(At->getParent());
  });
  if (Copy != Copies.end() && (!IsOnlyRead || Copy->second.BehindPointer))
    return name(Copy->second, Sharing::Shared);
  if (Local && !IsOnlyRead)
    name(Use.text(key::Name), Local, bytesOf(Build, *Local),
         elementSize(Use, Local), Sharing::Shared);
}

void Tracer::traceIterations(Directive &Loop) {
  CallInst *Innermost = Loop.Tests.back();
  Build.SetInsertPoint(Innermost->getNextNode());
  SmallVector<Value *> Arguments{Innermost};
  for (auto [Range, Test] : zip(Loop.clauses(ClauseKind::Range), Loop.Tests))
    Arguments.push_back(Build.CreateIntCast(
        Build.CreateLoad(Build.getIntNTy(8 * Range.number(key::Size)),
                         Test->getArgOperand(2)),
        Build.getInt64Ty(), Range.flag(key::Signed)));
  Arguments.resize(4, Build.getInt64(0));
  callRuntime(Build, "trace_next", Build.getVoidTy(), Arguments);
}

/// The runtime chooses the iterations, so that it can sample a long loop.
void Tracer::runInWindows(Directive &Loop) {
  Build.SetInsertPoint(Loop.Body);
  Iterations Space(Build, Loop);
  Value *First = makeLocal(Code, Build.getInt64Ty());
  Value *Count = makeLocal(Code, Build.getInt64Ty());
  auto Ask = [&] {
    Value *Given =
        callRuntime(Build, "trace_window", Build.getInt64Ty(), {First});
    Build.CreateStore(Given, Count);
    return Given;
  };
  Ask();
  BasicBlock *Again = Loop.extent().front();
  Again->splitBasicBlock(Again->begin());
  Build.SetInsertPoint(Again->getTerminator());
  Value *Start = Build.CreateLoad(Build.getInt64Ty(), First);
  Space.select(Build, Start, Build.CreateLoad(Build.getInt64Ty(), Count));
  for (CallInst *End : Loop.Ends) {
    BasicBlock *Last = End->getParent();
    BasicBlock *Done = Last->splitBasicBlock(End);
    Build.SetInsertPoint(Last->getTerminator());
    Value *IsDone = Build.CreateIsNull(Ask());
    ReplaceInstWithInst(Last->getTerminator(),
                        BranchInst::Create(Done, Again, IsDone));
  }
}

void Tracer::enterDirective(Directive &Where, ArrayRef<PrivateData> Own) {
  uint32_t Flags = flagsOf(Where, Found);
  if (!Flags && Own.empty())
    return;
  Entered.insert(&Where);
  Build.SetInsertPoint(Where.Body);
  std::string Counters;
  for (const Clause &Range : Where.clauses(ClauseKind::Range))
    Counters += (Counters.empty() ? "" : ",") + Range.text(key::Name).str();
  callRuntime(Build, "trace_enter", Build.getVoidTy(),
              {Places.of(Where, Flags), makeText(*Code.getParent(), Counters),
               Flags && Where.find(ClauseKind::Range)
                   ? Iterations(Build, Where).total()
                   : Build.getInt64(0)});
  SmallPtrSet<const Value *, 4> Carried;
  for (const PrivateData &Each : Own) {
    const Clause &Item = *Each.Item;
    if (Item.Kind == ClauseKind::Reduction) {
      name(Each, Item.flag(key::Assumed) ? Sharing::Assumed : Sharing::Reduced);
    } else if (Item.Kind == ClauseKind::Private && !Item.flag(key::Implicit)) {
      if (mayBeReadUnset(Where, Each))
        name(Each, Sharing::Private);
    } else if (Item.Kind == ClauseKind::FirstPrivate &&
               Item.flag(key::Implicit) &&
               (Each.Variable || !Where.flag(key::Fork)) &&
               !isSteppedByHeader(Where, Each.Start)) {
      name(Each, Sharing::Carried);
      Carried.insert(Item.operand(0));
    }
  }
  // Each gang steps through an uncounted loop with its own variables.
  if (Flags && !(Flags & Flag::Proved) && Where.Picks.empty()) {
    Blocks Extent = Where.extent();
    Build.SetInsertPoint(Where.Body);
    for (const Clause &Use : Where.clauses(ClauseKind::Use))
      if (!Carried.contains(Use.operand(0)))
        nameShared(Use, Extent);
  }
}

void Tracer::leaveDirective(Directive &Where) {
  if (flagsOf(Where, Found)) {
    traceIterations(Where);
    if (Where.find(ClauseKind::Range))
      runInWindows(Where);
  }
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
  if (isa_and_present<Constant>(Stored))
    Flags |= Flag::Constant;
  if (isa_and_present<LoadInst>(Stored))
    Flags |= Flag::Moves;
  if (Locals.contains(Base) && isa<LoadInst>(At) && isOnlyPassedOn(At))
    Flags |= Flag::Copies;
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

/// For a call that does not say what it writes.
void Tracer::markLocalsSet(CallBase &Call) {
  for (Value *Operand : Call.args())
    if (Value *Base = getUnderlyingObject(Operand, 0); Locals.contains(Base))
      traceAccess(Call,
                  {Base, bytesOf(Build, *cast<AllocaInst>(Base)), nullptr,
                   Flag::Writes},
                  nullptr);
}

/// The runtime undoes what a traced twin writes, and so must see every write.
void Tracer::traceLibraryCall(CallBase &Call) {
  StringRef Name = calleeOf(Call)->getName();
  if (Name.contains("cmp") || Name.contains("len") || Name.contains("chr") ||
      Name.starts_with("nan"))
    return;
  // These generators keep all their state behind their argument.
  if (Name == "rand_r" || Name.ends_with("rand48")) {
    for (uint32_t Flags : {0U, +Flag::Writes})
      traceAccess(Call,
                  {Call.getArgOperand(0),
                   Build.getInt64(Name == "rand_r" ? 4 : 6), nullptr, Flags},
                  nullptr);
    return;
  }
  markLocalsSet(Call);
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

  nameLocals();
  Found = readDirectives(Code);
  for (Directive &Each : Found) {
    SmallVector<PrivateData> Own = privatize(Each, Side::Trace);
    enterDirective(Each, Own);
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
    auto *Call = dyn_cast<CallBase>(At);
    if (!Call || !Touches.empty() || Call->isLifetimeStartOrEnd())
      continue;
    if (classify(*Call) == Known::Memory)
      traceLibraryCall(*Call);
    else if (classify(*Call) == Known::Runtime || Call->isInlineAsm() ||
             takesDescriptors(*Call))
      markLocalsSet(*Call);
  }
  for (Directive &Each : Found)
    if (Entered.contains(&Each))
      leaveDirective(Each);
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
