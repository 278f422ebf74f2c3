// Finds what a region may write, and what may flow into it.
//
// Each source of values that may vary has a bit. Bits flow through values,
// through branches, and through memory, where each object is one cell.
#include "compiler-pass/passes/Effects.h"
#include "compiler-pass/passes/Addresses.h"
#include "compiler-pass/passes/ForeignCalls.h"
#include "compiler-pass/passes/Library.h"
#include "compiler-pass/passes/Outliner.h"
#include "compiler-pass/passes/Schedule.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/IR/InstIterator.h"

namespace acctwin::pass {
namespace {

using Taint = uint8_t;
constexpr Taint AtomicOrder = 1, GangRedundant = 2, UnseenCall = 4;

constexpr char AtomicOrderReason[] = "the order of atomic operations is open";

const char *openReason(Taint Bits) {
  if (Bits & AtomicOrder)
    return AtomicOrderReason;
  return Bits & GangRedundant ? "each gang repeats the code" : nullptr;
}

bool isDerivedFrom(const Model &Analysed, const Value *Address,
                   unsigned Index) {
  return Address->getType()->isPointerTy() &&
         any_of(basesOf(Address), [&](const Value *Base) {
           return Analysed.variableAt(Base) == Index;
         });
}

class Tracker {
public:
  Tracker(const Model &Analysed, Region &Owner)
      : Analysed(Analysed), Owner(Owner), Exits(Analysed.code()) {}

  void run(Directives &Found);

private:
  /// The cell of all memory that is reached through loaded pointers.
  static constexpr const Value *Elsewhere = nullptr;

  SmallVector<const Value *, 2> cellsOf(const Value *Address) const;
  void add(Taint &Bits, Taint More) {
    Changed |= (More & ~Bits) != 0;
    Bits |= More;
  }
  void write(const Value *Address, Taint Bits);
  Taint read(const Value *Address);
  bool isCounter(const Value *Address) const;
  void seedReduction(Directive &Where, Clause &Item, Directives &Found);
  void seedAtomic(const Probe &Atomic);
  void spreadBranch(const Instruction &Branch, Taint Bits);
  void step();
  void describe(unsigned Index);

