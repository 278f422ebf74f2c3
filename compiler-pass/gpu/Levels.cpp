// Decides which loops of a kernel are shared among the lanes of a gang.
#include "compiler-pass/gpu/Levels.h"
#include "compiler-pass/passes/Addresses.h"
#include "compiler-pass/passes/Iterations.h"
#include "llvm/Analysis/ValueTracking.h"

namespace acctwin::pass {

bool namesLanes(Directive &Loop) {
  return Loop.find(ClauseKind::Worker) || Loop.find(ClauseKind::Vector);
}

namespace {

/// A shorter inner loop would leave most lanes idle, so the outer one gets
/// them.
constexpr int64_t FewestTrips = 16;
/// Workers exchange the elements of a reduction in shared memory.
constexpr int64_t LargestReducedElement = 512;

const Clause *findCopy(const Directive &Where, const Value *Address) {
  for (const Clause &Each : Where.Clauses)
    if (abi::isPrivatizing(Each.Kind) &&
        isSameAddress(Each.operand(0), Address))
      return &Each;
  return nullptr;
}

const Clause *findOuterCopy(const Directive &Inner, const Value *Address) {
  for (const Directive *Outer = Inner.Parent; Outer; Outer = Outer->Parent)
    if (const Clause *Found = findCopy(*Outer, Address))
      return Found;
  return nullptr;
}

/// Whether the lanes would all add to one copy of a reduction around \p Loop.
bool sharesOuterReduction(Directive &Loop) {
  return !Loop.flag(key::Proved) &&
         any_of(Loop.clauses(ClauseKind::Use), [&](const Clause &Use) {
           const Clause *Outer = findOuterCopy(Loop, Use.operand(0));
           return Outer && Outer->Kind == ClauseKind::Reduction &&
                  !findCopy(Loop, Use.operand(0)) &&
                  (!Loop.find(ClauseKind::Vector) ||
                   Use.is(abi::Category::Scalar));
         });
}

/// Whether iterations may keep values in what is private to their gang, which
/// is right only while each gang runs them one at a time.
bool usesGangState(Directive &Loop) {
  if (Loop.flag(key::Proved))
    return false;
  Blocks Extent = Loop.extent();
  return any_of(Loop.clauses(ClauseKind::Use), [&](const Clause &Use) {
    Value *Address = Use.operand(0);
    const Clause *Outer = findOuterCopy(Loop, Address);
    if (findCopy(Loop, Address) ||
        (!Outer && !isa<AllocaInst>(getUnderlyingObject(Address))))
      return false;
    return Use.is(abi::Category::Aggregate) ||
           (Outer && !Outer->flag(key::Unsized) &&
            Outer->Keys.has(key::Dimensions)) ||
           isAccessed<StoreInst>(Address, Extent);
  });
}

bool isShort(Directive &Loop) {
  auto IsConstant = [](const Clause &Range) {
    return all_of(Range.operands(), IsaPred<ConstantInt>);
  };
  if (!all_of(Loop.clauses(ClauseKind::Range), IsConstant))
    return false;
  // With constant operands, this adds no code.
  IRBuilder<> Build(Loop.Body);
  auto *Trips = dyn_cast<ConstantInt>(Iterations(Build, Loop).total());
  return Trips && Trips->getValue().ult(FewestTrips);
}

class Chooser {
public:
  explicit Chooser(Directives &Found) : Found(Found) {}

  void visit(const Directive *Parent, Team Within);
  LaneShares Chosen;

private:
  bool anyInside(const Directive &Outer, function_ref<bool(Directive &)> Test) {
    return any_of(Found, [&](Directive &Inner) {
      return Inner.isWithin(Outer) && Test(Inner);
    });
  }
  bool canHaveLanes(Directive &Loop);
  std::optional<LaneShare> choose(Directive &Loop, Team Within);

  Directives &Found;
};

bool Chooser::canHaveLanes(Directive &Loop) {
  auto IsLarge = [](const Clause &Item) {
    return Item.number(key::Size) > LargestReducedElement;
  };
  if (!Loop.flag(key::Parallel) || !Loop.find(ClauseKind::Range) ||
      Loop.Ends.size() != 1 || Loop.flag(key::CallsGangRoutine) ||
      any_of(Loop.clauses(ClauseKind::Reduction), IsLarge) ||
      anyInside(Loop,
                [](Directive &Inner) { return Inner.number(key::Gang); }) ||
      sharesOuterReduction(Loop))
    return false;
  return namesLanes(Loop) ||
         (Loop.number(key::Gang) ? !usesGangState(Loop) : !isShort(Loop));
}

std::optional<LaneShare> Chooser::choose(Directive &Loop, Team Within) {
  if (!canHaveLanes(Loop))
    return std::nullopt;
  if (Loop.find(ClauseKind::Vector) ||
      !anyInside(Loop, [&](Directive &Inner) { return canHaveLanes(Inner); }))
    return LaneShare{Within};
  bool TakesWorkers = Loop.find(ClauseKind::Worker) ||
                      (!Loop.number(key::Gang) && !anyInside(Loop, namesLanes));
  if (Within == Team::Gang && TakesWorkers)
    return LaneShare{Within, /*ByWorkers=*/true};
  return std::nullopt;
}

void Chooser::visit(const Directive *Parent, Team Within) {
  for (Directive &Each : Found) {
    if (Each.Parent != Parent)
      continue;
    std::optional<LaneShare> Share = choose(Each, Within);
    if (Share)
      Chosen[&Each] = *Share;
    if (!Share || Share->ByWorkers)
      visit(&Each, Share ? Team::Worker : Within);
  }
}

} // namespace

LaneShares chooseLanes(Directives &Found) {
  Chooser Walk(Found);
  Walk.visit(nullptr, Team::Gang);
  return std::move(Walk.Chosen);
}

} // namespace acctwin::pass
