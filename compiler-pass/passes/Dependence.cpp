// Proves that the iterations of a loop touch different memory.
//
// Two accesses to one object are apart if they have the counter in the same
// subscript, or if all that one iteration touches lies before all that the next
// one does.
#include "compiler-pass/passes/Dependence.h"
#include "compiler-pass/passes/Counters.h"
#include "compiler-pass/passes/Library.h"
#include "compiler-pass/passes/Polynomial.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"

namespace acctwin::pass {
namespace {

/// More accesses than this to one written object are not worth the time.
constexpr size_t MaxPairs = 250000;

struct Location {
  const Access *Source;
  const Value *Base;
  Polynomial Offset;
  /// By the stride in bytes; empty if the address is not plain subscripting.
  std::map<uint64_t, Polynomial> Subscripts;
};

Location locate(const Access &Source) {
  Location Found{&Source};
  const DataLayout &Layout = Source.At->getDataLayout();
  const Value *Address = Source.Address;
  bool Typed = true;
  // A pointer that steps by this much may leave the row that it started in.
  uint64_t PointerStride = UINT64_MAX;
  for (; const auto *Step = dyn_cast<GEPOperator>(Address);
       Address = Step->getPointerOperand())
    for (auto Index = gep_type_begin(Step); Index != gep_type_end(Step);
         ++Index) {
      Polynomial Subscript = Polynomial::of(Index.getOperand());
      if (StructType *Struct = Index.getStructTypeOrNull()) {
        Found.Offset =
            Found.Offset + Layout.getStructLayout(Struct)
                               ->getElementOffset(*Subscript.constant())
                               .getFixedValue();
        continue;
      }
      uint64_t Stride = Index.getSequentialElementStride(Layout);
      Found.Offset = Found.Offset + Subscript * Stride;
      if (Subscript == 0)
        continue;
      Found.Subscripts[Stride] = Found.Subscripts[Stride] + Subscript;
      Typed &= Stride > 1 && Stride <= PointerStride;
      if (Index == gep_type_begin(Step))
        PointerStride = Stride;
    }
  if (!Typed)
    Found.Subscripts.clear();
  Found.Base = Address;
  return Found;
}

class Prover {
public:
  Prover(const Model &Analysed, const Loop &Natural, Value *Index,
         int64_t Stride)
      : Analysed(Analysed), Natural(Natural), Index(Index), Stride(Stride) {}

  bool areApart(const Location &First, const Location &Second);

private:
  bool isInvariant(const Polynomial &Each) const {
    return Each.allFactors(
        [&](Value *Factor) { return Natural.isLoopInvariant(Factor); });
  }
  bool haveSameSubscript(const Location &First, const Location &Second) const;
  void learnSigns(const Location &Where);
  bool isNonNegative(Value *Factor) const;
  bool isNonNegative(const Polynomial &Each) const;
  std::optional<Polynomial> limit(Value *Factor, const Location &Where,
                                  int Direction) const;
  std::optional<Polynomial> extreme(const Location &Where, int Direction) const;
  bool liesBefore(const Location &First, const Location &Second) const;

