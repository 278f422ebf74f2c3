// Changes the shape of constructs in the parse tree, before Flang checks it.
#include "compiler-pass/flang/tree/Constructs.h"
#include "compiler-pass/flang/SpecialQueues.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"

#include <set>

namespace acctwin::fortran {
using namespace parser;
using Fortran::common::Indirection;
using llvm::acc::Directive;

namespace {

template <class Node> Node at(CharBlock Source, Node Made) {
  Made.source = Source;
  return Made;
}

template <class Node> ExecutionPartConstruct toItem(Node Made) {
  return ExecutionPartConstruct(
      ExecutableConstruct(Indirection<Node>(std::move(Made))));
}

ExecutionPartConstruct toItem(CharBlock Source, std::optional<Label> Number,
                              ActionStmt Action) {
  return ExecutionPartConstruct(ExecutableConstruct(
      at(Source, Statement<ActionStmt>(Number, std::move(Action)))));
}

ExecutionPartConstruct makeIf(CharBlock Source, std::optional<Label> Number,
                              ScalarLogicalExpr Condition, Block Body) {
  return toItem(IfConstruct(
      at(Source,
         Statement<IfThenStmt>(
             Number, IfThenStmt(std::optional<Name>(), std::move(Condition)))),
      std::move(Body), std::list<IfConstruct::ElseIfBlock>(),
      std::optional<IfConstruct::ElseBlock>(),
      at(Source, Statement<EndIfStmt>(std::nullopt,
                                      EndIfStmt(std::optional<Name>())))));
}

/// `wait async(Queue)`, for a negative queue.
ExecutionPartConstruct makeWait(CharBlock Source, int Queue) {
  // The tree holds views of its text.
  static std::set<std::string> Numbers;
  const std::string &Digits = *Numbers.insert(std::to_string(-Queue)).first;
  Expr Size = at(Source, Expr(LiteralConstant(IntLiteralConstant(
                             CharBlock(Digits), std::optional<KindParam>()))));
  IntExpr Number(at(Source, Expr(Expr::Negate(std::move(Size)))));
  std::list<AccClause> Clauses;
  Clauses.push_back(
      at(Source, AccClause(AccClause::Async(std::optional<ScalarIntExpr>(
                     ScalarIntExpr(std::move(Number)))))));
  return toItem(OpenACCConstruct(
      at(Source, OpenACCWaitConstruct(
                     at(Source, Verbatim()), std::optional<AccWaitArgument>(),
                     at(Source, AccClauseList(std::move(Clauses)))))));
}

Directive kindOf(const OpenACCBlockConstruct &Construct) {
  return std::get<AccBlockDirective>(std::get<0>(Construct.t).t).v;
}

/// The labels and the names of constructs that some code defines.
struct Targets : TreeVisitor {
  void seeLabel(Label Number) override { Labels.insert(Number); }
  void enter(ActionStmt &) override { ++Depth; }
  void leave(ActionStmt &) override { --Depth; }
  void enter(Name &Seen) override {
    if (!Depth)
      Names.insert(Seen.source);
  }

  std::set<Label> Labels;
  std::set<CharBlock> Names; ///< With other names, which do no harm.
  int Depth = 0;             ///< Of action statements, which define none.
};

/// Puts a `wait` before each jump that leaves some code.
class ExitMarker : public TreeVisitor {
public:
  ExitMarker(Block &Code, int Queue) : Queue(Queue) { Own.walk(Code); }

private:
  void enter(DoConstruct &) override { ++Loops; }
  void leave(DoConstruct &) override { --Loops; }
  void enter(LabelDoStmt &Loop) override {
    LabelledLoops.insert(std::get<Label>(Loop.t));
  }
  void seeLabel(Label Number) override { LabelledLoops.erase(Number); }
  void enter(ActionStmt &Action) override {
    if (leaves(Action))
      Jumps.insert(&Action);
  }
  void leave(Block &Code) override;

  bool leaves(ActionStmt &Action) const;
  bool leavesFor(const std::optional<Name> &Construct) const {
    return Construct ? !Own.Names.count(Construct->source)
                     : !Loops && LabelledLoops.empty();
  }

