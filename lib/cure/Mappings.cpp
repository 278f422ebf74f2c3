// Cures data clauses that move too little, or name too little.
#include "lib/cure/Case.h"
#include "lib/cure/Sections.h"

#include <algorithm>
#include <fmt/core.h>

namespace acctwin::cure {
namespace {

Item listed(Case &Bug, Spot Directive, std::string_view Clauses) {
  Form Layout = Directive.File.Layout;
  std::vector<Item> Items = itemsOf(
      Directive.At, Clauses, pathOf(Bug.Cure.MappedName, Layout), Layout);
  if (Items.size() != 1)
    refuse(fmt::format("no one clause of the directive names '{}' in a way "
                       "that a change would cure",
                       Bug.Cure.MappedName));
  return Items[0];
}

std::string change(Editor &File, const Item &Old, const std::string &Clause,
                   const std::string &Argument) {
  File.change(Old, Clause, Argument);
  return fmt::format("change '{}({})' to '{}({})'", Old.Of.Name,
                     File.spell(Old.Whole), Clause, Argument);
}

/// Programs wrap `malloc` and `calloc` under names of their own.
bool isAllocator(const std::string &Name) {
  std::string Lower = lowerCase(Name);
  auto Has = [&](const char *Part) { return Lower.find(Part) != Lower.npos; };
  return Has("alloc") && !Has("realloc") && !Has("align");
}

/// The count in `malloc(n * sizeof ...)`, `calloc(n, sizeof ...)` or `new
/// T[n]`.
Tokens lengthAllocated(Tokens Value) {
  for (size_t At = 0; At + 1 < Value.size(); ++At) {
    if (Value[At] == "new" && Value.size() > At + 3 && Value[At + 2] == "[")
      return Value.subspan(At + 3, closing(Value, At + 2) - At - 3);
    if (!isAllocator(Value[At].Text) || Value[At + 1] != "(")
      continue;
    Tokens Size = Value.subspan(At + 2, closing(Value, At + 1) - At - 2);
    if (std::vector<Tokens> Parts = split(Size, ","); Parts.size() > 1) {
      Tokens Unit = Parts[1];
      bool IsOneElement =
          Unit.size() > 2 && Unit[0] == "sizeof" &&
          (Unit[1] == "(" ? closing(Unit, 1) + 1 : 3) == Unit.size();
      return Parts.size() == 2 && IsOneElement && !contains(Parts[0], "sizeof")
                 ? Parts[0]
                 : Tokens();
    }
    size_t Unit = std::find(Size.begin(), Size.end(), "sizeof") - Size.begin();
    if (Unit + 2 >= Size.size() || split(Size, "+").size() > 1)
      return {};
    size_t End = Size[Unit + 1] == "(" ? closing(Size, Unit + 1) + 1 : Unit + 3;
    if (Unit > 1 && Size[Unit - 1] == "*" && End == Size.size())
      return Size.first(Unit - 1);
    if (Unit == 0 && End + 1 < Size.size() && Size[End] == "*")
      return Size.subspan(End + 1);
  }
  return {};
}

/// The length of the array that \p Short is a section of, if the file has it.
Tokens lengthOf(const SourceFile &File, const Item &Short) {
  std::optional<Declaration> Declared =
      findDeclaration(Short.Names[0], *Short.In, File.Layout);
  if (!Declared || Declared->IsParameter)
    return {};
  bool IsWhole = Short.Names.size() == 1;
  Tokens Length = !IsWhole ? Tokens()
                  : Declared->Extents.empty()
                      ? lengthAllocated(Declared->Initialiser)
                      : Declared->Extents[0];
  const Statement *From = Declared->In;
  for (const Mention &Use :
       mentionsOf(Short.Names, *Declared->In->Parent, File.Layout)) {
    if (Use.Does != Mention::Assigned || !Use.Subscripts.empty())
      continue;
    if (!Length.empty() || Use.Names != Short.Names)
      return {};
    Length = lengthAllocated({Use.Whole.end(), Use.In->Head.end()});
    From = Use.In;
    if (Length.empty())
      return {};
  }
  if (Length.size() > 2 && Length[0] == "(" &&
      closing(Length, 0) + 1 == Length.size())
    Length = Length.subspan(1, Length.size() - 2);
  return meansTheSame(File, Length, *From, *Short.In) ? Length : Tokens();
}

/// The length that the loops of the mapping's function run to, if every
/// subscript there is a counter plus a number.
std::string lengthUsed(const SourceFile &File, const Item &Short) {
  Tokens Bound;
  long Most = 0;
  bool IsOnDevice = false;
  // Other functions may use more.
  std::optional<Declaration> Declared =
      findDeclaration(Short.Names[0], *Short.In, File.Layout);
  if (!Declared || !Declared->In->nearest(Statement::Function))
    return {};
  for (const Mention &Use : mentionsOf(
           Short.Names, *Short.In->nearest(Statement::Function), File.Layout)) {
    if (Use.Does == Mention::Passed && Use.Callee != "free")
      return {};
    if (!regionOf(*Use.In) || Use.Names != Short.Names)
      continue;
    IsOnDevice = true;
    Tokens Index = Use.Subscripts.empty() ? Tokens() : Use.Subscripts[0];
    bool IsShifted = Index.size() == 3 && isOneOf(Index[1].Text, "+ -") &&
                     Index[2].isNumber();
    std::optional<CountedLoop> Counted;
    const Statement *Loop = Use.In;
    for (; Loop && !Index.empty(); Loop = Loop->Parent) {
      Counted = countedLoop(*Loop, File.Layout);
      if (Counted && Index[0] == Counted->Counter)
        break;
    }
    if (!Loop || (Index.size() != 1 && !IsShifted) ||
        (!Bound.empty() && !equal(Bound, Counted->Bound)) ||
        !meansTheSame(File, Counted->Bound, *Loop, *Short.In))
      return {};
    long Extra = Counted->ReachesBound;
    if (IsShifted)
      Extra += std::strtol((Index[1].Text + Index[2].Text).c_str(), nullptr, 0);
    // A test may keep the last iterations from the access.
    if (const Statement *Test = Use.In->nearest(Statement::Branch);
        Extra > 0 &&
        ((Test && Loop->encloses(*Test)) || contains(Use.In->Head, "?")))
      return {};
    Most = std::max(Most, Extra);
    Bound = Counted->Bound;
  }
  if (!IsOnDevice)
    return {};
  return File.spell(Bound) + (Most ? fmt::format(" + {}", Most) : "");
}

std::string withoutBlanks(std::string Text) {
  std::erase(Text, ' ');
  return Text;
}

/// The section that a later directive, \p Asking, needs.
std::string lengthAsked(const SourceFile &File, const Item &Short,
                        const Statement &Asking) {
  for (const Item &Asked :
       itemsOf(Asking, "copy copyin copyout create present delete self device",
               Short.Names, File.Layout)) {
    std::vector<Tokens> Ends = Asked.Subscripts.empty()
                                   ? std::vector<Tokens>()
                                   : split(Asked.Subscripts[0], ":");
    if (Ends.size() == 2 && (Ends[0].empty() || Ends[0][0] == "0") &&
        meansTheSame(File, Asked.Whole, Asking, *Short.In))
      return File.spell(Ends[1]);
  }
  return {};
}

std::string widerSection(Case &Bug, Editor &File, const Item &Short) {
  std::string Name = File.spell(Short.Name);
  if (Short.Subscripts.empty())
    return {};
  if (File.isFortran()) {
    std::optional<Declaration> Declared =
        findDeclaration(Short.Names[0], *Short.In, File.Layout);
    bool IsAssumed = Declared && !Declared->Extents.empty() &&
                     !Declared->Extents.back().empty() &&
                     Declared->Extents.back().back() == "*";
    return IsAssumed ? "" : Name;
  }
  std::string Length = File.spell(lengthOf(File, Short));
  if (Length.empty())
    for (const Statement *Other : Short.In->nearest(Statement::Function)->all())
      if (Length.empty() && Other != Short.In && starts(*Other, "exit"))
        Length = lengthAsked(File, Short, *Other);
  if (std::optional<Spot> Asking = Bug.findDirective(Bug.Found.Where);
      Length.empty() && Asking && &Asking->File == &File &&
      &Asking->At != Short.In)
    Length = lengthAsked(File, Short, Asking->At);
  if (Length.empty())
    Length = lengthUsed(File, Short);
  if (Length.empty())
    return {};
  Tokens First = Short.Subscripts[0];
  return fmt::format("{}[0:{}]{}", Name, Length,
                     File.spell({First.end() + 1, Short.Whole.end()}));
}

} // namespace

std::string copyIn(Case &Bug) {
  Spot Mapping = Bug.directiveAt(Bug.Cure.Directive);
  Editor &File = Mapping.File;
  Item Old = listed(Bug, Mapping, "create copyout");
  if (!isSetOnHost(File, Old) || starts(Mapping.At, "declare"))
    refuse(fmt::format(
        "the host has no values of '{}' to give at the place that maps it",
        Bug.Cure.MappedName));
  std::optional<Declaration> Declared =
      findDeclaration(Old.Names[0], Mapping.At, File.Layout);
  bool IsConstant =
      Declared && Old.Names.size() == 1 &&
      (contains(Declared->Type, "const") || contains(Declared->Type, "in"));
  // With `copyin` alone, a value that is carried from call to call is dropped.
  bool ComesBack =
      Old.Of.Name == "copyout" ||
      (!starts(Mapping.At, "enter") && !IsConstant &&
       (mayDeviceWrite(File, Old.Names) || &Bug.fileOf(Bug.Cure.Use) != &File ||
        mayDeviceWrite(File, pathOf(Bug.Found.Variable, File.Layout))));
  return change(File, Old, ComesBack ? "copy" : "copyin",
                File.spell(Old.Whole));
}

std::string copyBack(Case &Bug) {
  Spot End = Bug.directiveAt(Bug.Cure.Other);
  Editor &File = End.File;
  Item Old = listed(
      Bug, End, starts(End.At, "exit") ? "delete copyout" : "copyin create");
  std::string Argument = File.spell(Old.Whole);
  if (std::ranges::any_of(mentionsOf(Old.Names, End.At, File.Layout),
                          [](const Mention &Use) {
                            return (Use.Does == Mention::Assigned ||
                                    Use.Does == Mention::Updated) &&
                                   !regionOf(*Use.In);
                          }) &&
      std::ranges::none_of(End.At.all(), [&](const Statement *Each) {
        return !itemsOf(*Each, "device", Old.Names, File.Layout).empty();
      }))
    refuse("a copy back would overwrite what the host changes and never sends");
  if (!starts(End.At, "exit"))
    return change(File, Old, "copy", Argument);
  // A `delete` may name a pointer with no length, and a `copyout` too little.
  if (std::optional<Spot> Start = Bug.findDirective(Bug.Cure.Directive);
      Start && &Start->File == &File)
    for (const Item &Mapped :
         itemsOf(Start->At, MappingClauses, Old.Names, File.Layout))
      if (meansTheSame(File, Mapped.Whole, Start->At, End.At))
        Argument = File.spell(Mapped.Whole);
  if (Old.Of.Name == "copyout" &&
      withoutBlanks(Argument) == withoutBlanks(File.spell(Old.Whole)))
    refuse("the directive already copies it back");
  return change(File, Old, "copyout", Argument);
}

std::string widen(Case &Bug) {
  Spot Mapping = Bug.directiveAt(Bug.Cure.Directive);
  Editor &File = Mapping.File;
  Item Short = listed(Bug, Mapping, MappingClauses);
  std::string Wider = Mapping.At.nearest(Statement::Function)
                          ? widerSection(Bug, File, Short)
                          : "";
  if (Wider.empty())
    refuse(fmt::format("the source does not show how long '{}' is",
                       Bug.Cure.MappedName));
  if (withoutBlanks(Wider) == withoutBlanks(File.spell(Short.Whole)))
    refuse(
        fmt::format("all of '{}' is mapped, so the subscript is out of bounds",
                    Bug.Cure.MappedName));
  // A wider `copyout` would bring back elements that nothing wrote.
  return change(File, Short,
                Short.Of.Name == "copyout" ? "copy" : Short.Of.Name, Wider);
}

std::string attach(Case &Bug) {
  Spot Region = Bug.directiveAt(Bug.Found.Where);
  Editor &File = Region.File;
  Path Pointer = pathOf(Bug.Found.Variable, File.Layout);
  std::vector<Mention> Uses = mentionsOf(Pointer, Region.At, File.Layout);
  auto Use = std::ranges::find(Uses, Pointer, &Mention::Names);
  if (Use == Uses.end() || contains(Use->Name, "[") ||
      contains(Use->Name, "(") ||
      !meansTheSame(File, Use->Name, *Use->In, Region.At) ||
      !itemsOf(Region.At, "attach", Pointer, File.Layout).empty())
    refuse("the pointer has no one name at the directive");
  std::string Clause = "attach(" + File.spell(Use->Name) + ")";
  File.addClause(Region.At, Clause);
  return fmt::format("add '{}'", Clause);
}

} // namespace acctwin::cure
