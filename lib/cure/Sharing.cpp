// Cures races and lost writes, where every use of the variable in the loop fits
// one pattern: a reduction, an update that may be atomic, or a temporary.
#include "lib/cure/Case.h"
#include "lib/cure/Sections.h"

#include <algorithm>
#include <fmt/core.h>

namespace acctwin::cure {
namespace {

bool hasOperator(Tokens Some, std::string_view AnyOf) {
  for (size_t At = 0; At < Some.size(); ++At) {
    if (isOneOf(Some[At].Text, "( ["))
      At = closing(Some, At);
    else if (At && isOneOf(Some[At].Text, AnyOf))
      return true;
  }
  return false;
}

/// A statement that combines a value into its target.
struct Update {
  std::string Operator; ///< As in a `reduction` clause; empty for no update.
  bool MayBeAtomic = false;
};

/// For `x = x op e` and `x = e op x`, where e binds no less than op does.
Update infixUpdate(Tokens Target, Tokens Value) {
  constexpr std::array<std::string_view, 9> ByBinding{
      "? , .eqv. .neqv.",         "|| .or.", "&& .and.", "|", "^", "&",
      "== != < > <= >= << >> //", "+ -",     "* / %"};
  size_t Size = Target.size();
  if (Value.size() < Size + 2)
    return {};
  bool IsFirst = equal(Value.first(Size), Target);
  if (!IsFirst && !equal(Value.last(Size), Target))
    return {};
  std::string Sign = Value[IsFirst ? Size : Value.size() - Size - 1].Text;
  Tokens Rest =
      IsFirst ? Value.subspan(Size + 1) : Value.first(Value.size() - Size - 1);
  if (!isOneOf(Sign, "+ - * & | ^ && || .and. .or.") ||
      (Sign == "-" && !IsFirst))
    return {};
  for (std::string_view Level : ByBinding) {
    if (isOneOf(Sign, Level) && Sign == "*" && hasOperator(Rest, "/ %"))
      return {};
    if (isOneOf(Sign, Level))
      return {Sign == "-" ? "+" : Sign,
              !hasOperator(Rest, Level) && Sign != "&&" && Sign != "||"};
    if (hasOperator(Rest, Level))
      break;
  }
  return {};
}

/// For `x = max(x, e)` and `x = e > x ? e : x`.
Update extremeUpdate(Tokens Target, Tokens Value, Form Layout) {
  if (Value.size() > 2 && Value[0] == "std")
    Value = Value.subspan(2);
  if (Value.size() > 3 && Value[1] == "(" &&
      closing(Value, 1) + 1 == Value.size()) {
    const std::string &Name = Value[0].Text;
    std::string Operator =
        isOneOf(Name, "max fmax fmaxf dmax1 amax1 max0")   ? "max"
        : isOneOf(Name, "min fmin fminf dmin1 amin1 min0") ? "min"
        : isOneOf(Name, "iand ior ieor")                   ? Name
                                                           : "";
    for (Tokens Each : split(Value.subspan(2, Value.size() - 3), ","))
      if (equal(Each, Target))
        return {Operator, Layout != Form::C && Operator == Name};
    return {};
  }
  std::vector<Tokens> Parts = split(Value, "?"),
                      Arms = split(Parts.back(), ":");
  if (Parts.size() != 2 || Arms.size() != 2 ||
      equal(Arms[0], Target) == equal(Arms[1], Target))
    return {};
  for (std::string_view Test : {">", ">=", "<", "<="}) {
    std::vector<Tokens> Sides = split(Parts[0], Test);
    for (int Taken = 0; Taken < 2 && Sides.size() == 2; ++Taken)
      if (equal(Sides[0], Arms[Taken]) && equal(Sides[1], Arms[1 - Taken]))
        return {(Test[0] == '>') == (Taken == 0) ? "max" : "min"};
  }
  return {};
}

/// \p Uses are all the mentions of one variable in one statement.
Update updateOf(std::span<const Mention> Uses, Form Layout) {
  const Mention &Target = Uses[0];
  Tokens Action = actionOf(*Target.In, Layout);
  size_t Size = Target.Whole.size();
  if (Target.In->Is != Statement::Simple || Action.size() <= Size ||
      hasOperator(Action, ","))
    return {};
  if (Action.size() == Size + 1)
    return {Target.Does == Mention::Updated ? "+" : "", true};
  if (Action.data() != Target.Whole.data())
    return {};
  std::string Sign = Action[Size].Text;
  if (isOneOf(Sign, "+= -= *= &= |= ^=") && Uses.size() == 1)
    return {Sign == "-=" ? "+" : Sign.substr(0, 1), true};
  Tokens Value = Action.subspan(Size + 1);
  if (Sign != "=" || Uses.size() != 2u + hasOperator(Value, "?"))
    return {};
  Update Found = extremeUpdate(Target.Whole, Value, Layout);
  if (Found.Operator.empty())
    Found = infixUpdate(Target.Whole, Value);
  Found.MayBeAtomic &= Action.size() == Target.In->Head.size();
  return Found;
}

/// What all of \p Uses do, if they are updates that may come in any order.
Update commonUpdate(std::span<const Mention> Uses, Form Layout) {
  Update Common{"", true};
  while (!Uses.empty()) {
    size_t Count = std::ranges::count(Uses, Uses[0].In, &Mention::In);
    Update Next = updateOf(Uses.first(Count), Layout);
    if (Next.Operator.empty() ||
        (!Common.Operator.empty() && Next.Operator != Common.Operator))
      return {};
    Common = {Next.Operator, Common.MayBeAtomic && Next.MayBeAtomic};
    Uses = Uses.subspan(Count);
  }
  return Common;
}

class Sharing {
public:
  Sharing(Spot Directive, const std::string &Name)
      : File(Directive.File), Layout(File.Layout), Loop(Directive.At),
        Variable(pathOf(Name, Layout)),
        Uses(mentionsOf(Variable, Loop, Layout)) {
    if (!Uses.empty())
      Declared = findDeclaration(Variable[0], *Uses[0].In, Layout);
    if (Variable.empty() || isInMacro(File, Variable[0]))
      refuse(fmt::format("a macro may hide uses of '{}'", Name));
  }