  int Queue;
  Targets Own;
  int Loops = 0;
  std::set<Label> LabelledLoops;
  std::set<const ActionStmt *> Jumps;
};

bool ExitMarker::leaves(ActionStmt &Action) const {
  if (auto *Goto = getIf<GotoStmt>(Action))
    return !Own.Labels.count(Goto->v);
  if (auto *Exit = getIf<ExitStmt>(Action))
    return leavesFor(Exit->v);
  if (auto *Cycle = getIf<CycleStmt>(Action))
    return leavesFor(Cycle->v);
  return getIf<ReturnStmt>(Action);
}

void ExitMarker::leave(Block &Code) {
  for (auto Item = Code.begin(); Item != Code.end(); ++Item) {
    auto *Whole = getExecutable<Statement<ActionStmt>>(*Item);
    if (!Whole)
      continue;
    CharBlock Source = Whole->source;
    if (Jumps.erase(&Whole->statement)) {
      if (Whole->label)
        Code.insert(Item, toItem(Source, std::exchange(Whole->label, {}),
                                 ActionStmt(ContinueStmt())));
      Code.insert(Item, makeWait(Source, Queue));
    } else if (auto *If = getIf<IfStmt>(Whole->statement);
               If && Jumps.erase(&std::get<1>(If->t).statement)) {
      auto &[Condition, Jump] = If->t;
      Block Body;
      Body.push_back(makeWait(Source, Queue));
      Body.push_back(toItem(Jump.source, {}, std::move(Jump.statement)));
      *Item =
          makeIf(Source, Whole->label, std::move(Condition), std::move(Body));
    }
  }
}

class DataOpener : public TreeVisitor {
  void leave(Block &Code) override {
    for (auto Item = Code.begin(); Item != Code.end();) {
      auto *Any = getExecutable<OpenACCConstruct>(*Item++);
      auto *Data = Any ? getIf<OpenACCBlockConstruct>(*Any) : nullptr;
      if (!Data || kindOf(*Data) != Directive::ACCD_data)
        continue;
      auto &[Begin, Body, End] = Data->t;
      // Flang lowers only the body of a construct that names no data.
      if (llvm::all_of(std::get<AccClauseList>(Begin.t).v, [](AccClause &Each) {
            return getIf<AccClause::If>(Each) ||
                   getIf<AccClause::Async>(Each) ||
                   getIf<AccClause::Wait>(Each);
          }))
        continue;
      ExitMarker(Body, Queue).walk(Body);
      Code.splice(Item, Body);
      Code.insert(Item, makeWait(End.source, Queue));
      Body.push_back(makeWait(Begin.source, Queue--));
    }
  }

  int Queue = FirstDataQueue;
};

LoopControl::Concurrent *concurrentOf(DoConstruct &Loop) {
  auto &Control =
      std::get<std::optional<LoopControl>>(std::get<0>(Loop.t).statement.t);
  return Control ? getIf<LoopControl::Concurrent>(*Control) : nullptr;
}

AccObjectList toObjects(const std::list<Name> &Names) {
  std::list<AccObject> Objects;
  for (const Name &Each : Names)
    Objects.emplace_back(at(Each.source, Designator(DataRef(Name(Each)))));
  return AccObjectList(std::move(Objects));
}

void addClauses(CharBlock Source, LocalitySpec &Given,
                std::list<AccClause> &Clauses) {
  auto Add = [&](auto Clause) {
    Clauses.push_back(at(Source, AccClause(std::move(Clause))));
  };
  if (auto *Local = getIf<LocalitySpec::Local>(Given))
    Add(AccClause::Private(toObjects(Local->v)));
  else if (auto *Reduce = getIf<LocalitySpec::Reduce>(Given))
    Add(AccClause::Reduction(AccObjectListWithReduction(
        std::move(std::get<0>(Reduce->t)), toObjects(std::get<1>(Reduce->t)))));
}

class DirectedLoops : public TreeVisitor {
  void enter(OpenACCLoopConstruct &Construct) override { simplify(Construct); }
  void enter(OpenACCCombinedConstruct &Construct) override {
    simplify(Construct);
  }

