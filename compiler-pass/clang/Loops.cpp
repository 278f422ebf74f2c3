// Marks a loop nest.
#include "compiler-pass/clang/Loops.h"
#include "acctwin/abi/Markers.h"
#include "compiler-pass/clang/LoopForm.h"
#include "compiler-pass/clang/References.h"
#include "compiler-pass/clang/Types.h"
#include "clang/AST/StmtCXX.h"

namespace acctwin::frontend {
using abi::ClauseKind;

bool LoopMarker::has(OpenACCClauseKind Kind) const {
  return llvm::any_of(Request.Clauses, [&](const OpenACCClause *Clause) {
    return Clause->getClauseKind() == Kind;
  });
}

/// Whether \p Form can be evaluated before \p Outermost starts.
static bool isInvariant(const LoopForm &Form, const Uses &Outermost,
                        ArrayRef<Expr *> OuterCounters) {
  for (Expr *Part : {Form.Start, Form.Bound, Form.Step})
    for (Uses Found = findUses(Part);
         const ValueDecl *Variable : Found.Variables.keys()) {
      auto IsVariable = [&](Expr *Counter) {
        return referencedVariable(Counter) == Variable;
      };
      if (!Outermost.Variables.contains(Variable) ||
          llvm::any_of(OuterCounters, IsVariable))
        return false;
    }
  return true;
}

size_t LoopMarker::markRanges() {
  Uses Outermost = findUses(Request.Nest.front());
  for (Stmt *Loop : Request.Nest) {
    std::optional<LoopForm> Form = readLoopForm(Build, Loop);
    if (!Form ||
        (!Counters.empty() &&
         (!isInvariant(*Form, Outermost, Counters) || findExits(Loop).Breaks)))
      break;
    QualType Type = Form->Counter->getType();
    Directive->add(
        ClauseKind::Range,
        KeyValues{
            {key::Name, referencedVariable(Form->Counter)->getNameAsString()},
            {key::Test, BinaryOperator::getOpcodeStr(Form->Test)},
            {key::Size, describedSize(Build.Context, Type)},
            {key::Pointer, Type->isPointerType()},
            {key::Wraps, !Type->isSignedIntegerType() ||
                             Build.Context.isPromotableIntegerType(Type)},
            {key::Signed, Form->Bound->getType()->isSignedIntegerType()}},
        {Build.toInteger(Form->Start), Build.toInteger(Form->Bound),
         Form->Step});
    Counters.push_back(Form->Counter);
  }
  return Counters.size();
}

void LoopMarker::markUses(const Uses &Found) {
  for (const auto &[Variable, Use] : Found.Variables) {
    if (!Variable || Use.AlwaysPrivate)
      continue;
    QualType Type = Use.Mention->getType();
    abi::Category Category = categorize(Type);
    KeyValues Keys{{key::Name, Variable->getNameAsString()},
                   {key::Category, Category}};
    if (Category != abi::Category::Aggregate) {
      Keys.set(key::Type, describeType(Build.Context, Type));
      Keys.set(key::Size, describedSize(Build.Context, Type));
    }
    Directive->add(ClauseKind::Use, std::move(Keys),
                   {Build.addressOf(Use.Mention)});
  }
}

LoopMarker::LoopMarker(const Builder &Build, LoopRequest Given)
    : Build(Build), Request(std::move(Given)),
      Sequential(has(OpenACCClauseKind::Seq)) {
  if (Request.Nest.empty())
    return;
  // `collapse(force:)` would let code between the loops repeat, and so leave
  // its results open. Such a nest is collapsed only down to that code.
  auto *Loose =
      std::ranges::adjacent_find(Request.Nest, std::not_fn(isTightlyNested));
  if (Loose != Request.Nest.end())
    Request.Nest.erase(Loose + 1, Request.Nest.end());
  Stmt *Outermost = Request.Nest.front();
  Exits Ways = findExits(Outermost);
  bool Leaves = Ways.Breaks || Ways.Jumps;
  if (!Request.HasDirective && (Leaves || !readLoopForm(Build, Outermost)))
    return;
  if (Leaves && !Sequential)
    Build.warn(Build.Location, "control can leave this loop early, so it runs "
                               "in order; add 'seq' to say so");
  Sequential |= Leaves;
  if (Ways.Jumps) {
    if (has(OpenACCClauseKind::Private))
      Build.error(Build.Location, "'private' is not supported on a loop that "
                                  "a 'return' or 'goto' leaves");
    return;
  }

  Uses Found = findUses(Outermost);
  Directive.emplace(Build, abi::DirectiveKind::Loop,
                    KeyValues{{key::Combined, Request.IsCombined},
                              {key::Directed, Request.HasDirective},
                              {key::InGangRoutine, isGangRoutine(Build.Owner)},
                              {key::CallsGangRoutine, Found.CallsGangRoutine}});
  for (const OpenACCClause *Clause : Request.Clauses)
    markClause(Build, *Directive, Clause);
  if (Sequential) {
    Directive->add(ClauseKind::Seq);
    return;
  }
  size_t Counted = markRanges();
  if (std::max<size_t>(Counted, 1) < Request.Nest.size())
    Build.warn(Request.Nest[std::max<size_t>(Counted, 1)]->getBeginLoc(),
               "the iterations of this loop cannot be counted before the nest "
               "starts, so it is not collapsed, and runs in order");
  if (Counted == 0 && !usesIterators(Outermost))
    Build.warn(Outermost->getBeginLoc(),
               "the iterations of this loop cannot be counted before it "
               "starts; if it is parallel, each gang steps through all of "
               "them and runs its share");
  if (Expr *Counter = assignedCounter(Outermost); Counter && Counted == 0)
    markItem(Build, *Directive, ClauseKind::Private, Counter);
  markUses(Found);
}

/// Passes the loop's condition through a test marker.
template <class Loop>
static void markTest(const Builder &Build, Loop *For, Expr *Token, size_t Level,
                     Expr *Counter) {
  Expr *Condition = For->getCond() ? For->getCond() : Build.integer(1);
  For->setCond(Build.marker(marker::Test,
                            {Token, Build.integer(static_cast<int64_t>(Level)),
                             Counter, Build.toBool(Condition)}));
}

template <class Loop>
static void markUncounted(const Builder &Build, Loop *For, Expr *Token) {
  markTest(Build, For, Token, 0, Build.nullPointer());
  For->setBody(IfStmt::Create(Build.Context, Build.Location,
                              IfStatementKind::Ordinary, nullptr, nullptr,
                              Build.marker(marker::Pick, {Token}),
                              Build.Location, Build.Location, For->getBody()));
}

Stmt *LoopMarker::finish(Stmt *Code) {
  if (!Directive)
    return Code;
  Expr *Token = Directive->token();
  for (auto [Level, Counter] : llvm::enumerate(Counters))
    markTest(Build, cast<ForStmt>(Request.Nest[Level]), Token, Level,
             Build.addressOf(Counter));
  if (Counters.empty() && !Sequential) {
    if (auto *For = dyn_cast<ForStmt>(Request.Nest.front()))
      markUncounted(Build, For, Token);
    else
      markUncounted(Build, cast<CXXForRangeStmt>(Request.Nest.front()), Token);
  }
  return Directive->around(Code);
}

} // namespace acctwin::frontend
