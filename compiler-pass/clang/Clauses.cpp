// Turns Clang's clauses into clause markers.
#include "compiler-pass/clang/Clauses.h"
#include "compiler-pass/clang/References.h"
#include "compiler-pass/clang/Types.h"
#include "llvm/ADT/StringExtras.h"

namespace acctwin::frontend {
using abi::ClauseKind;

static bool isLevel(const OpenACCClause *Clause) {
  return isa<OpenACCGangClause, OpenACCWorkerClause, OpenACCVectorClause,
             OpenACCSeqClause>(Clause);
}

ClauseList activeClauses(ArrayRef<const OpenACCClause *> Written) {
  ClauseList Defaults, ForAny, ForCpu, ForOthers;
  ClauseList *Current = &Defaults;
  for (const OpenACCClause *Clause : Written) {
    const auto *Types = dyn_cast<OpenACCDeviceTypeClause>(Clause);
    if (!Types) {
      Current->push_back(Clause);
      continue;
    }
    Current = &ForOthers;
    for (const IdentifierLoc &Type : Types->getArchitectures()) {
      const IdentifierInfo *Name = Type.getIdentifierInfo();
      if (!Name)
        Current = &ForAny;
      else if (Name->getName().equals_insensitive("multicore") ||
               Name->getName().equals_insensitive("default"))
        Current = &ForCpu;
    }
  }
  const ClauseList &Specific = ForCpu.empty() ? ForAny : ForCpu;
  for (const OpenACCClause *Clause : Specific)
    llvm::erase_if(Defaults, [&](const OpenACCClause *Default) {
      bool OneIsSeq =
          isa<OpenACCSeqClause>(Clause) || isa<OpenACCSeqClause>(Default);
      return Default->getClauseKind() == Clause->getClauseKind() ||
             (OneIsSeq && isLevel(Clause) && isLevel(Default));
    });
  Defaults.append(Specific);
  return Defaults;
}

bool isLoopClause(const OpenACCClause *Clause) {
  return isLevel(Clause) ||
         isa<OpenACCAutoClause, OpenACCIndependentClause, OpenACCCollapseClause,
             OpenACCTileClause, OpenACCPrivateClause, OpenACCReductionClause>(
             Clause);
}

ArrayRef<Expr *> listedItems(const OpenACCClause *Clause) {
  if (const auto *List = dyn_cast<OpenACCClauseWithVarList>(Clause))
    return List->getVarList();
  if (const auto *Self = dyn_cast<OpenACCSelfClause>(Clause);
      Self && Self->isVarListClause())
    return Self->getVarList();
  return {};
}

void markItem(const Builder &Build, Marked &Directive, ClauseKind Kind,
              Expr *Item, const KeyValues &Extra) {
  std::optional<Reference> Data = describeReference(Build, Kind, Item);
  if (!Data)
    return;
  if (abi::isPrivatizing(Kind)) {
    StringRef Dimensions = Data->Keys.text(key::Dimensions);
    if (Dimensions.substr(1).contains(abi::PointerDimension))
      return Build.error(Item->getBeginLoc(),
                         "a private copy of rows behind pointers is not "
                         "supported; use one contiguous array");
    if (!Data->Element->isIncompleteType() &&
        !Data->Element.isTriviallyCopyableType(Build.Context) &&
        !Data->Keys.has(key::Unsized))
      return Build.error(Item->getBeginLoc(),
                         "a private copy of a type that is not trivially "
                         "copyable is not supported; declare the variable "
                         "inside the loop");
    if (Kind == ClauseKind::Private && !Data->Keys.has(key::Unsized) &&
        needsConstructor(Data->Element))
      Kind = ClauseKind::FirstPrivate;
  }
  Data->Keys.merge(Extra);
  Directive.add(Kind, std::move(Data->Keys), Data->Operands);
}

void markWait(const Builder &Build, Marked &Directive, Expr *Device,
              ArrayRef<Expr *> Queues) {
  SmallVector<Expr *> Operands{Device ? Build.toInteger(Device)
                                      : Build.integer(-1)};
  for (Expr *Queue : Queues)
    Operands.push_back(Build.toInteger(Queue));
  Directive.add(ClauseKind::Wait, {}, Operands);
}

template <class... Clauses>
static OpenACCModifierKind modifiers(const OpenACCClause *Clause) {
  return ((isa<Clauses>(Clause) ? cast<Clauses>(Clause)->getModifierList()
                                : OpenACCModifierKind::Invalid) |
          ...);
}

/// `readonly` and `capture` ask for nothing on a device with its own memory.
static KeyValues listKeys(const OpenACCClause *Clause) {
  KeyValues Keys;
  if (const auto *Reduction = dyn_cast<OpenACCReductionClause>(Clause)) {
    std::string Operator;
    llvm::raw_string_ostream(Operator) << Reduction->getReductionOp();
    Keys.set(key::Operator, *abi::parseWord<abi::Operator>(Operator));
  }
  using enum OpenACCModifierKind;
  OpenACCModifierKind Given =
      modifiers<OpenACCCopyClause, OpenACCCopyInClause, OpenACCCopyOutClause,
                OpenACCCreateClause>(Clause);
  for (auto [Key, Mask] : {std::pair{key::Zero, Zero},
                           {key::AlwaysIn, Always | AlwaysIn},
                           {key::AlwaysOut, Always | AlwaysOut}})
    if ((Given & Mask) != Invalid)
      Keys.set(Key, true);
  return Keys;
}

/// Most clauses have the same name in the marked IR.
static std::optional<ClauseKind> markedKind(const OpenACCClause *Clause) {
  if (isa<OpenACCDeviceResidentClause>(Clause))
    return ClauseKind::Create;
  if (isa<OpenACCSelfClause>(Clause) && !listedItems(Clause).empty())
    return ClauseKind::ToHost;
  std::string Name;
  llvm::raw_string_ostream(Name) << Clause->getClauseKind();
  StringRef Modern = Name;
  if (!Modern.consume_front("present_or_") && Modern.starts_with("pc"))
    Modern.consume_front("p");
  return abi::parseWord<ClauseKind>(Modern);
}

/// Handles the clauses whose markers are not their name and integer operands.
static bool markSpecialClause(const Builder &Build, Marked &Directive,
                              const OpenACCClause *Clause) {
  if (const auto *Wait = dyn_cast<OpenACCWaitClause>(Clause)) {
    markWait(Build, Directive, Wait->getDevNumExpr(), Wait->getQueueIdExprs());
  } else if (const auto *Default = dyn_cast<OpenACCDefaultClause>(Clause)) {
    if (Default->getDefaultClauseKind() == OpenACCDefaultClauseKind::Present)
      Directive.add(ClauseKind::DefaultPresent);
  } else if (const auto *Types = dyn_cast<OpenACCDeviceTypeClause>(Clause)) {
    for (const IdentifierLoc &Type : Types->getArchitectures()) {
      const IdentifierInfo *Name = Type.getIdentifierInfo();
      Directive.add(
          ClauseKind::DeviceType,
          KeyValues{{key::Name, Name ? Name->getName().str() : "default"}});
    }
  } else if (const auto *Gang = dyn_cast<OpenACCGangClause>(Clause)) {
    int64_t Dimension = 1;
    KeyValues Keys;
    for (unsigned I = 0; I < Gang->getNumExprs(); ++I)
      if (auto [Kind, Value] = Gang->getExpr(I); Kind == OpenACCGangKind::Dim)
        Dimension = Value->EvaluateKnownConstInt(Build.Context).getExtValue();
      else if (Kind == OpenACCGangKind::Static)
        Keys.set(key::Static, true);
    Keys.set(key::Dimension, Dimension);
    Directive.add(ClauseKind::Gang, std::move(Keys));
  } else {
    // `collapse` and `tile` shape the nest. `link` leaves a global to be mapped
    // later, which any global may be.
    return isa<OpenACCCollapseClause, OpenACCTileClause, OpenACCLinkClause>(
        Clause);
  }
  return true;
}

void markClause(const Builder &Build, Marked &Directive,
                const OpenACCClause *Clause) {
  if (markSpecialClause(Build, Directive, Clause))
    return;
  std::optional<ClauseKind> Kind = markedKind(Clause);
  if (!Kind)
    return Build.error(Clause->getBeginLoc(),
                       "this clause is not supported here");
  if (ArrayRef<Expr *> Items = listedItems(Clause); !Items.empty()) {
    for (Expr *Item : Items)
      markItem(Build, Directive, *Kind, Item, listKeys(Clause));
    return;
  }
  SmallVector<Expr *> Operands;
  bool IsCondition = isa<OpenACCIfClause, OpenACCSelfClause>(Clause);
  // The CPU device has one lane to a gang, so no use for a number of them.
  if (!isLevel(Clause))
    for (Stmt *Child : const_cast<OpenACCClause *>(Clause)->children())
      if (auto *Value = cast_or_null<Expr>(Child))
        Operands.push_back(
            Build.toInteger(IsCondition ? Build.toBool(Value) : Value));
  Directive.add(*Kind, {}, Operands);
}

} // namespace acctwin::frontend
