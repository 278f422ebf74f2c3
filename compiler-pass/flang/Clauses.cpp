// Turns the clauses of Flang's `acc` operations into clause markers.
#include "compiler-pass/flang/Clauses.h"
#include "llvm/Support/Regex.h"

namespace acctwin::fortran {

std::optional<acc::DeviceType>
activeType(llvm::function_ref<bool(acc::DeviceType)> Has) {
  for (acc::DeviceType Each : ActiveTypes)
    if (Has(Each))
      return Each;
  return std::nullopt;
}

void markValue(Marked &Directive, ClauseKind Kind, Value Given) {
  if (Given)
    Directive.add(Kind, {}, {Directive.Build.integer(Given)});
}

void markWait(Marked &Directive, Value Device, mlir::ValueRange Queues) {
  Builder &Build = Directive.Build;
  SmallVector<Value> Operands{Device ? Build.integer(Device)
                                     : Build.integer(-1)};
  for (Value Queue : Queues)
    Operands.push_back(Build.integer(Queue));
  Directive.add(ClauseKind::Wait, {}, Operands);
}

Value variableOf(Value Item) {
  return handleOf(acc::getVar(Item.getDefiningOp()));
}

/// Flang spells out the kind of each subscript: `a(int(i+1_4,kind=8))`.
static std::string withoutKinds(std::string Name) {
  for (size_t Kind; (Kind = Name.find(",kind=")) != Name.npos;) {
    size_t Open = Kind;
    for (int Depth = 1; Depth && Open;) {
      --Open;
      Depth += (Name[Open] == ')') - (Name[Open] == '(');
    }
    size_t Call =
        Name.find_last_not_of("_abcdefghijklmnopqrstuvwxyz", Open - 1) + 1;
    Name.erase(Kind, Name.find(')', Kind) + 1 - Kind);
    Name.erase(Call, Open + 1 - Call);
  }
  static const llvm::Regex Literal("([^a-z0-9_][0-9]+)_[0-9]+");
  while (Literal.match(Name))
    Name = Literal.sub("\\1", Name);
  return Name;
}

Variable describeItem(Builder &Build, Value Item) {
  Operation *Clause = Item.getDefiningOp();
  Variable Data(Build, acc::getVar(Clause));
  StringRef Name = acc::getVarName(Clause).value_or("");
  if (Data.Handle.getDefiningOp<fir::DeclareOp>() || Name.empty())
    return Data;
  // Only the last subscripts are the section's: `tiles(1)%x(1:n)`.
  size_t End = Name.size();
  for (int Depth = 0; Name.ends_with(")") && (End == Name.size() || Depth);) {
    --End;
    Depth += (Name[End] == ')') - (Name[End] == '(');
  }
  Data.Name = withoutKinds(Name.take_front(End).str());
  return Data;
}

static std::optional<ClauseKind> markedKind(acc::DataClause Given) {
  using enum acc::DataClause;
  switch (Given) {
  case acc_copyin:
  case acc_copyin_readonly:
    return ClauseKind::CopyIn;
  case acc_copy:
  case acc_reduction:
    return ClauseKind::Copy;
  case acc_copyout:
  case acc_copyout_zero:
    return ClauseKind::CopyOut;
  case acc_present:
    return ClauseKind::Present;
  case acc_create:
  case acc_create_zero:
  case acc_declare_device_resident:
    return ClauseKind::Create;
  case acc_delete:
    return ClauseKind::Delete;
  case acc_attach:
    return ClauseKind::Attach;
  case acc_detach:
    return ClauseKind::Detach;
  case acc_no_create:
    return ClauseKind::NoCreate;
  case acc_deviceptr:
    return ClauseKind::DevicePtr;
  case acc_update_host:
  case acc_update_self:
    return ClauseKind::ToHost;
  case acc_update_device:
    return ClauseKind::ToDevice;
  default:
    return std::nullopt;
  }
}

static void addModifiers(Operation *Clause, KeyValues &Keys) {
  using enum acc::DataClauseModifier;
  auto Given = Clause->getAttrOfType<acc::DataClauseModifierAttr>("modifiers");
  for (auto [Key, Mask] : {std::pair{key::Zero, zero},
                           {key::AlwaysIn, alwaysin},
                           {key::AlwaysOut, alwaysout}})
    if (Given && bitEnumContainsAny(Given.getValue(), Mask))
      Keys.set(Key, true);
  if (llvm::is_contained(
          {acc::DataClause::acc_copyout_zero, acc::DataClause::acc_create_zero},
          *acc::getDataClause(Clause)))
    Keys.set(key::Zero, true);
}

void markDataClauses(Marked &Directive, mlir::ValueRange Items) {
  Builder &Build = Directive.Build;
  for (Value Item : Items) {
    Operation *Clause = Item.getDefiningOp();
    // `link` leaves a global to be mapped later, which any global may be.
    if (isa<acc::DeclareLinkOp>(Clause))
      continue;
    Variable Data = describeItem(Build, Item);
    std::optional<ClauseKind> Kind = markedKind(*acc::getDataClause(Clause));
    if (!Kind) {
      Build.error("the clause for '" + Data.Name + "' is not supported here");
      continue;
    }
    Reference Made = Data.attachable(Build, acc::getBounds(Clause));
    // Flang complains of such a section, and then gives the whole array.
    if (acc::getVarName(Clause).value_or("").ends_with(")") &&
        Made.Keys.number(key::Rank) >
            static_cast<int64_t>(acc::getBounds(Clause).size()))
      Build.error("a section of '" + Data.Name +
                  "' with a stride is not supported");
    addModifiers(Clause, Made.Keys);
    Directive.add(*Kind, std::move(Made.Keys), Made.Operands);
  }
}

static abi::Operator operatorOf(Operation *Reduction) {
  using enum acc::ReductionOperator;
  switch (mlir::SymbolTable::lookupNearestSymbolFrom<acc::ReductionRecipeOp>(
              Reduction, acc::getRecipe(Reduction))
              .getReductionOperator()) {
  case AccMul:
    return abi::Operator::Multiply;
  case AccMax:
    return abi::Operator::Max;
  case AccMin:
    return abi::Operator::Min;
  case AccIand:
    return abi::Operator::BitAnd;
  case AccIor:
    return abi::Operator::BitOr;
  case AccXor:
  case AccNeqv:
    return abi::Operator::BitXor;
  case AccEqv:
    return abi::Operator::Equivalent;
  case AccLand:
    return abi::Operator::And;
  case AccLor:
    return abi::Operator::Or;
  default:
    return abi::Operator::Add;
  }
}

void markPrivatizing(Marked &Directive, Value Item, const Variable &Data) {
  Builder &Build = Directive.Build;
  Operation *Clause = Item.getDefiningOp();
  Reference Made = Data.data(Build, acc::getBounds(Clause));
  ClauseKind Kind = isa<acc::PrivateOp>(Clause) ? ClauseKind::Private
                                                : ClauseKind::FirstPrivate;
  if (isa<acc::ReductionOp>(Clause)) {
    Kind = ClauseKind::Reduction;
    Made.Keys.set(key::Operator, operatorOf(Clause));
  }
  Directive.add(Kind, std::move(Made.Keys), Made.Operands);
}

bool isPrivatePointer(Value Item) {
  return Item.getDefiningOp<acc::PrivateOp>() &&
         acc::getBounds(Item.getDefiningOp()).empty() &&
         fir::isPointerType(variableOf(Item).getType());
}

void privatizePointer(Builder &Build, Value Item, const Extent &Code) {
  Value Old = variableOf(Item);
  rebind(Build, Old,
         redeclare(Build, Old, Build.local(fir::unwrapRefType(Old.getType())),
                   std::identity()),
         Code);
}

} // namespace acctwin::fortran
