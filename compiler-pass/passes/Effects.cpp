// Finds what a region may write, and what may flow into it.
//
// Each source of legitimate difference has a bit. Bits flow through values,
// through branches, and through memory, where each object is one cell.
#include "compiler-pass/passes/Effects.h"
#include "compiler-pass/passes/Addresses.h"
#include "compiler-pass/passes/Library.h"
#include "compiler-pass/passes/Outliner.h"
#include "compiler-pass/passes/Rounding.h"
#include "compiler-pass/passes/Schedule.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/IR/InstIterator.h"

namespace acctwin::pass {
namespace {

using Taint = uint64_t;
constexpr Taint AtomicOrder = 1, GangRedundant = 2, AtomicSum = 4;
constexpr unsigned FirstRounding = 3, RoundingCount = 60;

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

/// Whether a value of the variable \p Index is one of the terms of \p Sum.
bool hasTermFrom(const Model &Analysed, const Value *Sum, unsigned Index,
                 unsigned Depth = 0) {
  constexpr unsigned MostDepth = 8;
  if (const auto *Load = dyn_cast<LoadInst>(Sum))
    return Depth && isDerivedFrom(Analysed, Load->getPointerOperand(), Index);
  const auto *Step = dyn_cast<Instruction>(Sum);
  if (!Step || Depth == MostDepth)
    return false;
  auto Has = [&](unsigned Operand) {
    return hasTermFrom(Analysed, Step->getOperand(Operand), Index, Depth + 1);
  };
  if (const auto *Call = dyn_cast<CallBase>(Step))
    return Call->getIntrinsicID() == Intrinsic::fmuladd && Has(2);
  return (Step->getOpcode() == Instruction::FAdd ||
          Step->getOpcode() == Instruction::FSub) &&
         (Has(0) || Has(1));
}

bool isAddedTo(const Model &Analysed, unsigned Index) {
  return any_of(Analysed.accesses(), [&](const Access &Each) {
    const auto *Store = dyn_cast<StoreInst>(Each.At);
    return Store && isDerivedFrom(Analysed, Each.Address, Index) &&
           hasTermFrom(Analysed, Store->getValueOperand(), Index);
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
  unsigned Reductions = 0;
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

/// Whether code outside every gang loop stores to the variable at \p Address.
bool isSetByEachGang(Value *Address, Directives &Found) {
  Blocks Outside = Found.front().extent();
  for (Directive &Each : Found)
    if (Each.number(key::Gang) || Each.flag(key::CallsGangRoutine))
      Outside.set_subtract(Each.extent());
  return any_of(Outside, [&](BasicBlock *Block) {
    return any_of(*Block, [&](Instruction &Each) {
      auto *Store = dyn_cast<StoreInst>(&Each);
      return Store &&
             is_contained(basesOf(Store->getPointerOperand()), Address);
    });
  });
}

void Tracker::seedReduction(Directive &Where, Clause &Item, Directives &Found) {
  Taint Bits = 0;
  if (Where.flag(key::Parallel) && canRound(Item)) {
    Item.Keys.set(key::Rounding, Reductions % RoundingCount);
    Bits = Taint{1} << (FirstRounding + Reductions++ % RoundingCount);
  }
  std::optional<unsigned> Index = argumentIndex(Item.operand(0));
  if (Index && Where.Kind == DirectiveKind::Gang) {
    if (isGangRedundant(Where, Owner) &&
        isSetByEachGang(Item.operand(0), Found))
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
    bool Rounds = Target.flag(key::Floating) || Target.flag(key::Complex);
    write(Atomic.value(), (Commutes ? 0 : AtomicOrder) |
                              (Repeated ? GangRedundant : 0) |
                              (Rounds ? AtomicSum : 0));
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
    if (!Each.Writes || !Each.Size)
      add(Values[Each.At], read(Each.Address));
  }
  for (const CallBase *Call : Analysed.opaqueCalls()) {
    if (classify(*Call) != Known::No)
      continue;
    Taint Bits = Values.lookup(Call) | Values.lookup(Call->getParent());
    add(Cells[Elsewhere], Bits);
    add(Values[Call], Cells[Elsewhere]);
    for (const Value *Operand : Call->args())
      if (Operand->getType()->isPointerTy()) {
        write(Operand, Bits);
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
  if (isAddedTo(Analysed, Index))
    Use.Keys.set(key::AddedTo, true);
  if (const char *Reason = openReason(*Bits))
    Use.Keys.set(key::Open, Reason);
  if (*Bits & AtomicSum)
    Use.Keys.set(key::AtomicSums, true);
  SmallVector<unsigned> Roundings;
  for (unsigned Number = 0; Number < RoundingCount; ++Number)
    if (*Bits >> (FirstRounding + Number) & 1)
      Roundings.push_back(Number);
  if (!Roundings.empty())
    Use.Keys.set(key::Roundings, Roundings);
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
  if (!Cells.contains(Elsewhere))
    return;
  KeyValues &Keys = Owner.Construct->Keys;
  Keys.set(key::WritesElsewhere, true);
  if (const char *Reason = openReason(Cells[Elsewhere]))
    Keys.set(key::OpenElsewhere, Reason);
  if (Cells[Elsewhere] & AtomicSum)
    Keys.set(key::AtomicSumsElsewhere, true);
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
