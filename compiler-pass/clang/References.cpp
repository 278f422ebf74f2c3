// Describes the data that a clause names: a variable, member or section.
#include "compiler-pass/clang/References.h"
#include "compiler-pass/clang/Dialect.h"
#include "compiler-pass/clang/Lengths.h"
#include "compiler-pass/clang/Types.h"
#include "clang/AST/ExprCXX.h"

namespace acctwin::frontend {
namespace {

/// One `[lower:length]` or `[index]`. A null bound was left out.
struct Subscript {
  Expr *Lower = nullptr;
  Expr *Length = nullptr;
  bool IsIndex = false;
};

struct Parts {
  Expr *Base = nullptr;
  SmallVector<Subscript> Subscripts;
};

/// Undoes the wrapping by which Dialect.cpp gets an expression past Sema.
Expr *unwrap(Expr *Base) {
  auto *Wrapper = dyn_cast<ArraySubscriptExpr>(Base);
  auto *Name =
      Wrapper ? dyn_cast<DeclRefExpr>(Wrapper->getBase()->IgnoreParenImpCasts())
              : nullptr;
  if (!Name || !Name->getNameInfo().getAsString().starts_with(AnyBaseName))
    return Base;
  auto *Comma = cast<BinaryOperator>(Wrapper->getIdx()->IgnoreParenImpCasts());
  Expr *Wrapped = cast<CastExpr>(Comma->getLHS())->getSubExpr()->IgnoreParens();
  if (auto *Cast = dyn_cast<ImplicitCastExpr>(Wrapped))
    return Cast->getSubExprAsWritten()->IgnoreParens();
  return Wrapped;
}

Parts split(Expr *Item) {
  Parts Result;
  for (;;) {
    Item = unwrap(Item->IgnoreParenImpCasts());
    if (auto *Section = dyn_cast<ArraySectionExpr>(Item)) {
      bool IsIndex = Section->getColonLocFirst().isInvalid();
      Result.Subscripts.push_back(
          {Section->getLowerBound(), Section->getLength(), IsIndex});
      Item = Section->getBase();
      continue;
    }
    // In `rows[i][0:n]`, only the row is named, not the pointer to it.
    auto *Element = dyn_cast<ArraySubscriptExpr>(Item);
    if (!Element ||
        (Element->getType()->isPointerType() && !Result.Subscripts.empty()))
      break;
    Result.Subscripts.push_back({Element->getIdx(), nullptr, true});
    Item = Element->getBase();
  }
  Result.Base = Item;
  std::ranges::reverse(Result.Subscripts);
  return Result;
}

std::string spelling(const ASTContext &Context, const Expr *Base) {
  if (const auto *Name = dyn_cast<DeclRefExpr>(Base))
    return Name->getNameInfo().getAsString();
  PrintingPolicy Policy = Context.getPrintingPolicy();
  Policy.SuppressImplicitBase = true;
  std::string Text;
  llvm::raw_string_ostream Stream(Text);
  Base->printPretty(Stream, nullptr, Policy);
  return Text;
}

/// The array type that \p Base was declared with, which for a parameter is not
/// its type; null if its extent is unknown.
QualType declaredArray(const Expr *Base) {
  QualType Type = Base->getType();
  if (const auto *Name = dyn_cast<DeclRefExpr>(Base))
    if (const auto *Parameter = dyn_cast<ParmVarDecl>(Name->getDecl()))
      Type = Parameter->getOriginalType().getNonReferenceType();
  return Type->isArrayType() && !Type->isIncompleteType() ? Type : QualType();
}

/// Whether `g[4][8]` repeats the declaration of `g`, which no element can.
bool repeatsDeclaration(ASTContext &Context, const Parts &Item) {
  QualType Type = declaredArray(Item.Base);
  for (const Subscript &Index : Item.Subscripts) {
    const ConstantArrayType *Array =
        Type.isNull() ? nullptr : Context.getAsConstantArrayType(Type);
    if (!Array || !Index.IsIndex)
      return false;
    std::optional<llvm::APSInt> Value =
        Index.Lower->getIntegerConstantExpr(Context);
    if (!Value || *Value != Array->getSExtSize())
      return false;
    Type = Array->getElementType();
  }
  return !Item.Subscripts.empty();
}

class Describer {
public:
  Describer(const Builder &Build, Expr *Item)
      : Build(Build), Context(Build.Context), Where(Item->getBeginLoc()),
        Item(split(Item)), Name(spelling(Context, this->Item.Base)) {}

