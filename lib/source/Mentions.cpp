// Reads references and declarations from tokens, with no knowledge of types.
#include "lib/source/Mentions.h"

#include <algorithm>

namespace acctwin::source {
namespace {

bool isSelector(const Token &Each, Form Layout) {
  return Layout == Form::C ? Each == "." || Each == "->" : Each == "%";
}

size_t find(Tokens Some, std::string_view AnyOf) {
  return std::ranges::find_if(
             Some,
             [&](const Token &Each) { return isOneOf(Each.Text, AnyOf); }) -
         Some.begin();
}

Tokens inside(Tokens Some, size_t Open) {
  return Some.subspan(Open + 1, closing(Some, Open) - Open - 1);
}

/// The tokens of the type that \p Some starts with; 0 if it declares nothing.
size_t typeLengthInC(Tokens Some) {
  if (Some.empty() ||
      isOneOf(Some[0].Text, "return delete goto throw using typedef"))
    return 0;
  size_t At = 0, Names = 0, LastName = 0;
  for (int Angles = 0; At < Some.size(); ++At) {
    if (Angles || Some[At] == "<") {
      Angles += (Some[At] == "<") - (Some[At] == ">") - 2 * (Some[At] == ">>");
    } else if (Some[At].isName()) {
      Names += At == 0 || Some[At - 1] != "::";
      LastName = At;
    } else if (Some[At] != "::") {
      break;
    }
  }
  bool GoesOn =
      At + 1 < Some.size() && (isOneOf(Some[At].Text, "* & &&") ||
                               (Some[At] == "(" && Some[At + 1] == "*" &&
                                closing(Some, At) + 1 < Some.size() &&
                                Some[closing(Some, At) + 1] == "["));
  return GoesOn && Names ? At : Names > 1 ? LastName : 0;
}

void addDeclarator(Declaration Made, Tokens Part,
                   std::vector<Declaration> &Into) {
  size_t At = 0;
  for (; At < Part.size() &&
         (!Part[At].isName() ||
          isOneOf(Part[At].Text, "const restrict __restrict __restrict__"));
       ++At)
    Made.IsPointer |= isOneOf(Part[At].Text, "* & &&");
  if (At == Part.size())
    return;
  Made.Name = &Part[At++];
  for (; At < Part.size() && Part[At] == "["; At = closing(Part, At) + 1)
    Made.Extents.push_back(inside(Part, At));
  if (At < Part.size())
    Made.Initialiser = Part.subspan(At + (Part[At] == "="));
  Made.IsPointer |= Made.IsParameter && !Made.Extents.empty();
  Into.push_back(std::move(Made));
}

std::vector<Declaration> declarationsInC(const Statement &Of) {
  std::vector<Declaration> Found;
  Tokens Head = Of.Head;
  size_t Open = find(Head, "(");
  if (Of.Is == Statement::Function && Open < Head.size()) {
    for (Tokens Part : split(inside(Head, Open), ","))
      if (size_t Length = typeLengthInC(Part))
        addDeclarator(
            {.In = &Of, .Type = Part.first(Length), .IsParameter = true},
            Part.subspan(Length), Found);
    return Found;
  }
  if (Of.Is == Statement::Loop && Open == 1)
    Head = split(inside(Head, Open), ";").front();
  else if (Of.Is != Statement::Simple)
    return Found;
  if (size_t Length = typeLengthInC(Head))
    for (Tokens Part : split(Head.subspan(Length), ","))
      addDeclarator({.In = &Of, .Type = Head.first(Length)}, Part, Found);
  return Found;
}

std::vector<Declaration> declarationsInFortran(const Statement &Of) {
  std::vector<Declaration> Found;
  Tokens Head = Of.Head;
  if (Of.Is != Statement::Simple || Head.size() < 2 ||
      !isOneOf(Head[0].Text, "real integer double doubleprecision complex "
                             "logical character type class dimension common"))
    return Found;
  std::vector<Tokens> Sides = split(Head, "::");
  size_t Length = Sides.size() > 1      ? Sides[0].size() + 1
                  : Head[1] == "("      ? closing(Head, 1) + 1
                  : Head[1] == "*"      ? 3
                  : Head[1] == "/"      ? 4
                  : Head[0] == "double" ? 2
                                        : 1;
  if (Length >= Head.size() || !Head[Length].isName())
    return Found;
  Declaration Common{.In = &Of, .Type = Head.first(Length)};
  Common.IsPointer = contains(Common.Type, "pointer");
  if (size_t At = find(Common.Type, "dimension") + 1;
      At < Length && Head[At] == "(")
    Common.Extents = split(inside(Head, At), ",");
  for (Tokens Part : split(Head.subspan(Length), ",")) {
    if (Part.empty())
      continue;
    Declaration &Made = Found.emplace_back(Common);
    Made.Name = &Part[0];
    if (Part.size() > 1 && Part[1] == "(")
      Made.Extents = split(inside(Part, 1), ",");
    if (std::vector<Tokens> Halves = split(Part, "="); Halves.size() > 1)
      Made.Initialiser = Halves[1];
    Made.IsParameter = contains(Of.Parent->Head, Part[0].Text);
  }
  return Found;
}

Mention::Role roleInC(Tokens Head, size_t Begin, const Mention &Found) {
  size_t End = Begin + Found.Whole.size();
  std::string_view Before = Begin ? Head[Begin - 1].Text.c_str() : "";
  std::string_view After = End < Head.size() ? Head[End].Text.c_str() : "";
  if (After == "=")
    return Mention::Assigned;
  if (isOneOf(After, "++ -- += -= *= /= %= &= |= ^= <<= >>=") ||
      isOneOf(Before, "++ --"))
    return Mention::Updated;
  bool IsAddress = Before == "&" && (Begin < 2 || isOneOf(Head[Begin - 2].Text,
                                                          "( , = ) return"));
  bool IsArgument = !Found.Callee.empty() && Found.Callee != "sizeof" &&
                    Before != "sizeof" && Found.Subscripts.empty();
  return IsAddress || IsArgument || After == "." || After == "->"
             ? Mention::Passed
             : Mention::Read;
}

} // namespace

Path pathOf(std::string_view Name, Form Layout) {
  std::vector<Token> Some =
      tokenize(Name, Layout == Form::C ? Form::C : Form::Free);
  auto First = std::ranges::find_if(Some, &Token::isName);
  while (Some.end() - First > 2 && First[1] == "::")
    First += 2;
  return First == Some.end() ? Path()
                             : referenceAt({First, Some.end()}, Layout).Names;
}

bool overlap(const Path &One, const Path &Other) {
  auto [Left, Right] = std::ranges::mismatch(One, Other);
  return Left != One.begin() && (Left == One.end() || Right == Other.end());
}

Mention referenceAt(Tokens Some, Form Layout) {
  Mention Found{};
  size_t At = 0;
  for (;; ++At) {
    if (Some[At] != "this" || Layout != Form::C)
      Found.Names.push_back(Some[At].Text);
    Found.Name = Some.first(++At);
    Found.Subscripts.clear();
    for (; At < Some.size() && Some[At] == (Layout == Form::C ? "[" : "(");
         At = std::min(closing(Some, At) + 1, Some.size()))
      for (Tokens Part : Layout == Form::C ? std::vector{inside(Some, At)}
                                           : split(inside(Some, At), ","))
        Found.Subscripts.push_back(Part);
    bool IsMethod =
        Layout == Form::C && At + 2 < Some.size() && Some[At + 2] == "(";
    if (At + 1 >= Some.size() || !isSelector(Some[At], Layout) ||
        !Some[At + 1].isName() || IsMethod)
      break;
  }
  if (Found.Names.empty())
    Found.Names.emplace_back("this");
  Found.Whole = Some.first(At);
  return Found;
}

Tokens actionOf(const Statement &Of, Form Layout) {
  Tokens Head = Of.Head;
  if (Layout == Form::C || Of.Is != Statement::Simple || Head.size() < 2 ||
      !isOneOf(Head[0].Text, "if where forall") || Head[1] != "(")
    return Head;
  return Head.subspan(std::min(closing(Head, 1) + 1, Head.size()));
}

std::vector<Mention> mentionsIn(const Statement &Of, Form Layout) {
  std::vector<Mention> All;
  if (Of.Is == Statement::Directive || Of.Is == Statement::Function)
    return All;
  std::vector<Declaration> Declared = declarationsIn(Of, Layout);
  Tokens Head = Of.Head, Action = actionOf(Of, Layout);
  std::vector<std::string_view> Calls{""};
  for (size_t At = 0; At < Head.size(); ++At) {
    if (isOneOf(Head[At].Text, "( ["))
      Calls.push_back(
          Head[At] == "[" ? ""
          : At && Head[At - 1].isName() &&
                  !isOneOf(Head[At - 1].Text, "if for while switch return")
              ? std::string_view(Head[At - 1].Text)
              : Calls.back());
    else if (isOneOf(Head[At].Text, ") ]") && Calls.size() > 1)
      Calls.pop_back();
    if (!Head[At].isName() || (At && isSelector(Head[At - 1], Layout)) ||
        std::ranges::count(Declared, &Head[At], &Declaration::Name))
      continue;
    Mention &Found = All.emplace_back(referenceAt(Head.subspan(At), Layout));
    Found.In = &Of;
    Found.Callee = Calls.back();
    size_t End = At + Found.Whole.size();
    bool IsInAction = !Action.empty() && &Head[At] >= Action.data();
    if (Layout == Form::C)
      Found.Does = roleInC(Head, At, Found);
    else if (Calls.size() == 1 && End < Head.size() &&
             isOneOf(Head[End].Text, "= =>"))
      Found.Does = Mention::Assigned;
    else if (IsInAction && ((Action[0] == "call" && Calls.size() == 2) ||
                            (Action[0] == "read" && Calls.size() == 1)))
      Found.Does = Mention::Passed;
  }
  return All;
}

std::vector<Mention> mentionsOf(const Path &Variable, const Statement &Within,
                                Form Layout) {
  std::vector<Mention> All;
  for (const Statement *Each : Within.all())
    if (!Variable.empty() && contains(Each->Head, Variable[0]))
      for (Mention &Found : mentionsIn(*Each, Layout))
        if (overlap(Found.Names, Variable))
          All.push_back(std::move(Found));
  return All;
}

bool Declaration::isLocal() const {
  return In->nearest(Statement::Function) && !IsParameter &&
         find(Type, "static extern save common target") == Type.size();
}

std::vector<Declaration> declarationsIn(const Statement &Of, Form Layout) {
  return Layout == Form::C ? declarationsInC(Of) : declarationsInFortran(Of);
}

std::optional<Declaration> findDeclaration(std::string_view Name,
                                           const Statement &From, Form Layout) {
  std::optional<Declaration> Found;
  auto Search = [&](const Statement &Each) {
    if (contains(Each.Head, Name))
      for (Declaration &Made : declarationsIn(Each, Layout))
        // Fortran may give the type, the shape and the block apart.
        if (*Made.Name == Name &&
            (!Found || Layout == Form::C || Made.Type[0] == "common" ||
             (!Made.Extents.empty() && Found->Type[0] != "common")))
          Found = std::move(Made);
  };
  for (const Statement *Inner = &From; !Found && Inner->Parent;
       Inner = Inner->Parent) {
    const Statement &Outer = *Inner->Parent;
    Search(Outer);
    for (const Statement *Each : Outer.Children)
      if (Each->Is == Statement::Simple &&
          (Outer.Is == Statement::Scope || Each->Begin <= Inner->Begin))
        Search(*Each);
  }
  return Found;
}

std::optional<CountedLoop> countedLoop(const Statement &Loop, Form Layout) {
  Tokens Head = Loop.Head;
  if (Loop.Is != Statement::Loop || Head.size() < 4)
    return std::nullopt;
  if (Layout != Form::C && Head[1] == "concurrent" && Head[2] == "(") {
    std::vector<Tokens> Sides = split(inside(Head, 2), "=");
    std::vector<Tokens> Bounds = split(Sides.back(), ":");
    if (Sides.size() != 2 || Sides[0].empty() || Bounds.size() != 2 ||
        split(Bounds[1], ",").size() > 1)
      return std::nullopt;
    return CountedLoop{Sides[0].back().Text, Bounds[0], Bounds[1], true};
  }
  if (Layout != Form::C) {
    std::vector<Tokens> Sides = split(Head, "=");
    std::vector<Tokens> Bounds = split(Sides.back(), ",");
    if (Sides.size() != 2 || Sides[0].empty() || Bounds.size() != 2)
      return std::nullopt;
    return CountedLoop{Sides[0].back().Text, Bounds[0], Bounds[1], true};
  }
  std::vector<Tokens> Parts = split(inside(Head, 1), ";");
  std::vector<Tokens> Start = split(Parts[0], "=");
  if (Parts.size() != 3 || Start.size() != 2 || Start[0].empty() ||
      split(Parts[0], ",").size() > 1 || Parts[1].size() < 3)
    return std::nullopt;
  const std::string &Counter = Start[0].back().Text;
  Tokens Bound = Parts[1].subspan(2);
  if (Parts[1][0] != Counter || !isOneOf(Parts[1][1].Text, "< <=") ||
      find(Bound, "&& || , ? < <<") < Bound.size() || Parts[2].size() != 2 ||
      !contains(Parts[2], "++") || !contains(Parts[2], Counter))
    return std::nullopt;
  return CountedLoop{Counter, Start[1], Bound, Parts[1][1] == "<="};
}

} // namespace acctwin::source
