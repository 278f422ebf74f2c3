// Reads what NVIDIA's compiler accepts and Flang's checks refuse.
#include "compiler-pass/flang/tree/Extensions.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"

namespace acctwin::fortran {
using namespace parser;
using Fortran::common::Indirection;

void Extensions::apply(Program &Tree) {
  Warnings.clear();
  UsedModules.clear();
  HiddenDefaults.clear();
  walk(Tree);
}

bool Extensions::learn(Messages &Errors) {
  static constexpr std::pair<llvm::StringLiteral, Fault> Phrases[] = {
      {"LOGICAL operands must be compared using", Fault::ComparedLogicals},
      {"Argument of ALLOCATED() must be", Fault::AllocatedPointer},
      {"Nested GANG loops are not allowed", Fault::Gang},
      {"GANG clause is not allowed in the region of a loop", Fault::Gang},
      {"WORKER clause is not allowed in the region of a loop", Fault::Worker},
      {"VECTOR clause is not allowed in the region of a loop", Fault::Vector},
      {"LOOP directive not expected in COLLAPSE", Fault::CollapsedLoop},
      {"The dimensions of '", Fault::SecondShape},
      {"from module 'openacc' and cannot be re-declared",
       Fault::DeclaredRoutine},
      {"No explicit type declared for 'c_", Fault::MissingCName},
      {"Derived type 'c_", Fault::MissingCName},
      {"TACH clause must be a variable or array with the POINTER",
       Fault::AttachedAssociate}};
  size_t Known = Refusals.size();
  for (const Message &Each : Errors.messages()) {
    std::optional<ProvenanceRange> Place = Each.GetProvenanceRange(Sources);
    std::string Text = Each.ToString();
    for (const auto &Phrase : Phrases)
      if (Place && llvm::StringRef(Text).contains(Phrase.first) &&
          llvm::none_of(Refusals, [&](const Refusal &Old) {
            return Old.Kind == Phrase.second && Old.Place == *Place;
          }))
        Refusals.push_back({Phrase.second, *Place});
  }
  return Refusals.size() > Known;
}

void Extensions::restore() {
  for (AccDefaultClause *Each : HiddenDefaults)
    Each->v = llvm::acc::DefaultValue::ACC_Default_none;
}

bool Extensions::wasRefused(Fault Kind, CharBlock Within) const {
  return llvm::any_of(Refusals, [&](const Refusal &Each) {
    if (Each.Kind != Kind)
      return false;
    std::optional<ProvenanceRange> Place = Sources.GetProvenanceRange(Within);
    return Place &&
           (Kind == Fault::ComparedLogicals ? *Place == Each.Place
                                            : Place->Contains(Each.Place));
  });
}

static AccObjectList *objectsOf(AccClause &Clause) {
  return std::visit(
      [](auto &Held) -> AccObjectList * {
        using Type = std::decay_t<decltype(Held)>;
        if constexpr (WrapperTrait<Type>) {
          if constexpr (std::is_same_v<decltype(Held.v), AccObjectList>)
            return &Held.v;
          if constexpr (std::is_same_v<decltype(Held.v),
                                       AccObjectListWithModifier>)
            return &std::get<AccObjectList>(Held.v.t);
        }
        return nullptr;
      },
      Clause.u);
}

/// \p Seen has what earlier clauses have named, with the kind of each.
void Extensions::dropRepeats(AccClauseList &List, std::set<std::string> &Seen,
                             bool OnlyPrivates) {
  List.v.remove_if([&](AccClause &Clause) {
    AccObjectList *Objects = objectsOf(Clause);
    if (!Objects || (OnlyPrivates && !getIf<AccClause::Private>(Clause) &&
                     !getIf<AccClause::Firstprivate>(Clause)))
      return false;
    Objects->v.remove_if([&](AccObject &Object) {
      auto *Data = getIf<Designator>(Object);
      std::string Text = Data ? Data->source.ToString() : "";
      if (Text.empty() ||
          Seen.insert(std::to_string(Clause.u.index()) + Text).second)
        return false;
      Warnings.push_back({Data->source, "'" + Text +
                                            "' is named twice; the second is "
                                            "ignored"});
      return true;
    });
    return Objects->v.empty();
  });
}

template <class Level>
void Extensions::dropLevel(AccClauseList &List, Fault Kind, const char *Name) {
  if (!wasRefused(Kind, List.source))
    return;
  List.v.remove_if([&](AccClause &Clause) {
    if (!getIf<Level>(Clause))
      return false;
    Warnings.push_back({Clause.source, std::string("'") + Name +
                                           "' is ignored, as a loop around "
                                           "this one has taken that level"});
    return true;
  });
}

/// Nothing if \p Data has subscripts, whose values may have changed.
static std::optional<DataRef> copyOf(DataRef &Data) {
  if (Name *Whole = getIf<Name>(Data))
    return DataRef(Name{Whole->source});
  auto *Part = getIf<StructureComponent>(Data);
  std::optional<DataRef> Base = Part ? copyOf(Part->base) : std::nullopt;
  if (!Base)
    return std::nullopt;
  return DataRef(Indirection<StructureComponent>(
      StructureComponent(std::move(*Base), Name{Part->component.source})));
}

static std::optional<DataRef> copyOf(Selector &Given) {
  Designator *Data =
      std::visit([](auto &Held) { return getIf<Designator>(Held); }, Given.u);
  DataRef *Plain = Data ? getIf<DataRef>(*Data) : nullptr;
  return Plain ? copyOf(*Plain) : std::nullopt;
}

/// An associate name is no pointer, though its selector may be.
void Extensions::nameSelector(AccObject &Object) {
  auto *Data = getIf<Designator>(Object);
  if (!Data || !wasRefused(Fault::AttachedAssociate, Data->source))
    return;
  for (AssociateStmt *Open : llvm::reverse(Associates))
    for (Association &Each : std::get<std::list<Association>>(Open->t)) {
      if (std::get<Name>(Each.t).source != Data->source)
        continue;
      if (std::optional<DataRef> Pointer = copyOf(std::get<Selector>(Each.t))) {
        Data->u = std::move(*Pointer);
        Warnings.push_back(
            {Data->source, "'" + Data->source.ToString() +
                               "' is read as the pointer that it stands for"});
      }
      return;
    }
}

void Extensions::enter(AccClauseList &List) {
  for (AccClause &Clause : List.v)
    if (AccObjectList *Objects = objectsOf(Clause))
      for (AccObject &Each : Objects->v)
        nameSelector(Each);
  dropLevel<AccClause::Gang>(List, Fault::Gang, "gang");
  dropLevel<AccClause::Worker>(List, Fault::Worker, "worker");
  dropLevel<AccClause::Vector>(List, Fault::Vector, "vector");
  std::set<std::string> Seen;
  dropRepeats(List, Seen, /*OnlyPrivates=*/true);
  // Regions.cpp checks this clause, and lets scalars through.
  for (AccClause &Clause : List.v)
    if (auto *Default = getIf<AccClause::Default>(Clause);
        Default && Default->v.v == llvm::acc::DefaultValue::ACC_Default_none) {
      Default->v.v = llvm::acc::DefaultValue::ACC_Default_present;
      HiddenDefaults.push_back(&Default->v);
    }
}

void Extensions::enter(OpenACCStandaloneDeclarativeConstruct &Declare) {
  if (!Declared.empty())
    dropRepeats(std::get<AccClauseList>(Declare.t), Declared.back(),
                /*OnlyPrivates=*/false);
}

/// The name in `external openacc`, which is all that openacc_lib.h holds.
static Name *includedModule(DeclarationConstruct &Item) {
  auto *Specification = getIf<SpecificationConstruct>(Item);
  auto *Other = Specification
                    ? getIf<Statement<OtherSpecificationStmt>>(*Specification)
                    : nullptr;
  auto *External = Other ? getIf<ExternalStmt>(Other->statement) : nullptr;
  return External && External->v.front().source == "openacc"
             ? &External->v.front()
             : nullptr;
}

void Extensions::dropSecondShape(const Name &Array,
                                 std::optional<ArraySpec> &Shape) {
  if (!Shape || !wasRefused(Fault::SecondShape, Array.source))
    return;
  Shape.reset();
  Warnings.push_back(
      {Array.source, "'" + Array.ToString() +
                         "' has its dimensions twice; the second are ignored"});
}

/// Returns whether nothing is left of \p Item.
bool Extensions::dropRedeclarations(DeclarationConstruct &Item) {
  auto *Specification = getIf<SpecificationConstruct>(Item);
  if (!Specification)
    return false;
  if (auto *Other = getIf<Statement<OtherSpecificationStmt>>(*Specification))
    if (auto *Common = getIf<CommonStmt>(Other->statement))
      for (CommonStmt::Block &Each : Common->v)
        for (CommonBlockObject &Member : std::get<1>(Each.t))
          dropSecondShape(std::get<0>(Member.t), std::get<1>(Member.t));
  auto *Typed =
      getIf<Statement<Indirection<TypeDeclarationStmt>>>(*Specification);
  if (!Typed)
    return false;
  auto &Entities = std::get<std::list<EntityDecl>>(Typed->statement.value().t);
  Entities.remove_if([&](EntityDecl &Each) {
    const Name &Given = std::get<0>(Each.t);
    dropSecondShape(Given, std::get<1>(Each.t));
    // Only a function of the module can have been meant.
    if (!wasRefused(Fault::DeclaredRoutine, Given.source) ||
        !llvm::StringRef(Given.ToString()).starts_with("acc_get_"))
      return false;
    Warnings.push_back(
        {Given.source,
         "'" + Given.ToString() +
             "' comes from 'openacc'; its declaration is ignored"});
    return true;
  });
  return Entities.empty();
}

using Use = Statement<Indirection<UseStmt>>;

static void addUse(SpecificationPart &Part, CharBlock Module,
                   CharBlock Source) {
  std::get<std::list<Use>>(Part.t)
      .emplace_back(std::nullopt,
                    UseStmt(std::nullopt, Name{Module}, std::list<Rename>()))
      .source = Source;
}

/// NVIDIA's `openacc` passes on the names of `iso_c_binding`. Ours does so only
/// for a file that needs them, since others have such names of their own.
void Extensions::addCNames(SpecificationPart &Part) {
  if (llvm::none_of(Refusals, [](const Refusal &Each) {
        return Each.Kind == Fault::MissingCName;
      }))
    return;
  for (Use &Each : std::get<std::list<Use>>(Part.t))
    if (UseStmt &Given = Each.statement.value();
        Given.moduleName.source == "openacc" &&
        getIf<std::list<Rename>>(Given)) {
      Warnings.push_back({Each.source,
                          "'iso_c_binding' is used here too, as NVIDIA's "
                          "'openacc' passes on its names"});
      return addUse(Part, AddedModule, Each.source);
    }
}

void Extensions::enter(SpecificationPart &Part) {
  Declared.emplace_back();
  std::get<std::list<DeclarationConstruct>>(Part.t).remove_if(
      [&](DeclarationConstruct &Item) {
        Name *Module = includedModule(Item);
        if (Module)
          addUse(Part, Module->source, Module->source);
        return Module || dropRedeclarations(Item);
      });
  addCNames(Part);
}

void Extensions::enter(ExecutionPartConstruct &Item) {
  auto *Any = getExecutable<OpenACCConstruct>(Item);
  auto *Inner = Any ? getIf<OpenACCLoopConstruct>(*Any) : nullptr;
  if (!Inner)
    return;
  auto &[Begin, Loop, End] = Inner->t;
  if (!Loop || !wasRefused(Fault::CollapsedLoop, Begin.source) ||
      !llvm::all_of(std::get<AccClauseList>(Begin.t).v, [](AccClause &Each) {
        return getIf<AccClause::Independent>(Each) ||
               getIf<AccClause::Worker>(Each) || getIf<AccClause::Vector>(Each);
      }))
    return;
  Warnings.push_back(
      {Begin.source,
       "this 'loop' is ignored, as 'collapse' has taken its loop"});
  Indirection<DoConstruct> Plain(std::move(*Loop));
  Item = ExecutionPartConstruct(ExecutableConstruct(std::move(Plain)));
}

void Extensions::enter(ModuleStmt &Module) {
  OwnModules.insert(Module.v.source);
}

/// NVIDIA's `acc_malloc` returns this type. Ours needs a defined assignment.
static bool namesDevicePointer(Only &Item) {
  auto *Generic = getIf<GenericSpec>(Item);
  Name *Given = Generic ? getIf<Name>(*Generic) : getIf<Name>(Item);
  return Given && Given->source == "c_devptr";
}

void Extensions::enter(UseStmt &Use) {
  if (Use.moduleName.source == "openacc") {
    Use.nature.reset();
    if (auto *Listed = getIf<std::list<Only>>(Use);
        Listed && llvm::any_of(*Listed, namesDevicePointer)) {
      static const std::string Spelling = "assignment(=)";
      GenericSpec Assignment{GenericSpec::Assignment()};
      Assignment.source = Spelling;
      Listed->emplace_back(Indirection<GenericSpec>(std::move(Assignment)));
    }
  }
  if (!OwnModules.count(Use.moduleName.source))
    UsedModules.push_back(Use.moduleName.source);
}

void Extensions::leave(Expr &Value) {
  auto *Equal = getIf<Expr::EQ>(Value);
  Expr::IntrinsicBinary *Test = Equal;
  if (!Test)
    Test = getIf<Expr::NE>(Value);
  if (!Test || !wasRefused(Fault::ComparedLogicals, Value.source))
    return;
  auto [Left, Right] = std::move(Test->t);
  Warnings.push_back(
      {Value.source, Equal ? "'==' on logicals is read as '.eqv.'"
                           : "'/=' on logicals is read as '.neqv.'"});
  if (Equal)
    Value.u = Expr::EQV(std::move(Left), std::move(Right));
  else
    Value.u = Expr::NEQV(std::move(Left), std::move(Right));
}

void Extensions::leave(FunctionReference &Call) {
  static const std::string Associated = "associated";
  auto &[Procedure, Arguments] = Call.v.t;
  auto *Callee = getIf<Name>(Procedure);
  if (!Callee || Callee->source != "allocated" ||
      !wasRefused(Fault::AllocatedPointer, Call.source))
    return;
  Warnings.push_back(
      {Call.source, "'allocated' of a pointer is read as 'associated'"});
  Callee->source = Associated;
  for (ActualArgSpec &Each : Arguments)
    std::get<std::optional<Keyword>>(Each.t).reset();
}

} // namespace acctwin::fortran
