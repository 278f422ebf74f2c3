// Marks the directives that the host carries out, and removes the `acc`
// dialect.
#include "compiler-pass/flang/Directives.h"
#include "compiler-pass/flang/Atomics.h"
#include "compiler-pass/flang/Clauses.h"
#include "compiler-pass/flang/DataScopes.h"
#include "compiler-pass/flang/LibraryCalls.h"
#include "compiler-pass/flang/Loops.h"
#include "compiler-pass/flang/Regions.h"
#include "compiler-pass/flang/RoutineCalls.h"
#include "compiler-pass/flang/TwinFacts.h"
#include "llvm/ADT/TypeSwitch.h"

namespace acctwin::fortran {
using mlir::func::FuncOp;

template <class... Ops>
static SmallVector<Operation *> select(Operation *Root) {
  SmallVector<Operation *> Found = collect<Operation *>(Root);
  llvm::erase_if(Found, std::not_fn(llvm::IsaPred<Ops...>));
  return Found;
}

/// For the operations whose `async` and `wait` have no `device_type`.
template <class Op> static void markPlainQueues(Marked &Directive, Op Given) {
  markValue(Directive, ClauseKind::If, Given.getIfCond());
  markValue(Directive, ClauseKind::Async, Given.getAsyncOperand());
  if (Given.getAsync())
    Directive.add(ClauseKind::Async);
  if (Given->hasAttr("wait") || isa<acc::WaitOp>(Given) ||
      !Given.getWaitOperands().empty())
    markWait(Directive, Given.getWaitDevnum(), Given.getWaitOperands());
}

static void lowerData(Unit &File, acc::DataOp Data, ArrayRef<Operation *> Ends,
                      bool InRoutine) {
  Builder Build(File, Data);
  if (InRoutine) {
    Build.warn("'data' in a routine is ignored: its variables are on the "
               "device already");
  } else {
    Marked Directive(Build, DirectiveKind::Data);
    markConditionAndQueues(Directive, Data);
    markDataClauses(Directive, Data.getDataClauseOperands());
    Directive.body();
    for (Operation *End : Ends) {
      Build.setInsertionPoint(End);
      Directive.end();
    }
  }
  for (Operation *End : Ends)
    End->erase();
  Data.erase();
}

static void lower(Builder &Build, acc::HostDataOp Data) {
  Marked Directive(Build, DirectiveKind::HostData);
  markValue(Directive, ClauseKind::If, Data.getIfCond());
  if (Data.getIfPresent())
    Directive.add(ClauseKind::IfPresent);
  Builder Start(Build.File, &Data.getRegion().front().front());
  for (Value Item : Data.getDataClauseOperands()) {
    Variable Used = describeItem(Build, Item);
    Reference Made = Used.data(Build, acc::getBounds(Item.getDefiningOp()));
    // The runtime takes every reference here for an array.
    if (!Made.Keys.has(key::Dimensions)) {
      Made.Keys.set(key::Dimensions, std::string(1, abi::ArrayDimension));
      Made.Operands.append({Build.integer(0), Build.integer(1),
                            Build.integer(Made.Keys.number(key::Size))});
    }
    Directive.add(ClauseKind::UseDevice, std::move(Made.Keys), Made.Operands);
    isolate(Start, Used, Extent(Data.getRegion()));
  }
  Directive.around(&Data.getRegion());
}

static void lower(Builder &Build, acc::EnterDataOp Data) {
  Marked Directive(Build, DirectiveKind::EnterData);
  markPlainQueues(Directive, Data);
  markDataClauses(Directive, Data.getDataClauseOperands());
  Directive.around(nullptr);
}

static void lower(Builder &Build, acc::ExitDataOp Data) {
  Marked Directive(Build, DirectiveKind::ExitData);
  markPlainQueues(Directive, Data);
  if (Data.getFinalize())
    Directive.add(ClauseKind::Finalize);
  markDataClauses(Directive, Data.getDataClauseOperands());
  Directive.around(nullptr);
}

/// The directive that Dialect.cpp disguised with the queue \p Async, if it did.
static std::optional<DirectiveKind> disguised(Value Async) {
  std::optional<int64_t> Queue =
      Async ? fir::getIntIfConstant(Async) : std::nullopt;
  if (Queue == CompareQueue)
    return DirectiveKind::Compare;
  return Queue == GoldenQueue ? std::optional(DirectiveKind::Golden)
                              : std::nullopt;
}

static void lower(Builder &Build, acc::UpdateOp Update) {
  std::optional<DirectiveKind> Kind = disguised(Update.getAsyncValue());
  Marked Directive(Build, Kind.value_or(DirectiveKind::Update));
  if (!Kind)
    markConditionAndQueues(Directive, Update);
  if (Update.getIfPresent())
    Directive.add(ClauseKind::IfPresent);
  markDataClauses(Directive, Update.getDataClauseOperands());
  Directive.around(nullptr);
}

static void lower(Builder &Build, acc::WaitOp Wait) {
  std::optional<DirectiveKind> Kind = disguised(Wait.getAsyncOperand());
  Marked Directive(Build, Kind.value_or(DirectiveKind::Wait));
  if (!Kind)
    markPlainQueues(Directive, Wait);
  Directive.around(nullptr);
}

static void markDeviceType(Marked &Directive, acc::DeviceType Given) {
  if (Given != acc::DeviceType::None)
    Directive.add(ClauseKind::DeviceType,
                  KeyValues{{key::Name, Given == acc::DeviceType::Star
                                            ? "default"
                                            : stringifyDeviceType(Given)}});
}

template <class Op> static void lower(Builder &Build, Op Control) {
  constexpr bool IsSet = std::is_same_v<Op, acc::SetOp>;
  Marked Directive(Build, IsSet ? DirectiveKind::Set
                          : isa<acc::InitOp>(Control)
                              ? DirectiveKind::Init
                              : DirectiveKind::Shutdown);
  markValue(Directive, ClauseKind::If, Control.getIfCond());
  markValue(Directive, ClauseKind::DeviceNum, Control.getDeviceNum());
  if constexpr (IsSet) {
    markValue(Directive, ClauseKind::DefaultAsync, Control.getDefaultAsync());
    markDeviceType(Directive,
                   Control.getDeviceType().value_or(acc::DeviceType::None));
  } else if (mlir::ArrayAttr Types = Control.getDeviceTypesAttr()) {
    for (mlir::Attribute Each : Types)
      markDeviceType(Directive, cast<acc::DeviceTypeAttr>(Each).getValue());
  }
  Directive.around(nullptr);
}

/// A `declare` in a procedure is a data region that lasts until it returns. A
/// routine's own variables are on the device already.
static void lower(Builder &Build, acc::DeclareEnterOp Enter) {
  std::optional<Marked> Directive;
  if (!acc::isAccRoutine(Build.function())) {
    Directive.emplace(Build, DirectiveKind::Data);
    markDataClauses(*Directive, Enter.getDataClauseOperands());
    Directive->body();
  }
  for (Operation *Exit : llvm::make_early_inc_range(Enter->getUsers())) {
    Build.setInsertionPoint(Exit);
    if (Directive)
      Directive->end();
    Exit->erase();
  }
}

/// An allocatable under `declare` has a device copy while it is allocated
/// (OpenACC 3.3, 2.13.2). \p Action is the last step of either statement.
static void followAllocation(Unit &File, Operation *Action) {
  auto Steps = cast<acc::DeclareActionAttr>(
      Action->removeAttr(acc::getDeclareActionAttrName()));
  if (!isa<fir::StoreOp, fir::CallOp>(Action))
    return;
  Value Handle =
      withoutConversions(Action->getOperand(isa<fir::StoreOp>(Action) ? 1 : 0));
  if (!fir::isBoxAddress(Handle.getType()))
    return;
  Builder Build(File, Action);
  auto Mark = [&](DirectiveKind Kind, ClauseKind Clause, ClauseKind Modifier) {
    Variable Data(Build, Handle);
    Reference Made = Kind == DirectiveKind::Update ? Data.descriptor(Build)
                                                   : Data.attachable(Build);
    Marked Directive(Build, Kind);
    Directive.add(Clause, std::move(Made.Keys), Made.Operands);
    if (Modifier != Clause)
      Directive.add(Modifier);
    Directive.around(nullptr);
  };
  if (Steps.getPostDealloc()) {
    if (isa_and_present<fir::FreeMemOp>(Action->getPrevNode()))
      Build.setInsertionPoint(Action->getPrevNode());
    Mark(DirectiveKind::ExitData, ClauseKind::Delete, ClauseKind::Finalize);
    Build.setInsertionPointAfter(Action);
    Mark(DirectiveKind::Update, ClauseKind::ToDevice, ClauseKind::IfPresent);
  } else if (Steps.getPostAlloc()) {
    Build.setInsertionPointAfter(Action);
    Mark(DirectiveKind::EnterData, ClauseKind::Create, ClauseKind::Create);
  }
}

#define HOST_DIRECTIVES                                                        \
  acc::HostDataOp, acc::EnterDataOp, acc::ExitDataOp, acc::UpdateOp,           \
      acc::WaitOp, acc::InitOp, acc::ShutdownOp, acc::SetOp,                   \
      acc::DeclareEnterOp

static void lowerFunction(Unit &File, FuncOp Function) {
  for (acc::CacheOp Hint : collect<acc::CacheOp>(Function))
    Hint.getAccVar().replaceAllUsesWith(Hint.getVar());
  SmallVector<Operation *> Regions =
      select<ACC_COMPUTE_CONSTRUCT_OPS>(Function);
  for (Operation *Region : Regions)
    for (Operation *Inner :
         select<ACC_COMPUTE_CONSTRUCT_OPS, acc::DataOp, HOST_DIRECTIVES>(
             Region))
      if (Inner != Region)
        return Builder(File, Inner)
            .error("this directive is not supported inside a compute region");

  announceRoutineCalls(File, Function);
  markLibraryCalls(File, Function);
  DataScopes Scopes(File, Function);
  for (Operation *Region : Regions)
    lowerRegion(File, Region, Scopes.around(Region));
  lowerLoops(File, Function);
  lowerAtomics(File, Function);
  for (Operation *Each : collect<Operation *>(Function))
    if (Each->hasAttr(acc::getDeclareActionAttrName()))
      followAllocation(File, Each);
  for (auto &[Data, Ends] : Scopes.Ends)
    lowerData(File, Data, Ends, acc::isAccRoutine(Function) && Regions.empty());
  for (Operation *Each : select<HOST_DIRECTIVES>(Function)) {
    Builder Build(File, Each);
    llvm::TypeSwitch<Operation *>(Each).Case<HOST_DIRECTIVES>(
        [&](auto Directive) { lower(Build, Directive); });
    Each->erase();
  }
}

/// Data that lives as long as the program. Of an allocatable, that is the
/// descriptor.
static void markDeclare(Builder &Build, acc::GlobalConstructorOp Constructor) {
  SmallVector<acc::DeclareEnterOp> Found =
      collect<acc::DeclareEnterOp>(Constructor);
  Build.moveHere(Constructor.getRegion());
  for (acc::DeclareEnterOp Enter : Found) {
    Build.Place = Enter.getLoc();
    Marked Directive(Build, DirectiveKind::Declare);
    for (Value Item : Enter.getDataClauseOperands())
      if (fir::isBoxAddress(variableOf(Item).getType()) &&
          !Item.getDefiningOp<acc::DeclareLinkOp>()) {
        Reference Made = describeItem(Build, Item).descriptor(Build);
        Directive.add(ClauseKind::Create, std::move(Made.Keys), Made.Operands);
      } else if (!Item.getDefiningOp<acc::DeclareLinkOp>()) {
        // Here Flang gives no lower bounds. The first use will.
        Reference Made = describeItem(Build, Item).data(Build);
        Made.Operands.pop_back_n(Made.Keys.number(key::Rank));
        Directive.add(ClauseKind::CopyIn, std::move(Made.Keys), Made.Operands);
      }
    Directive.around(nullptr);
    Enter.erase();
  }
}

/// A symbol, a string, or null. RoutineOp::getBindNameValue() would crash.
static mlir::Attribute boundName(acc::RoutineOp Routine) {
  for (acc::DeviceType Each : ActiveTypes)
    for (auto [Names, Types] :
         {std::pair(Routine.getBindIdNameAttr(),
                    Routine.getBindIdNameDeviceTypeAttr()),
          {Routine.getBindStrNameAttr(),
           Routine.getBindStrNameDeviceTypeAttr()}})
      for (size_t Index = 0; Names && Types && Index < Names.size(); ++Index)
        if (cast<acc::DeviceTypeAttr>(Types[Index]).getValue() == Each)
          return Names[Index];
  return {};
}

static void markRoutine(Builder &Build, acc::RoutineOp Routine) {
  FuncOp Target = Build.getNamedFunction(Routine.getFuncName());
  if (!Target)
    return;
  auto AddressOf = [&](FuncOp Function) {
    return Build.address(Build.make<fir::AddrOfOp>(
        Function.getFunctionType(),
        Build.getSymbolRefAttr(Function.getSymName())));
  };
  Marked Directive(Build, DirectiveKind::Routine);
  Directive.add(ClauseKind::Target, {}, {AddressOf(Target)});
  mlir::Attribute Bind = boundName(Routine);
  if (auto Name = llvm::dyn_cast_or_null<mlir::StringAttr>(Bind)) {
    Directive.add(ClauseKind::Bind, KeyValues{{key::Name, Name.str()}});
  } else if (Bind) {
    StringRef Symbol = cast<mlir::SymbolRefAttr>(Bind).getLeafReference();
    FuncOp Bound = Build.getNamedFunction(Symbol);
    if (!Bound)
      Bound =
          Build.createFunction(Build.Place, Symbol, Target.getFunctionType());
    Directive.add(ClauseKind::Bind, {}, {AddressOf(Bound)});
  }
  Directive.around(nullptr);
}

static void buildUnitFunction(Unit &File, mlir::ModuleOp Module) {
  mlir::OpBuilder Plain = mlir::OpBuilder::atBlockEnd(Module.getBody());
  mlir::Location Start =
      mlir::FileLineColLoc::get(Module.getContext(), File.Source, 1, 1);
  auto Function =
      FuncOp::create(Plain, Start, UnitFunction, Plain.getFunctionType({}, {}));
  Plain.setInsertionPointToStart(Function.addEntryBlock());
  Builder Build(File, mlir::func::ReturnOp::create(Plain, Start));
  Marked(Build, DirectiveKind::Unit, File.Settings).around(nullptr);
  for (auto Constructor : Module.getOps<acc::GlobalConstructorOp>())
    markDeclare(Build, Constructor);
  for (auto Routine : llvm::to_vector(Module.getOps<acc::RoutineOp>()))
    markRoutine(Build, Routine);

  // A routine reaches these with no clause to describe them.
  for (auto Global : Module.getOps<fir::GlobalOp>()) {
    Type Element = fir::unwrapSequenceType(Global.getType());
    if (Global.getConstant() || Global.getSymName().contains('.'))
      continue;
    auto Text = dyn_cast<fir::CharacterType>(Element);
    File.Globals[Global.getSymName()] =
        KeyValues{
            {key::Name, sourceName(Global.getSymName())},
            {key::Type, describeType(Build, Element)},
            {key::Size, Text ? Text.getFKind()
                             : std::max<uint64_t>(sizeOf(Build, Element), 1)},
            {key::Rank, Element == Global.getType() ? 0 : 1}}
            .json();
  }
}

void lowerDirectives(Unit &File, mlir::ModuleOp Module) {
  for (auto Routine : Module.getOps<acc::RoutineOp>())
    if (Routine.hasGang() || Routine.getGangDimValue())
      File.GangRoutines.insert(Routine.getFuncName().getLeafReference());
  for (FuncOp Function : llvm::to_vector(Module.getOps<FuncOp>()))
    // Flang makes these for what followAllocation() does in place.
    if (Function.getSymName().contains("_acc_declare_"))
      Function.erase();
    else if (!Function.isDeclaration())
      lowerFunction(File, Function);
  describeForTwins(File, Module);
  buildUnitFunction(File, Module);
  if (!File.Errors.empty())
    return;

  // What is left has been read. Users come after what they use.
  SmallVector<Operation *> All = collect<Operation *>(Module);
  for (Operation *Each : llvm::reverse(All)) {
    Each->removeAttr(acc::getRoutineInfoAttrName());
    Each->removeAttr(acc::getDeclareAttrName());
    if (isa_and_present<acc::OpenACCDialect>(Each->getDialect())) {
      Each->dropAllUses();
      Each->erase();
    }
  }
}

} // namespace acctwin::fortran
