// Marks a compute construct, and gives its code a way in for all that it uses.
//
// In FIR a region uses whatever the host has computed. Here each variable
// becomes a `use` of its data; bounds, descriptors and other values travel by
// value in one more `use`; and addresses are computed afresh inside.
#include "compiler-pass/flang/Regions.h"
#include "compiler-pass/flang/Clauses.h"
#include "compiler-pass/flang/LoopForm.h"
#include "compiler-pass/flang/Loops.h"
#include "compiler-pass/flang/TwinFacts.h"
#include "mlir/IR/Dominance.h"
#include "mlir/IR/IRMapping.h"

namespace acctwin::fortran {
namespace {

/// Values that the host stores and the region loads.
class Parcel {
public:
  Parcel(Builder &Host, Builder &Inside)
      : Host(Host), Inside(Inside), Memory(Host.local(Host.getI64Type())),
        Outer(Host.address(Memory)), Inner(Inside.alias(Outer)) {}

  Value carry(Value Given) {
    Host.store(Given, slot(Host, Outer, Given.getType()));
    Value Arrived = Inside.load(slot(Inside, Inner, Given.getType()));
    Size += llvm::alignTo(sizeOf(Host, Given.getType()), Word);
    return Arrived;
  }

  void mark(Marked &Directive) {
    if (!Size)
      return;
    auto Words = fir::SequenceType::get({static_cast<int64_t>(Size / Word)},
                                        Host.getI64Type());
    Memory.getDefiningOp<fir::AllocaOp>().setInType(Words);
    Memory.setType(Host.getRefType(Words));
    Directive.add(ClauseKind::Use,
                  KeyValues{{key::Name, "the bounds of arrays"},
                            {key::Category, abi::Category::Aggregate},
                            {key::Type, json::Value("byte")},
                            {key::Size, Size},
                            {key::FirstPrivate, true}},
                  {Outer});
  }

private:
  static constexpr uint64_t Word = 8;

  Value slot(Builder &Build, Value Start, Type Stored) const {
    Type Bytes = Build.getRefType(Build.getVarLenSeqTy(Build.getI8Type()));
    return Build.convert(Build.getRefType(Stored),
                         Build.make<fir::CoordinateOp>(
                             Start.getType(), Build.convert(Bytes, Start),
                             Build.integer(static_cast<int64_t>(Size))));
  }

  Builder &Host;
  Builder &Inside;
  Value Memory;
  Value Outer;
  Value Inner;
  uint64_t Size = 0;
};

/// Whether the variable's declaration, or its module, has a `declare`.
bool isDeclared(Value Handle) {
  auto Declared = Handle.getDefiningOp<fir::DeclareOp>();
  if (!Declared)
    return false;
  Operation *Global = nullptr;
  if (auto Address = Declared.getMemref().getDefiningOp<fir::AddrOfOp>())
    Global = mlir::SymbolTable::lookupNearestSymbolFrom(Address,
                                                        Address.getSymbol());
  return Declared->hasAttr(acc::getDeclareAttrName()) ||
         (Global && Global->hasAttr(acc::getDeclareAttrName()));
}

/// Whether every use of \p Derived, which is \p Handle or comes from it, is
/// under a loop's `private` clause for that.
bool isAlwaysPrivate(Value Derived, Value Handle) {
  return llvm::all_of(Derived.getUsers(), [&](Operation *User) {
    for (auto Loop = User->getParentOfType<acc::LoopOp>(); Loop;
         Loop = Loop->getParentOfType<acc::LoopOp>())
      for (Value Item : Loop.getPrivateOperands())
        if (variableOf(Item) == Handle)
          return true;
    if (isa<acc::PrivateOp, fir::BoxDimsOp>(User))
      return true;
    return (mlir::isMemoryEffectFree(User) ||
            (isa<fir::LoadOp>(User) && fir::isBoxAddress(Derived.getType()))) &&
           User->getNumResults() == 1 &&
           isAlwaysPrivate(User->getResult(0), Handle);
  });
}

/// An internal procedure declares every variable of the tuple, used or not.
bool hasEffect(Operation *Step) {
  return !Step->getNumResults() ||
         !(isa<fir::LoadOp, fir::DeclareOp>(Step) ||
           mlir::isMemoryEffectFree(Step)) ||
         llvm::any_of(Step->getUsers(), hasEffect);
}

/// Adds the places in the tuple of host variables \p Tuple that the internal
/// procedures called in \p Code use.
void addHostVariables(Value Tuple, const Extent &Code,
                      llvm::DenseSet<int64_t> &Found,
                      llvm::DenseSet<Operation *> &Seen) {
  for (Operation *User : Tuple.getUsers()) {
    if (!Code.contains(User))
      continue;
    if (isa<fir::CoordinateOp>(User) && hasEffect(User))
      Found.insert(fir::getIntIfConstant(User->getOperand(1)).value_or(0));
    auto Call = dyn_cast<fir::CallOp>(User);
    if (!Call || !Call.getCallee())
      continue;
    auto Callee =
        mlir::SymbolTable::lookupNearestSymbolFrom<mlir::func::FuncOp>(
            Call, *Call.getCallee());
    if (Seen.insert(Callee).second)
      addHostVariables(Callee.getArguments().back(), Extent(Callee.getBody()),
                       Found, Seen);
  }
}

class RegionMarker {
public:
  RegionMarker(Unit &File, Operation *Construct, DirectiveKind Kind,
               ArrayRef<acc::DataOp> Around)
      : Construct(Construct), Around(Around), Code(Construct->getRegion(0)),
        Inputs(Code.inputs()), Host(File, Construct),
        Inside(File, &Construct->getRegion(0).front().front()),
        Directive(
            Host, Kind,
            KeyValues{{key::CallsGangRoutine, Code.callsGangRoutine(File)}}),
        Values(Host, Inside) {
    Inside.Place = Host.Place;
  }

