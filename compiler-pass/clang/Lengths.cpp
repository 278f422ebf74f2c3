// Tells PGI's `a[n]`, for `a[0:n]`, from the standard's single element.
#include "compiler-pass/clang/Lengths.h"
#include "llvm/ADT/StringSet.h"

namespace acctwin::frontend {
namespace {

/// What a function does with expressions, by their spelling.
struct Habits {
  std::string spell(const Expr *Value) const {
    std::string Text;
    llvm::raw_string_ostream Stream(Text);
    Value->IgnoreParenImpCasts()->printPretty(Stream, nullptr, Policy);
    return Text;
  }

  void read(const Stmt *Code) {
    if (!Code)
      return;
    if (const auto *Element = dyn_cast<ArraySubscriptExpr>(Code)) {
      Elements.insert(spell(Element));
    } else if (const auto *Loop = dyn_cast<ForStmt>(Code)) {
      if (const auto *Test =
              dyn_cast_or_null<BinaryOperator>(Loop->getCond())) {
        Counters.insert(spell(Test->getLHS()));
        if (Test->getOpcode() == BO_LT)
          Bounds.insert(spell(Test->getRHS()));
      }
    }
    for (const Stmt *Child : Code->children())
      read(Child);
  }

  bool counts(const Stmt *Part) const {
    if (const auto *Name = dyn_cast_or_null<DeclRefExpr>(Part))
      return Counters.contains(spell(Name));
    return Part && llvm::any_of(Part->children(), [&](const Stmt *Child) {
             return counts(Child);
           });
  }

  PrintingPolicy Policy;
  llvm::StringSet<> Elements = {}, Bounds = {}, Counters = {};
};

} // namespace

bool hasLengthsForSubscripts(const Builder &Build, abi::ClauseKind Kind,
                             const Expr *Item, ArrayRef<Expr *> Subscripts) {
  using enum abi::ClauseKind;
  bool Maps = abi::isMapping(Kind) || Kind == Delete;
  if (!Maps && Kind != ToHost && Kind != ToDevice)
    return false;
  Habits Found{Build.Context.getPrintingPolicy()};
  Found.read(Build.Owner->getBody());
  if (Found.Elements.contains(Found.spell(Item)))
    return false;
  return llvm::all_of(Subscripts, [&](const Expr *Index) {
    return !Found.counts(Index) &&
           (Found.Bounds.contains(Found.spell(Index)) ||
            (Maps && Item->getType()->isArithmeticType() &&
             !Index->isIntegerConstantExpr(Build.Context)));
  });
}

} // namespace acctwin::frontend