  template <class Node> static void simplify(Node &Construct) {
    auto &[Begin, Loop, End] = Construct.t;
    LoopControl::Concurrent *Control = Loop ? concurrentOf(*Loop) : nullptr;
    if (!Control)
      return;
    auto &[Header, Locality] = Control->t;
    CharBlock Source = std::get<0>(Loop->t).source;
    // No clause sets a variable afresh in each iteration, so Flang still
    // refuses `local_init`.
    Locality.remove_if([&, &Begin = Begin](LocalitySpec &Each) {
      addClauses(Source, Each, std::get<AccClauseList>(Begin.t).v);
      return !getIf<LocalitySpec::LocalInit>(Each);
    });
    auto &Mask = std::get<std::optional<ScalarLogicalExpr>>(Header.t);
    if (!Mask)
      return;
    Block &Body = std::get<Block>(Loop->t);
    Block Guarded = std::exchange(Body, {});
    Body.push_back(makeIf(Source, {}, std::move(*Mask), std::move(Guarded)));
    Mask.reset();
  }
};

class Offloader : public TreeVisitor {
  void enter(SubroutineSubprogram &Procedure) override { begin(Procedure); }
  void leave(SubroutineSubprogram &) override { OnDevice.pop_back(); }
  void enter(FunctionSubprogram &Procedure) override { begin(Procedure); }
  void leave(FunctionSubprogram &) override { OnDevice.pop_back(); }
  void enter(SpecificationPart &) override { ++Specifications; }
  void leave(SpecificationPart &) override { --Specifications; }
  void enter(OpenACCRoutineConstruct &Routine) override {
    // A deeper specification part is that of an interface.
    if (Specifications == 1 && !std::get<std::optional<Name>>(Routine.t))
      OnDevice.back() = true;
  }

  void enter(OpenACCBlockConstruct &Construct) override {
    push(kindOf(Construct) != Directive::ACCD_data &&
         kindOf(Construct) != Directive::ACCD_host_data);
  }
  void leave(OpenACCBlockConstruct &) override { OnDevice.pop_back(); }
  void enter(OpenACCCombinedConstruct &) override { push(true); }
  void leave(OpenACCCombinedConstruct &) override { OnDevice.pop_back(); }
  void enter(OpenACCLoopConstruct &) override { push(true); }
  void leave(OpenACCLoopConstruct &) override { OnDevice.pop_back(); }

  /// The walk goes on into the new construct, and so leaves inner loops alone.
  void enter(ExecutionPartConstruct &Item) override {
    auto *Loop = getExecutable<DoConstruct>(Item);
    LoopControl::Concurrent *Control = Loop ? concurrentOf(*Loop) : nullptr;
    if (!Control || OnDevice.back())
      return;
    CharBlock Source = std::get<0>(Loop->t).source;
    CharBlock Last = std::get<2>(Loop->t).source;
    std::list<AccClause> Clauses;
    std::get<1>(Control->t).remove_if([&](LocalitySpec &Each) {
      bool Reduces = getIf<LocalitySpec::Reduce>(Each);
      if (Reduces)
        addClauses(Source, Each, Clauses);
      return Reduces;
    });
    Block Body;
    Body.push_back(std::move(Item));
    auto Parallel = [](CharBlock Where) {
      return at(Where, AccBlockDirective(Directive::ACCD_parallel));
    };
    Item = toItem(OpenACCConstruct(OpenACCBlockConstruct(
        at(Source, AccBeginBlockDirective(
                       Parallel(Source),
                       at(Source, AccClauseList(std::move(Clauses))))),
        std::move(Body), at(Last, AccEndBlockDirective(Parallel(Last))))));
  }

  /// A pure procedure may be called from a `do concurrent`.
  template <class Node> void begin(Node &Procedure) {
    push(llvm::any_of(
        std::get<std::list<PrefixSpec>>(std::get<0>(Procedure.t).statement.t),
        [](PrefixSpec &Each) {
          return getIf<PrefixSpec::Pure>(Each) ||
                 getIf<PrefixSpec::Elemental>(Each);
        }));
  }
  void push(bool Device) { OnDevice.push_back(Device || OnDevice.back()); }

  llvm::SmallVector<bool> OnDevice{false};
  int Specifications = 0;
};

} // namespace

void openDataConstructs(Program &Tree) { DataOpener().walk(Tree); }
void offloadConcurrentLoops(Program &Tree) { Offloader().walk(Tree); }
void simplifyDirectedConcurrentLoops(Program &Tree) {
  DirectedLoops().walk(Tree);
}

} // namespace acctwin::fortran