  // Each gives nothing, and changes nothing, unless its pattern fits.
  std::string reduce();
  std::string privatize();
  std::string share();

  Editor &File;
  const Form Layout;
  const Statement &Loop;
  const Path Variable;
  const std::vector<Mention> Uses;
  std::optional<Declaration> Declared;

  bool isScalar() const {
    return Variable.size() == 1 &&
           (!Declared || (Declared->Extents.empty() && !Declared->IsPointer)) &&
           std::ranges::all_of(Uses, [](const Mention &Each) {
             return Each.Whole.size() == 1;
           });
  }

private:
  std::string name() const { return File.spell(Uses[0].Whole.first(1)); }
  bool isSetFirst(const Statement &Within) const;
  bool followsCounter(const Mention &Use) const;
};

std::string Sharing::reduce() {
  std::string Operator = commonUpdate(Uses, Layout).Operator;
  if (Operator.empty() || !isScalar())
    return {};
  auto OnlyUpdates = [&](const Statement &Within) {
    return (!Declared || !Within.encloses(*Declared->In)) &&
           commonUpdate(mentionsOf(Variable, Within, Layout), Layout)
                   .Operator == Operator;
  };
  // Every parallel level between the updates and the next other use takes part.
  const Statement *Top = &Loop;
  for (const Statement *Outer = &Loop;
       Outer && regionOf(*Outer) && OnlyUpdates(*Outer) &&
       (Outer == &Loop || itemsOf(*Outer, "private", Variable, Layout).empty());
       Outer = Outer->Parent)
    Top = Outer;
  std::string Clause = fmt::format("reduction({}:{})", Operator, name());
  bool IsAdded = false;
  for (const Statement *Each : Top->all()) {
    if ((!has(*Each, "loop") && !starts(*Each, "parallel serial")) ||
        (Each != Top && has(*Each, "seq")) ||
        mentionsOf(Variable, *Each, Layout).empty() ||
        !itemsOf(*Each, "reduction", Variable, Layout).empty())
      continue;
    for (const Item &Old :
         itemsOf(*Each, "private firstprivate", Variable, Layout))
      File.remove(Old);
    File.addClause(*Each, Clause);
    IsAdded = true;
  }
  return IsAdded ? fmt::format("add '{}'", Clause) : "";
}

/// Whether each pass through \p Within sets what it reads of the variable.
bool Sharing::isSetFirst(const Statement &Within) const {
  std::vector<Mention> All = mentionsOf({Variable[0]}, Within, Layout);
  return std::ranges::all_of(All, [&](const Mention &Use) {
    auto Sets = [&](const Mention &Write) {
      const Statement *Scope = Write.In->Parent;
      // A loop may set an array.
      while (!Write.Subscripts.empty() && Scope != &Within &&
             Scope->Is != Statement::Branch)
        Scope = Scope->Parent;
      bool IsParted =
          Scope->Is == Statement::Branch &&
          std::ranges::any_of(Scope->Children, [&](const Statement *Each) {
            return Layout == Form::C || (Each->Is == Statement::Label &&
                                         Each->Begin > Write.In->Begin &&
                                         Each->Begin < Use.In->Begin);
          });
      return Write.Does == Mention::Assigned &&
             Write.In->Begin < Use.In->Begin &&
             Write.Names.size() <= Use.Names.size() &&
             overlap(Write.Names, Use.Names) && Scope->encloses(*Use.In) &&
             !IsParted &&
             actionOf(*Write.In, Layout).size() == Write.In->Head.size();
    };
    return Use.Does == Mention::Assigned || std::ranges::any_of(All, Sets);
  });
}

/// Whether the element depends on the iteration of the parallel loop.
bool Sharing::followsCounter(const Mention &Use) const {
  std::optional<CountedLoop> Counted =
      countedLoop(*Loop.Children.back(), Layout);
  return !Counted || contains(Use.Whole, Counted->Counter);
}

std::string Sharing::privatize() {
  if (Uses.empty() || !Declared || !Declared->isLocal() ||
      Declared->IsPointer || Loop.encloses(*Declared->In) ||
      !has(Loop, "loop") || !isSetFirst(Loop) ||
      (!Declared->Extents.empty() && !Declared->Initialiser.empty()) ||
      !itemsOf(Loop, "private firstprivate reduction", {Variable[0]}, Layout)
           .empty())
    return {};
  bool IsRead = false;
  for (const Mention &Use :
       mentionsOf({Variable[0]}, *Declared->In->nearest(Statement::Function),
                  Layout)) {
    if (Loop.encloses(*Use.In)) {
      IsRead |= Use.Does != Mention::Assigned;
      if (Use.Whole.size() > 1 && followsCounter(Use))
        return {};
      continue;
    }
    // Another loop may have it as its own temporary.
    const Statement *Other = regionOf(*Use.In);
    if (!isOneOf(Use.Callee, "allocate deallocate") &&
        (!Other || Other->encloses(Loop) || !isSetFirst(*Other)))
      return {};
  }
  if (!IsRead)
    return {};
  for (const Item &Old : itemsOf(Loop, "copy copyin copyout create present",
                                 {Variable[0]}, Layout))
    File.remove(Old);
  std::string Clause = fmt::format("private({})", name());
  File.addClause(Loop, Clause);
  return fmt::format("add '{}'", Clause);
}

/// For an output that is listed among the temporaries.
std::string Sharing::share() {
  std::vector<Item> Listed =
      itemsOf(Loop, "private firstprivate", Variable, Layout);
  std::optional<CountedLoop> Counted =
      Loop.Children.empty() ? std::nullopt
                            : countedLoop(*Loop.Children.back(), Layout);
  auto IsOwnElement = [&](const Mention &Use) {
    return equal(Use.Whole, Uses[0].Whole) &&
           std::ranges::any_of(Use.Subscripts, [&](Tokens Index) {
             return Index.size() == 1 && Index[0] == Counted->Counter;
           });
  };
  if (Listed.empty() || Uses.empty() || !Counted || regionOf(Loop) != &Loop ||
      has(Loop, "collapse tile") || !std::ranges::all_of(Uses, IsOwnElement))
    return {};
  File.change(Listed[0], "copy", File.spell(Listed[0].Whole));
  return fmt::format("move '{}' from '{}' to 'copy'", name(),
                     Listed[0].Of.Name);
}

std::string makeAtomic(Editor &File, const std::vector<Mention> &Uses) {
  Update Common = commonUpdate(Uses, File.Layout);
  if (Common.Operator.empty() || !Common.MayBeAtomic)
    return {};
  std::optional<Declaration> Declared =
      findDeclaration(Uses[0].Names[0], *Uses[0].In, File.Layout);
  if (Declared && (std::ranges::any_of(Declared->Type,
                                       [](const Token &Each) {
                                         return isOneOf(Each.Text,
                                                        "complex _Complex");
                                       }) ||
                   (Uses[0].Whole.size() == 1 && !Declared->Extents.empty())))
    return {};
  if (File.isFortran() && std::ranges::any_of(Uses, [](const Mention &Each) {
        return contains(Each.Whole, ":");
      }))
    return {};
  bool IsAdded = false;
  for (const Mention &Use : Uses)
    if (Use.Does != Mention::Read && Use.Does != Mention::Passed &&
        !starts(*Use.In->Parent, "atomic")) {
      File.insertOver(*Use.In, "atomic update");
      IsAdded = true;
    }
  return IsAdded ? "make the update 'atomic'" : "";
}

/// For a race on one line of a routine, whose argument it is.
std::string makeAtomicInRoutine(Case &Bug, const Sharing &Loop) {
  const Place &Use = Bug.Cure.Use, &Other = Bug.Cure.Other;
  if (Use.File != Other.File || Use.Line != Other.Line ||
      std::ranges::count(Loop.Uses, Mention::Passed, &Mention::Does) !=
          std::ssize(Loop.Uses))
    return {};
  Editor &File = Bug.fileOf(Use);
  std::vector<const Statement *> Line = File.at(Use.Line);
  if (Line.empty() || Loop.Loop.encloses(*Line.back()) ||
      std::ranges::count(Line, Statement::Simple, &Statement::Is) != 1)
    return {};
  for (const Mention &Target : mentionsIn(*Line.back(), File.Layout))
    if (Target.Does == Mention::Assigned || Target.Does == Mention::Updated)
      if (const Statement *Routine = Line.back()->nearest(Statement::Function))
        return makeAtomic(File,
                          mentionsOf(Target.Names, *Routine, File.Layout));
  return {};
}

} // namespace

std::string unshare(Case &Bug) {
  Sharing Loop(Bug.directiveAt(Bug.Cure.Directive), Bug.Found.Variable);
  auto IsInLoop = [&](const Place &Access) {
    return std::ranges::any_of(
        Bug.fileOf(Access).at(Access.Line), [&](const Statement *Each) {
          return std::ranges::count(Loop.Uses, Each, &Mention::In) > 0;
        });
  };
  std::string Done;
  if (!IsInLoop(Bug.Cure.Use) || !IsInLoop(Bug.Cure.Other)) {
    Done = makeAtomicInRoutine(Bug, Loop);
    if (!Done.empty())
      return Done;
  } else {
    if (Done = Loop.reduce(); !Done.empty())
      return Done;
    if (Done = makeAtomic(Loop.File, Loop.Uses); !Done.empty())
      return Done;
  }
  if (Done = Loop.privatize(); !Done.empty())
    return Done;
  refuse(fmt::format(
      "the loop's iterations may really depend on each other through '{}': it "
      "is not just a sum or the like, nor a temporary of this loop alone",
      Bug.Found.Variable));
}

std::string keepResult(Case &Bug) {
  Sharing Region(Bug.directiveAt(Bug.Found.Where), Bug.Found.Variable);
  const Statement &At = Region.Loop;
  if (!starts(At, "serial"))
    if (std::string Done = Region.reduce(); !Done.empty())
      return Done;
  if (std::string Done = Region.share(); !Done.empty())
    return Done;
  if (!starts(At, "serial") || Region.Uses.empty() || !Region.isScalar())
    refuse(fmt::format(
        "several gangs may set '{}', and no clause says whose value to keep; "
        "for the place of a maximum, reduce the value first and then search "
        "for it",
        Bug.Found.Variable));
  for (const Item &Old :
       itemsOf(At, "private firstprivate", Region.Variable, Region.Layout))
    Region.File.remove(Old);
  std::string Clause = "copy(" + Region.File.spell(Region.Uses[0].Whole) + ")";
  Region.File.addClause(At, Clause);
  return fmt::format("add '{}'", Clause);
}

std::string setOwnCopy(Case &Bug) {
  Sharing Region(Bug.directiveAt(Bug.Found.Where), Bug.Found.Variable);
  std::vector<Item> Listed =
      itemsOf(Region.Loop, "private", {Region.Variable[0]}, Region.Layout);
  if (Listed.empty() || !isSetOnHost(Region.File, Listed[0]))
    refuse(fmt::format("nothing says what value '{}' should start with",
                       Bug.Found.Variable));
  if (std::string Done = Region.reduce(); !Done.empty())
    return Done;
  if (Region.Uses.empty() || starts(Region.Loop, "kernels") ||
      std::ranges::count(Region.Uses, Mention::Read, &Mention::Does) !=
          std::ssize(Region.Uses))
    refuse(fmt::format("the region also writes '{}', so its iterations may "
                       "depend on each other",
                       Bug.Found.Variable));
  Region.File.change(Listed[0], "firstprivate",
                     Region.File.spell(Listed[0].Whole));
  return "change 'private' to 'firstprivate'";
}

} // namespace acctwin::cure