  template <class Op> void run(Op Given);

private:
  struct Imported {
    Variable Data;
    Value Inner;   ///< The handle in the region; null if it is not used.
    Value Pointer; ///< Holds the address of an array of unknown size.
    bool IsPrivate = false;
    bool HasOwnCopy = false;
  };

  void readVisibleClauses(std::optional<acc::ClauseDefaultValue> Default);
  void findOwnCounters();
  void markPrivates(mlir::ValueRange Items);
  Imported &describe(Value Handle);
  Value import(Value Outer);
  Value importVariable(Value Handle);
  Value importTemporary(fir::AllocaOp Outer);
  Value recompute(Value Outer);
  void restoreAbsence();
  void checkClauseless(Value Handle, const Variable &Data);
  void markUses();
  void finish();

  Operation *Construct;
  ArrayRef<acc::DataOp> Around;
  Extent Code;
  SmallVector<mlir::OpOperand *> Inputs;
  Builder Host;
  Builder Inside; ///< Before the region's own code.
  Marked Directive;
  Parcel Values;
  llvm::DenseSet<Value> Named;
  bool NeedsClauses = false; ///< Under `default(none)`.
  /// Loop variables, and whether the region may read what the host left there.
  llvm::DenseMap<Value, bool> Counters;
  llvm::MapVector<Value, std::unique_ptr<Imported>> Variables;
  llvm::DenseMap<Value, Value> Done;
  /// For each value in the region that stands for an optional argument, whether
  /// that is present.
  llvm::MapVector<Value, Value> Presence;
};

void RegionMarker::readVisibleClauses(
    std::optional<acc::ClauseDefaultValue> Default) {
  for (Value Item : acc::getDataOperands(Construct))
    Named.insert(variableOf(Item));
  for (acc::DataOp Data : Around) {
    for (Value Item : Data.getDataClauseOperands())
      Named.insert(variableOf(Item));
    if (!Default)
      Default = Data.getDefaultAttr();
  }
  NeedsClauses = Default == acc::ClauseDefaultValue::None;
  if (Default == acc::ClauseDefaultValue::Present)
    Directive.add(ClauseKind::DefaultPresent);
}

/// OpenACC 3.3, 2.6.1, makes the variable of every DO loop private.
void RegionMarker::findOwnCounters() {
  mlir::DominanceInfo Dominance;
  for (Value Counter : findCounters(Construct)) {
    if (Code.defines(Counter) || Named.contains(Counter))
      continue;
    SmallVector<Operation *> Stores, Reads;
    for (Operation *User : Counter.getUsers())
      if (Code.contains(User) && !isa<acc::PrivateOp>(User))
        (isa<fir::StoreOp>(User) ? Stores : Reads).push_back(User);
    Counters[Counter] = llvm::any_of(Reads, [&](Operation *Read) {
      return llvm::none_of(Stores, [&](Operation *Store) {
        return Dominance.properlyDominates(Store, Read);
      });
    });
  }
}

RegionMarker::Imported &RegionMarker::describe(Value Handle) {
  std::unique_ptr<Imported> &Known = Variables[Handle];
  if (!Known)
    Known = std::make_unique<Imported>(Variable(Host, Handle));
  return *Known;
}

void RegionMarker::markPrivates(mlir::ValueRange Items) {
  for (Value Item : Items) {
    Value Handle = variableOf(Item);
    if (Item.getDefiningOp<acc::ReductionOp>()) {
      Counters.erase(Handle);
      if (Reference Whole =
              describeItem(Host, Item)
                  .attachable(Host, acc::getBounds(Item.getDefiningOp()));
          llvm::none_of(acc::getDataOperands(Construct), [&](Value Other) {
            return variableOf(Other) == Handle;
          }))
        Directive.add(ClauseKind::Copy, std::move(Whole.Keys), Whole.Operands);
      Named.insert(Handle);
    }
    if (Counters.contains(Handle))
      continue;
    if (!Handle.getDefiningOp<fir::DeclareOp>()) {
      markPrivatizing(Directive, Item, describeItem(Host, Item));
      continue;
    }
    Imported &Own = describe(Handle);
    Own.HasOwnCopy = true;
    Own.IsPrivate = Item.getDefiningOp<acc::PrivateOp>() != nullptr;
    // Each gang has its own descriptors anyway.
    if (!isPrivatePointer(Item))
      markPrivatizing(Directive, Item, Own.Data);
  }
}

Value RegionMarker::importVariable(Value Handle) {
  auto Inner = [&](Value Outer) { return import(Outer); };
  if (auto Counter = Counters.find(Handle); Counter != Counters.end()) {
    Value Own = Inside.local(fir::unwrapRefType(Handle.getType()));
    if (Counter->second)
      Inside.store(Values.carry(Host.load(Handle)), Own);
    return redeclare(Inside, Handle, Own, Inner);
  }
  Imported &Own = describe(Handle);
  Variable &Data = Own.Data;
  // A kernel reads each scalar as it starts.
  if (Data.Present && Data.isScalar())
    Data.Base = Host.make<arith::SelectOp>(
        Data.Present, Data.Base, Host.address(Host.local(Data.Element)));
  Value Address;
  if (Data.isAssumedSize() && !Own.HasOwnCopy) {
    Type Pointer = fir::PointerType::get(Host.getI8Type());
    Own.Pointer = Host.local(Pointer);
    Host.store(Host.convert(Pointer, Data.Base), Own.Pointer);
    Address = Inside.address(Inside.load(Inside.alias(Own.Pointer)));
  } else {
    Address = Inside.alias(Data.Base);
  }
  Value Like = Data.Descriptor ? Values.carry(Data.Descriptor) : Value();
  Own.Inner = redeclare(Inside, Handle, Data.at(Inside, Like, Address), Inner);
  if (Data.Present)
    Presence[Own.Inner] = import(Data.Present);
  return Own.Inner;
}

/// Flang's own scratch memory, or the tuple through which an internal procedure
/// reaches the variables of its host.
Value RegionMarker::importTemporary(fir::AllocaOp Outer) {
  Value Own = Inside.local(Outer.getInType());
  if (!isa<mlir::TupleType>(Outer.getInType()))
    return Own;
  llvm::DenseSet<int64_t> Used;
  llvm::DenseSet<Operation *> Seen;
  addHostVariables(Outer, Code, Used, Seen);
  for (Operation *Place : llvm::to_vector(Outer->getUsers())) {
    if (!isa<fir::CoordinateOp>(Place) ||
        !Used.contains(fir::getIntIfConstant(Place->getOperand(1)).value_or(0)))
      continue;
    for (Operation *Store : Place->getUsers())
      if (isa<fir::StoreOp>(Store))
        Inside.store(
            import(Store->getOperand(0)),
            Inside.make<fir::CoordinateOp>(Place->getResult(0).getType(), Own,
                                           import(Place->getOperand(1))));
  }
  return Own;
}

Value RegionMarker::recompute(Value Outer) {
  Operation *Step = Outer.getDefiningOp();
  mlir::IRMapping Changes;
  for (Operation *Each : collect<Operation *>(Step))
    for (Value Operand : Each->getOperands())
      if (!Step->isAncestor(Operand.getParentBlock()->getParentOp()))
        Changes.map(Operand, import(Operand));
  Inside.clone(*Step, Changes);
  return Changes.lookup(Outer);
}

Value RegionMarker::import(Value Outer) {
  if (Value Known = Done.lookup(Outer))
    return Known;
  Operation *Step = Outer.getDefiningOp();
  bool IsPure = Step && mlir::isMemoryEffectFree(Step);
  auto Temporary = Outer.getDefiningOp<fir::AllocaOp>();
  bool IsConstant =
      Step && !Step->getNumOperands() && !Step->getNumRegions() &&
      (IsPure || isa<fir::DummyScopeOp, fir::AssumedSizeExtentOp>(Step));
  Value Inner;
  if (!IsConstant && fir::isa_trivial(Outer.getType())) {
    Inner = Values.carry(Outer);
  } else if (fir::ReboxOp Box = reboxIfPresent(Outer)) {
    Inner = recompute(Box);
    if (Value Present = Presence.lookup(import(Box.getBox())))
      Presence[Inner] = Present;
  } else if (IsPure || IsConstant) {
    Inner = recompute(Outer);
  } else if (Temporary && !Step->getNumOperands()) {
    Inner = importTemporary(Temporary);
  } else if (fir::isa_ref_type(Outer.getType()) ||
             isa<fir::BaseBoxType>(Outer.getType())) {
    Inner = importVariable(Outer);
  } else {
    Host.error("this region uses a kind of value that is not supported");
    Inner = Outer;
  }
  return Done[Outer] = Inner;
}

/// An absent argument has an address in the region, so that analysis can follow
/// it. Only those that may ask get to see that it is absent.
void RegionMarker::restoreAbsence() {
  for (auto [Inner, Present] : Presence)
    for (mlir::OpOperand *Use :
         llvm::to_vector(llvm::make_pointer_range(Inner.getUses()))) {
      Operation *User = Use->getOwner();
      if (!isa<fir::IsPresentOp, fir::CallOp, fir::StoreOp>(User) &&
          !(isa<fir::ConvertOp>(User) &&
            llvm::any_of(User->getUsers(), llvm::IsaPred<fir::CallOp>)))
        continue;
      Builder Here(Host.File, User);
      if (isa<fir::IsPresentOp>(User))
        User->getResult(0).replaceAllUsesWith(Present);
      else if (!isa<fir::StoreOp>(User) || Use->getOperandNumber() == 0)
        Use->set(Here.make<arith::SelectOp>(
            Present, Inner, Here.make<fir::AbsentOp>(Inner.getType())));
    }
}

/// Under `default(none)`, NVIDIA's compiler asks for a clause only of an array.
void RegionMarker::checkClauseless(Value Handle, const Variable &Data) {
  auto Declared = Handle.getDefiningOp<fir::DeclareOp>();
  if (!Declared || Data.Name.empty() ||
      Data.Name.find('.') != std::string::npos ||
      cast<fir::FortranVariableOpInterface>(*Declared).isParameter())
    return;
  Value Memory = withoutConversions(Declared.getMemref());
  if (auto Global = Memory.getDefiningOp<fir::AddrOfOp>())
    if (mlir::SymbolTable::lookupNearestSymbolFrom(Global, Global.getSymbol())
            ->hasAttr(acc::getDeclareAttrName()))
      return;
  // An associate name may stand for something that has a clause, and another
  // file may `declare` a global.
  bool IsOwn = !Memory.getDefiningOp() || Memory.getDefiningOp<fir::AllocaOp>();
  if (IsOwn && isa<fir::SequenceType>(fir::unwrapPassByRefType(
                   fir::unwrapRefType(Handle.getType()))))
    Host.error("'" + Data.Name +
               "' needs a data clause, because of 'default(none)'");
  else
    Host.warn("'" + Data.Name +
              "' has no clause; it is treated as if there were no "
              "'default(none)'");
}

void RegionMarker::markUses() {
  llvm::DenseSet<Value> Reduced;
  for (auto &[Handle, Own] : Variables)
    if (Own->Inner &&
        llvm::any_of(Own->Inner.getUsers(), llvm::IsaPred<acc::ReductionOp>))
      Reduced.insert(Handle);
  for (auto &[Handle, Own] : Variables) {
    if (!Own->Inner)
      continue;
    Reference Whole = Own->Data.data(Host);
    if (Own->Pointer) {
      std::string Letters = Whole.Keys.text(key::Dimensions).str();
      Letters[0] = abi::PointerDimension;
      Whole.Keys.set(key::Dimensions, Letters);
      Whole.Keys.set(key::Category, abi::Category::Pointer);
      Whole.Operands[0] = Host.address(Own->Pointer);
    }
    if (Named.contains(Handle) || isDeclared(Handle))
      Whole.Keys.set(key::Named, true);
    if (mustNotBeAliased(Handle))
      Whole.Keys.set(key::Unaliased, true);
    if (Own->IsPrivate ||
        (!Own->HasOwnCopy && isAlwaysPrivate(Own->Inner, Own->Inner)))
      Whole.Keys.set(key::AlwaysPrivate, true);
    if (NeedsClauses && !Own->HasOwnCopy && !Whole.Keys.flag(key::Named) &&
        !Whole.Keys.flag(key::AlwaysPrivate) && !Reduced.contains(Handle))
      checkClauseless(Handle, Own->Data);
    Directive.add(ClauseKind::Use, std::move(Whole.Keys), Whole.Operands);
  }
  Values.mark(Directive);
}

void RegionMarker::finish() {
  SmallVector<Value> Arrived;
  for (mlir::OpOperand *Input : Inputs)
    Arrived.push_back(import(Input->get()));
  for (auto [Input, Inner] : llvm::zip(Inputs, Arrived))
    Input->set(Inner);
  restoreAbsence();
  markUses();
  // Flang would merge a descriptor of a constant with one of the host's.
  for (fir::EmboxOp Box : collect<fir::EmboxOp>(Construct))
    if (isa_and_present<fir::ZeroOp, fir::AddrOfOp>(
            withoutConversions(Box.getMemref()).getDefiningOp()))
      Box.getMemrefMutable().assign(
          Builder(Host.File, Box).alias(Box.getMemref()));
  lowerLoops(Host.File, Construct);

  for (auto &[Handle, Own] : Variables)
    if (Own->Inner && !Own->HasOwnCopy && fir::isBoxAddress(Handle.getType()) &&
        llvm::any_of(Own->Inner.getUsers(), llvm::IsaPred<fir::StoreOp>))
      Host.warn("each gang sets its own copy of the association of '" +
                Own->Data.Name + "', and the host's does not change");
  Directive.around(&Construct->getRegion(0));
  Construct->erase();
}

template <class Op> void markSizes(Marked &Directive, Op Given) {
  for (acc::DeviceType Each : ActiveTypes)
    if (auto Counts = Given.getNumGangsValues(Each); !Counts.empty()) {
      Directive.add(ClauseKind::NumGangs, {},
                    llvm::map_to_vector(Counts, [&](Value Count) {
                      return Directive.Build.integer(Count);
                    }));
      break;
    }
  if (auto Group = activeType([&](acc::DeviceType Each) -> bool {
        return Given.getNumWorkersValue(Each) != nullptr;
      }))
    markValue(Directive, ClauseKind::NumWorkers,
              Given.getNumWorkersValue(*Group));
  if (auto Group = activeType([&](acc::DeviceType Each) -> bool {
        return Given.getVectorLengthValue(Each) != nullptr;
      }))
    markValue(Directive, ClauseKind::VectorLength,
              Given.getVectorLengthValue(*Group));
}

template <class Op> void RegionMarker::run(Op Given) {
  markConditionAndQueues(Directive, Given);
  markValue(Directive, ClauseKind::Self, Given.getSelfCond());
  if (Given.getSelfAttr())
    Directive.add(ClauseKind::Self);
  if constexpr (!std::is_same_v<Op, acc::SerialOp>)
    markSizes(Directive, Given);
  markDataClauses(Directive, Given.getDataClauseOperands());
  readVisibleClauses(Given.getDefaultAttr());
  findOwnCounters();
  markPrivates(Given.getPrivateOperands());
  markPrivates(Given.getFirstprivateOperands());
  markPrivates(Given.getReductionOperands());
  finish();
}

} // namespace

void lowerRegion(Unit &File, Operation *Construct,
                 ArrayRef<acc::DataOp> Around) {
  if (auto Parallel = dyn_cast<acc::ParallelOp>(Construct))
    RegionMarker(File, Construct, DirectiveKind::Parallel, Around)
        .run(Parallel);
  else if (auto Serial = dyn_cast<acc::SerialOp>(Construct))
    RegionMarker(File, Construct, DirectiveKind::Serial, Around).run(Serial);
  else
    RegionMarker(File, Construct, DirectiveKind::Kernels, Around)
        .run(cast<acc::KernelsOp>(Construct));
}

} // namespace acctwin::fortran