  const Model &Analysed;
  const Loop &Natural;
  Value *Index;
  int64_t Stride; ///< No two iterations' counters are nearer than this.
  SmallPtrSet<const Value *, 8> NonNegative;
};

bool Prover::haveSameSubscript(const Location &First,
                               const Location &Second) const {
  auto *FirstSize = dyn_cast_or_null<ConstantInt>(First.Source->Size);
  auto *SecondSize = dyn_cast_or_null<ConstantInt>(Second.Source->Size);
  if (!FirstSize || !SecondSize)
    return false;
  return any_of(First.Subscripts, [&](const auto &Entry) {
    const auto &[Bytes, Subscript] = Entry;
    auto Other = Second.Subscripts.find(Bytes);
    auto [Scale, Rest] = Subscript.divide(Index);
    return Other != Second.Subscripts.end() && Other->second == Subscript &&
           Scale.constant().value_or(0) != 0 && isInvariant(Rest) &&
           std::max(FirstSize->getZExtValue(), SecondSize->getZExtValue()) <=
               Bytes;
  });
}

bool Prover::isNonNegative(Value *Factor) const {
  if (NonNegative.contains(Factor) || isa<ZExtInst>(Factor))
    return true;
  std::optional<Counter> Counts = asCounter(Analysed, Factor);
  return Counts && Counts->constantStep() > 0 &&
         isNonNegative(Polynomial::of(Counts->Start));
}

bool Prover::isNonNegative(const Polynomial &Each) const {
  return all_of(Each.terms(),
                [](const auto &Term) { return Term.second > 0; }) &&
         Each.allFactors([&](Value *Factor) { return isNonNegative(Factor); });
}

/// From `0 <= i` and `i < n - 1` it follows that n is not negative.
void Prover::learnSigns(const Location &Where) {
  for (const Guard &Holds : guardsOf(Analysed, Where.Source->At->getParent())) {
    if (Holds.direction() != 1 || !isNonNegative(Polynomial::of(Holds.Left)))
      continue;
    Polynomial Bound = Polynomial::of(Holds.Right);
    for (const auto &[Factors, Coefficient] : Bound.terms())
      if (Factors.size() == 1 && Coefficient > 0)
        if (auto [Scale, Rest] = Bound.divide(Factors[0]);
            Scale.constant() && Rest.constant().value_or(1) <= 0)
          NonNegative.insert(Factors[0]);
  }
}

/// The greatest (\p Direction 1) or least (-1) value of an inner counter.
std::optional<Polynomial> Prover::limit(Value *Factor, const Location &Where,
                                        int Direction) const {
  std::optional<Counter> Counts = asCounter(Analysed, Factor);
  if (!Counts || !Counts->constantStep() ||
      !Counts->Of->contains(Where.Source->At))
    return std::nullopt;
  if ((*Counts->constantStep() > 0) != (Direction > 0))
    return Polynomial::of(Counts->Start);
  // The last guard is the outermost, and so the loop's own test.
  SmallVector<Guard> Guards = guardsOf(Analysed, Where.Source->At->getParent());
  for (const Guard &Holds : reverse(Guards)) {
    Polynomial Bound = Polynomial::of(Holds.Right);
    if (Holds.Left == Factor && Holds.direction() == Direction &&
        Bound.allFactors(
            [&](Value *Each) { return Counts->Of->isLoopInvariant(Each); }))
      return Bound - (Holds.isStrict() ? Direction : 0);
  }
  return std::nullopt;
}

/// The greatest or least offset that \p Where has in one iteration.
std::optional<Polynomial> Prover::extreme(const Location &Where,
                                          int Direction) const {
  Polynomial Offset = Where.Offset;
  for (;;) {
    Value *Deepest = nullptr;
    unsigned Depth = 0;
    Offset.allFactors([&](Value *Factor) {
      if (Factor != Index && !Natural.isLoopInvariant(Factor))
        if (unsigned Own = Analysed.loops().getLoopDepth(
                cast<Instruction>(Factor)->getParent());
            Own > Depth)
          std::tie(Deepest, Depth) = std::pair(Factor, Own);
      return true;
    });
    if (!Deepest)
      return Offset;
    auto [Scale, Rest] = Offset.divide(Deepest);
    bool Rises = isNonNegative(Scale);
    if (Depth == Natural.getLoopDepth() || Scale.has(Deepest) ||
        (!Rises && !isNonNegative(Scale * -1)))
      return std::nullopt;
    std::optional<Polynomial> Limit =
        limit(Deepest, Where, Rises ? Direction : -Direction);
    if (!Limit)
      return std::nullopt;
    Offset = Scale * *Limit + Rest;
  }
}

/// Whether \p First ends before \p Second starts in whichever other iteration
/// lies at higher addresses.
bool Prover::liesBefore(const Location &First, const Location &Second) const {
  std::optional<Polynomial> Last = extreme(First, 1),
                            Next = extreme(Second, -1);
  if (!Last || !Next || !First.Source->Size)
    return false;
  Polynomial Scale = Last->divide(Index).first;
  if (!isNonNegative(Scale))
    Scale = Scale * -1;
  Polynomial Size = Polynomial::of(First.Source->Size);
  Polynomial Gap = Scale * Stride + *Next - *Last - Size;
  return isInvariant(Scale) && isInvariant(Size) && isNonNegative(Scale) &&
         isInvariant(Gap) && isNonNegative(Gap);
}

bool Prover::areApart(const Location &First, const Location &Second) {
  if (haveSameSubscript(First, Second))
    return true;
  NonNegative.clear();
  learnSigns(First);
  learnSigns(Second);
  return liesBefore(First, Second) && liesBefore(Second, First);
}

/// Whether \p Base is a local that lives within one iteration, or the memory of
/// one of the loop's reductions.
bool isPrivate(const Model &Analysed, const Directive &Marked,
               const Loop &Natural, const Value *Base) {
  bool Own = isa<AllocaInst>(Base);
  SetVector<const Value *> Addresses;
  Addresses.insert(Base);
  for (size_t Next = 0; Next < Addresses.size(); ++Next)
    for (const User *Each : Addresses[Next]->users()) {
      const Probe *Found = Analysed.asProbe(Each);
      bool IsOurs = Found && Found->Owner == &Marked;
      if (IsOurs && Found->Kind == ProbeKind::Reduced && Next == 0 &&
          Found->Item->Keys.has(key::Dimensions))
        return true;
      if (isa<GetElementPtrInst>(Each))
        Addresses.insert(Each);
      else if (const auto *At = dyn_cast<Instruction>(Each))
        Own &= !IsOurs && Natural.contains(At);
    }
  return Own;
}

std::string nameOf(const Model &Analysed, const Value *Base) {
  if (std::optional<unsigned> Index = Analysed.variableAt(Base))
    return ("'" + Analysed.variables()[*Index].Use->text(key::Name) + "'")
        .str();
  if (isa<GlobalVariable>(Base))
    return "'" + demangle(Base->getName()) + "'";
  return isa<AllocaInst>(Base) ? "a local variable" : "a pointer's target";
}

/// Whether the two are different objects, perhaps by a check at each launch.
bool areDifferent(const Model &Analysed, const Value *First,
                  const Value *Second, Independence &Result) {
  std::optional<unsigned> Left = Analysed.variableAt(First);
  std::optional<unsigned> Right = Analysed.variableAt(Second);
  auto Object = [&](const Value *Base, std::optional<unsigned> Index) {
    if (Index && !isa<AllocaInst>(Base)) {
      const Clause &Use = *Analysed.variables()[*Index].Use;
      Base = Use.is(abi::Category::Pointer) ? nullptr : Use.operand(0);
    }
    return isa_and_present<AllocaInst, GlobalVariable>(Base) ? Base : nullptr;
  };
  const Value *Known = Object(First, Left), *Other = Object(Second, Right);
  if (Known && Other)
    return Known != Other;
  if (auto *Table = dyn_cast<GlobalVariable>(Second);
      Table && Table->isConstant())
    return true;
  if ((isa<AllocaInst>(First) && Right) || (isa<AllocaInst>(Second) && Left))
    return true;
  if (Left && Right)
    Result.Distinct.insert_range(ArrayRef{*Left, *Right});
  return Left && Right;
}

/// Whether the front end saw from the subscripts of the array at \p Base, which
/// has no other name, that iterations share none of its elements.
bool isKnownApart(const Model &Analysed, const Directive &Marked,
                  const Value *Base) {
  auto Names = make_filter_range(Analysed.probes(), [&](const Probe *Each) {
    return Each->Kind == ProbeKind::Memory && Each->Owner == &Marked &&
           getUnderlyingObject(Each->value(), 0) == Base;
  });
  return hasSingleElement(Names) && (*Names.begin())->Item->flag(key::Apart);
}

void proveLevel(const Model &Analysed, Directive &Marked, const Probe &Level,
                Independence &Result) {
  const Loop *Natural = Analysed.loopOf(Marked, Level.Detail);
  std::optional<Counter> Counts = asCounter(Analysed, Level.value());
  if (!Counts || Counts->Of != Natural) {
    Result.Obstacle = "its iterations cannot be counted";
    return;
  }
  for (const CallBase *Call : Analysed.opaqueCalls())
    if (Natural->contains(Call)) {
      const Function *Callee = calleeOf(*Call);
      Result.Obstacle = Callee
                            ? "it calls '" + demangle(Callee->getName()) + "'"
                            : "it calls through a pointer";
      return;
    }
  std::vector<Location> Found;
  DenseMap<const Value *, bool> Owned;
  for (const Access &Each : Analysed.accesses()) {
    if (!Natural->contains(Each.At))
      continue;
    Location Where = locate(Each);
    auto [Known, IsNew] = Owned.try_emplace(Where.Base);
    if (IsNew)
      Known->second = isPrivate(Analysed, Marked, *Natural, Where.Base);
    if (!Known->second)
      Found.push_back(std::move(Where));
  }

  Prover Proof(Analysed, *Natural, Level.value(),
               std::abs(Counts->constantStep().value_or(1)));
  size_t Pairs = 0;
  for (const Location &Write : Found)
    for (const Location &Other :
         Write.Source->Writes ? ArrayRef(Found) : ArrayRef<Location>()) {
      if (Write.Base != Other.Base) {
        if (areDifferent(Analysed, Write.Base, Other.Base, Result))
          continue;
        Result.Obstacle = nameOf(Analysed, Write.Base) + " may overlap " +
                          nameOf(Analysed, Other.Base);
        return;
      }
      if (isKnownApart(Analysed, Marked, Write.Base))
        continue;
      if (!Natural->isLoopInvariant(Write.Base) || ++Pairs > MaxPairs ||
          !Proof.areApart(Write, Other)) {
        Result.Obstacle = "its iterations may depend on each other through " +
                          nameOf(Analysed, Write.Base);
        return;
      }
    }
}

} // namespace

Independence proveIndependent(const Model &Analysed, Directive &Marked) {
  Independence Result;
  for (const Probe *Each : Analysed.probes())
    if (Each->Kind == ProbeKind::Counter && Each->Owner == &Marked &&
        Result.Obstacle.empty())
      proveLevel(Analysed, Marked, *Each, Result);
  return Result;
}

} // namespace acctwin::pass