  const Model &Analysed;
  Region &Owner;
  PostDominatorTree Exits;
  /// By value, and by the block that a tainted branch controls.
  DenseMap<const Value *, Taint> Values;
  /// A cell is here if it may be written.
  std::map<const Value *, Taint> Cells;
  std::map<unsigned, Taint> Results; ///< By argument.
  bool Changed = false;
};

SmallVector<const Value *, 2> Tracker::cellsOf(const Value *Address) const {
  SmallVector<const Value *, 2> Found = basesOf(Address);
  erase_if(Found, IsaPred<ConstantData>);
  for (const Value *&Base : Found)
    if (!isa<AllocaInst>(Base) && !Analysed.variableAt(Base))
      Base = Elsewhere;
  return Found;
}

void Tracker::write(const Value *Address, Taint Bits) {
  for (const Value *Cell : cellsOf(Address))
    add(Cells[Cell], Bits);
}

Taint Tracker::read(const Value *Address) {
  Taint Bits = 0;
  for (const Value *Cell : cellsOf(Address))
    if (auto Found = Cells.find(Cell); Found != Cells.end())
      Bits |= Found->second;
  return Bits;
}

/// Fortran passes a loop's counter by address, and no callee may change it.
bool Tracker::isCounter(const Value *Address) const {
  return any_of(Analysed.probes(), [&](const Probe *Each) {
    return Each->Kind == ProbeKind::Counter &&
           getLoadStorePointerOperand(Each->value()) == Address;
  });
}

/// The values that code outside every gang loop stores at \p Address.
SmallVector<const Value *> storedByEachGang(Value *Address, Directives &Found) {
  Blocks Outside = Found.front().extent();
  for (Directive &Each : Found)
    if (Each.number(key::Gang) || Each.flag(key::CallsGangRoutine))
      Outside.set_subtract(Each.extent());
  SmallVector<const Value *> Stored;
  for (BasicBlock *Block : Outside)
    for (Instruction &Each : *Block)
      if (auto *Store = dyn_cast<StoreInst>(&Each);
          Store && is_contained(basesOf(Store->getPointerOperand()), Address))
        Stored.push_back(Store->getValueOperand());
  return Stored;
}

/// Whether \p Reduction gives one result for any number of gangs that each
/// start from \p Stored.
bool isRepeatable(const Clause &Reduction, const Value *Stored) {
  const auto *Start = dyn_cast<Constant>(Stored);
  if (!Start)
    return false;
  std::optional<abi::Operator> Folds = Reduction.word(key::Operator);
  if (Folds == abi::Operator::Add || Folds == abi::Operator::BitXor)
    return Start->isZeroValue();
  const auto *Real = dyn_cast<ConstantFP>(Start);
  return Folds != abi::Operator::Multiply ||
         (Real ? Real->isExactlyValue(1) : Start->isOneValue());
}

void Tracker::seedReduction(Directive &Where, Clause &Item, Directives &Found) {
  Taint Bits = 0;
  std::optional<unsigned> Index = argumentIndex(Item.operand(0));
  if (Index && Where.Kind == DirectiveKind::Gang) {
    for (const Value *Stored : storedByEachGang(Item.operand(0), Found))
      if (isRepeatable(Item, Stored))
        Owner.Variables[*Index].Use->Keys.set(key::Restarted, true);
      else if (isGangRedundant(Where, Owner))
        Bits |= GangRedundant;
    Results[*Index] |= Bits;
  } else if (Index && Where.Parent->Kind == DirectiveKind::Gang &&
             Owner.Variables[*Index].Use->flag(key::Named) &&
             isGangRedundant(Where, Owner)) {
    Results[*Index] |= GangRedundant;
  }
  for (const Probe *Each : Analysed.probes()) {
    if (Each->Kind == ProbeKind::Reduced && Each->Item == &Item)
      write(Each->value(), Bits);
    if (Each->Kind != ProbeKind::Scalar || Each->Owner != &Where ||
        !isSameAddress(Each->Item->operand(0), Item.operand(0)) ||
        Item.is(abi::Category::Pointer))
      continue;
    for (Value *Part : Each->values())
      if (auto *Load = dyn_cast<LoadInst>(Part);
          Load && !Analysed.variableHolding(Load))
        write(Load->getPointerOperand(), Bits);
      else if (isa<PHINode>(Part))
        Values[Part] |= Bits;
  }
}

void Tracker::seedAtomic(const Probe &Atomic) {
  if (Owner.Construct->Kind == DirectiveKind::Serial)
    return;
  const Described &Target = Atomic.Atomic;
  bool Repeated = Atomic.Owner && isGangRedundant(*Atomic.Owner, Owner);
  if (Atomic.Kind == ProbeKind::AtomicWrite) {
    // Writes of one constant leave the same value in any order.
    bool Commutes = Target.flag(key::Commutes) ||
                    isa<Constant>(Atomic.Call->getArgOperand(2));
    write(Atomic.value(),
          (Commutes ? 0 : AtomicOrder) | (Repeated ? GangRedundant : 0));
  } else if (Target.flag(key::Captures) &&
             (Target.flag(key::Writes) ||
              any_of(cellsOf(Atomic.value()), [&](const Value *Cell) {
                return Cells.contains(Cell);
              }))) {
    Values[Atomic.Call] |= AtomicOrder;
  }
}

/// Taints the blocks that run only one way of \p Branch, and what they merge.
void Tracker::spreadBranch(const Instruction &Branch, Taint Bits) {
  const DomTreeNode *Own = Exits.getNode(Branch.getParent());
  const BasicBlock *Join =
      Own && Own->getIDom() ? Own->getIDom()->getBlock() : nullptr;
  SetVector<const BasicBlock *> Between;
  Between.insert(Branch.getParent());
  for (size_t Next = 0; Next < Between.size(); ++Next)
    for (const BasicBlock *Successor : successors(Between[Next])) {
      for (const PHINode &Merged : Successor->phis())
        add(Values[&Merged], Bits);
      if (Successor != Join) {
        add(Values[Successor], Bits);
        Between.insert(Successor);
      }
    }
}

void Tracker::step() {
  auto Inputs = [&](const Instruction &Each) {
    Taint Bits = 0;
    for (const Value *Operand : Each.operands())
      if (!isa<BasicBlock>(Operand))
        Bits |= Values.lookup(Operand);
    return Bits;
  };
  for (const Instruction &Each : instructions(Analysed.code()))
    if (Taint Bits = Inputs(Each); Bits & ~Values.lookup(&Each)) {
      add(Values[&Each], Bits);
      if (Each.isTerminator())
        spreadBranch(Each, Bits);
    }
  for (const Access &Each : Analysed.accesses()) {
    Taint Bits = Values.lookup(Each.At) | Values.lookup(Each.At->getParent());
    // What an update reads from its own target does not make that target open.
    if (const Probe *Atomic = Analysed.asProbe(Each.At);
        Atomic && Atomic->Atomic.flag(key::Commutes))
      Bits = (Bits & ~AtomicOrder) | Values.lookup(Each.Address) |
             Values.lookup(Each.At->getParent());
    if (Each.Writes)
      write(Each.Address, Bits);
    // A trace ends by itself at a pointer that an omitted call left unset.
    Taint Passed = Each.At->getType()->isPointerTy() ? ~UnseenCall : ~0;
    if (!Each.Writes || !Each.Size)
      add(Values[Each.At], read(Each.Address) & Passed);
  }
  for (const CallBase *Call : Analysed.opaqueCalls()) {
    if (classify(*Call) != Known::No)
      continue;
    Taint Bits = Values.lookup(Call) | Values.lookup(Call->getParent());
    Taint Unseen = canTraceThrough(*Call) ? 0 : UnseenCall;
    add(Cells[Elsewhere], Bits & ~UnseenCall);
    add(Values[Call], Cells[Elsewhere] | Unseen);
    for (const Value *Operand : Call->args())
      if (Operand->getType()->isPointerTy()) {
        write(Operand, isCounter(Operand) ? Bits & ~UnseenCall : Bits | Unseen);
        add(Values[Call], read(Operand));
      }
  }
}

void Tracker::describe(unsigned Index) {
  Clause &Use = *Owner.Variables[Index].Use;
  std::optional<Taint> Bits;
  auto Include = [&](Taint More) { Bits = Bits.value_or(0) | More; };
  for (auto [Cell, More] : Cells)
    if (Cell ? Analysed.variableAt(Cell) == Index
             : Use.flag(key::Indirect) || escapes(Analysed, Index))
      Include(More);
  // A pointer to a local that escapes may be what another cell stands for.
  if (!Bits && escapes(Analysed, Index) && Use.is(abi::Category::Scalar))
    Include(0);
  for (const Probe *Each : Analysed.probes()) {
    if (Each->Kind != ProbeKind::Final || Each->Detail != Index)
      continue;
    for (Value *Part : Each->values()) {
      auto *Load = dyn_cast<LoadInst>(Part);
      // The second part of a complex number has no handle of its own.
      if (Load && isOwn(*Load) &&
          Analysed.variableHolding(Load).value_or(Index) == Index)
        continue;
      if (Use.is(abi::Category::Pointer))
        Use.Keys.set(key::Assigned, true);
      else
        Include(Values.lookup(Part));
    }
  }
  if (!Bits)
    return;
  Include(Results[Index]);
  Use.Keys.set(key::Written, true);
  if (const char *Reason = openReason(*Bits))
    Use.Keys.set(key::Open, Reason);
}

/// Whether \p Each turns floating values into something that may choose a
/// branch or an address.
bool letsFloatsSteer(const Instruction &Each) {
  auto IsFloating = [](const Value *Number) {
    return Number->getType()->isFPOrFPVectorTy();
  };
  if (IsFloating(&Each) || Each.getType()->isVoidTy() ||
      none_of(Each.operand_values(), IsFloating))
    return false;
  return !isa<FCmpInst>(Each) || !all_of(Each.users(), [&](const User *Choice) {
    return isa<SelectInst>(Choice) && IsFloating(Choice);
  });
}

void Tracker::run(Directives &Found) {
  step();
  for (Directive &Where : Found)
    for (Clause &Item : Where.clauses(ClauseKind::Reduction))
      seedReduction(Where, Item, Found);
  for (const Probe *Each : Analysed.probes())
    if (Each->Kind >= ProbeKind::AtomicRead)
      seedAtomic(*Each);
  do {
    Changed = false;
    step();
  } while (Changed);

  for (unsigned Index = 0; Index < Owner.Variables.size(); ++Index)
    describe(Index);
  KeyValues &Keys = Owner.Construct->Keys;
  if (any_of(Analysed.accesses(), [&](const Access &Each) {
        return Values.lookup(Each.Address) & UnseenCall;
      }))
    Keys.set(key::CallsSteer, true);
  if (any_of(instructions(Analysed.code()), [](const Instruction &Each) {
        return isa<FPMathOperator>(Each) &&
               (Each.hasAllowReassoc() || Each.hasAllowReciprocal() ||
                Each.hasApproxFunc());
      }))
    Keys.set(key::FastMath, true);
  if (!Analysed.opaqueCalls().empty() ||
      any_of(instructions(Analysed.code()), letsFloatsSteer))
    Keys.set(key::FloatsSteer, true);
  if (!Cells.contains(Elsewhere))
    return;
  Keys.set(key::WritesElsewhere, true);
  if (const char *Reason = openReason(Cells[Elsewhere]))
    Keys.set(key::OpenElsewhere, Reason);
}

} // namespace

void findEffects(Directives &Found, const Model &Analysed, Region &Owner) {
  Tracker(Analysed, Owner).run(Found);
}

bool escapes(const Model &Analysed, unsigned Index) {
  for (const Instruction &Each : instructions(Analysed.code()))
    if (isa<StoreInst, PtrToIntInst>(Each) &&
        isDerivedFrom(Analysed, Each.getOperand(0), Index))
      return true;
  return any_of(Analysed.opaqueCalls(), [&](const CallBase *Call) {
    return any_of(Call->args(), [&](const Value *Operand) {
      return isDerivedFrom(Analysed, Operand, Index);
    });
  });
}

const char *whyOpen(const Described &Target) {
  return Target.flag(key::Captures) || !Target.flag(key::Commutes)
             ? AtomicOrderReason
             : nullptr;
}

} // namespace acctwin::pass