  std::optional<Reference> describe(abi::ClauseKind Kind, const Expr *Written);

private:
  void readOldSpellings();
  void readLengths(abi::ClauseKind Kind, const Expr *Written);
  void flattenExtraSections();
  bool addBase();
  bool addDimension(const Subscript &Bounds);

  const Builder &Build;
  ASTContext &Context;
  SourceLocation Where;
  Parts Item;
  std::string Name;

  Reference Result;
  std::string Dimensions;
  QualType Type;     ///< What the next subscript applies to.
  QualType Declared; ///< The same, if it has a known extent.
};

void Describer::readOldSpellings() {
  if (repeatsDeclaration(Context, Item)) {
    Build.warn(Where, "these subscripts are the extents of '" + Name +
                          "'; read as the whole array");
    Item.Subscripts.clear();
  }
  QualType Base = Item.Base->getType();
  if (Item.Subscripts.size() == 1 && !Base->isArrayType() &&
      !Base->isPointerType()) {
    Build.warn(Where, "'" + Name + "' is not an array or a pointer; '" + Name +
                          "[:1]' is read as '" + Name + "'");
    Item.Subscripts.clear();
  }
}

void Describer::readLengths(abi::ClauseKind Kind, const Expr *Written) {
  SmallVector<Expr *> Indices;
  for (const Subscript &Each : Item.Subscripts)
    Indices.push_back(Each.IsIndex ? Each.Lower : nullptr);
  if (Indices.empty() || llvm::is_contained(Indices, nullptr) ||
      !hasLengthsForSubscripts(Build, Kind, Written, Indices))
    return;
  std::string Read = Name;
  for (Subscript &Each : Item.Subscripts) {
    Read += "[0:" + spelling(Context, Each.Lower) + "]";
    Each = {nullptr, Each.Lower};
  }
  Build.warn(Where, "this element is never used here, so it is read as '" +
                        Read + "'; write one element as a section of length 1");
}

/// `flat[:rows][:columns]`, where `flat` points to plain numbers.
void Describer::flattenExtraSections() {
  size_t Rank = 0;
  for (QualType Next = Item.Base->getType();
       Next->isArrayType() || Next->isPointerType(); ++Rank)
    Next = Next->isPointerType()
               ? Next->getPointeeType()
               : Context.getAsArrayType(Next)->getElementType();
  SmallVector<Subscript> &Given = Item.Subscripts;
  if (!Rank || Given.size() <= Rank ||
      llvm::any_of(llvm::drop_begin(Given, Rank - 1),
                   [](const Subscript &Each) { return !Each.Length; }))
    return;
  auto Number = [&](Expr *Bound) {
    return Bound ? Build.toInteger(Bound) : Build.integer(0);
  };
  while (Given.size() > Rank) {
    Subscript Inner = Given.pop_back_val(), &Outer = Given.back();
    Outer.Lower = Build.arithmetic(
        BO_Add,
        Build.arithmetic(BO_Mul, Number(Outer.Lower), Number(Inner.Length)),
        Number(Inner.Lower));
    Outer.Length =
        Build.arithmetic(BO_Mul, Number(Outer.Length), Number(Inner.Length));
  }
  Build.warn(Where,
             "'" + Name +
                 "' has fewer dimensions than sections; the "
                 "last are read as one, with the product of their lengths");
}

bool Describer::addBase() {
  Expr *Base = Item.Base;
  Type = Base->getType();
  Declared = declaredArray(Base);
  if (Base->refersToBitField()) {
    Build.error(Where, "a bit-field cannot be named in a clause");
    return false;
  }
  if (Base->isGLValue()) {
    Result.Operands.push_back(Build.addressOf(Base));
    return true;
  }
  if (!Type->isPointerType()) {
    Build.error(Where, "'" + Name + "' has no address");
    return false;
  }
  // No variable holds this pointer, so its target is taken as an array.
  Result.Operands.push_back(ImplicitCastExpr::Create(
      Context, Context.VoidPtrTy, CK_BitCast, Base, nullptr, VK_PRValue, {}));
  Type = Type->getPointeeType();
  if (isa<CXXThisExpr>(Base))
    Item.Subscripts.clear();
  else
    Type = Context.getIncompleteArrayType(Type, ArraySizeModifier::Normal, 0);
  return true;
}

bool Describer::addDimension(const Subscript &Bounds) {
  const ArrayType *Array = Context.getAsArrayType(Type);
  if (!Array && !Type->isPointerType()) {
    Build.error(Where, "'" + Name + "' has too many subscripts");
    return false;
  }
  QualType Element = Array ? Array->getElementType() : Type->getPointeeType();
  Expr *Lower = Bounds.Lower ? Build.toInteger(Bounds.Lower) : Build.integer(0);
  Expr *Length = Build.integer(Bounds.IsIndex ? 1 : 0);
  if (Bounds.Length) {
    Length = Build.toInteger(Bounds.Length);
  } else if (!Bounds.IsIndex && !Declared.isNull()) {
    // A row may be empty, and nothing can be divided by its size.
    Expr *Size = Build.sizeOf(Element);
    Expr *Divisor = Build.arithmetic(
        BO_Add, Size, Build.arithmetic(BO_EQ, Size, Build.integer(0)));
    Length = Build.arithmetic(
        BO_Sub, Build.arithmetic(BO_Div, Build.sizeOf(Declared), Divisor),
        Lower);
  }
  Result.Operands.append({Lower, Length, Build.sizeOf(Element)});
  Dimensions += Array ? abi::ArrayDimension : abi::PointerDimension;
  Type = Element;
  Declared = Type->isArrayType() ? Type : QualType();
  return true;
}

std::optional<Reference> Describer::describe(abi::ClauseKind Kind,
                                             const Expr *Written) {
  readOldSpellings();
  readLengths(Kind, Written);
  flattenExtraSections();
  if (!addBase())
    return std::nullopt;
  abi::Category Category = categorize(Type);
  Result.Keys = KeyValues{{key::Name, Name}, {key::Category, Category}};
  if (Item.Subscripts.empty() &&
      (Category == abi::Category::Pointer || Type->isArrayType())) {
    Result.Keys.set(Declared.isNull() ? key::Unsized : key::Whole, true);
    Item.Subscripts.emplace_back();
  }
  for (const Subscript &Bounds : Item.Subscripts)
    if (!addDimension(Bounds))
      return std::nullopt;
  while (Type->isArrayType())
    addDimension({});

  Result.Keys.set(key::Type, describeType(Context, Type));
  Result.Keys.set(key::Size, describedSize(Context, Type));
  if (!Dimensions.empty())
    Result.Keys.set(key::Dimensions, Dimensions);
  if (Type.isConstQualified())
    Result.Keys.set(key::Const, true);
  Result.Element = Type;
  Result.Variable = referencedVariable(Item.Base);
  return std::move(Result);
}

} // namespace

std::optional<Reference> describeReference(const Builder &Build,
                                           abi::ClauseKind Kind, Expr *Item) {
  return Describer(Build, Item).describe(Kind, Item);
}

const ValueDecl *referencedVariable(Expr *Item) {
  const auto *Name = dyn_cast<DeclRefExpr>(split(Item).Base);
  return Name ? cast<ValueDecl>(Name->getDecl()->getCanonicalDecl()) : nullptr;
}

} // namespace acctwin::frontend
