// Splits a directive's tokens at its brackets and commas.
#include "lib/source/Clauses.h"

#include <algorithm>

namespace acctwin::source {

static std::string modernName(const std::string &Name) {
  if (Name.starts_with("present_or_"))
    return Name.substr(Name.rfind('_') + 1);
  if (isOneOf(Name, "pcopy pcopyin pcopyout pcreate"))
    return Name.substr(1);
  return Name == "host" ? "self" : Name;
}

std::vector<Clause> clausesOf(const Statement &Directive) {
  std::vector<Clause> All;
  Tokens Head = Directive.Head;
  for (size_t At = 0; Directive.Is == Statement::Directive && At < Head.size();
       ++At) {
    if (!Head[At].isName())
      continue;
    Clause &Made = All.emplace_back(modernName(Head[At].Text));
    size_t First = At;
    if (At + 2 < Head.size() && Head[At + 1] == "(") {
      At = std::min(closing(Head, At + 1), Head.size() - 1);
      std::vector<Tokens> Sides =
          split(Head.subspan(First + 2, At - First - 2), ":");
      if (Sides.size() > 1)
        Made.Modifier = Sides.front();
      Made.Arguments = split(Sides.back(), ",");
    }
    Made.Whole = Head.subspan(First, At - First + 1);
  }
  return All;
}

bool has(const Statement &Each, std::string_view Words) {
  return std::ranges::any_of(clausesOf(Each), [&](const Clause &Found) {
    return isOneOf(Found.Name, Words);
  });
}

bool starts(const Statement &Each, std::string_view Words) {
  return Each.Is == Statement::Directive && !Each.Head.empty() &&
         isOneOf(Each.Head[0].Text, Words);
}

const Statement *regionOf(const Statement &Each) {
  const Statement *Outer = &Each;
  while (Outer && !starts(*Outer, "parallel serial kernels"))
    Outer = Outer->Parent;
  return Outer;
}

std::vector<Item> itemsOf(const Statement &Directive, std::string_view Names,
                          const Path &Variable, Form Layout) {
  std::vector<Item> All;
  for (const Clause &Each : clausesOf(Directive))
    for (Tokens Argument : Each.Arguments) {
      if (!isOneOf(Each.Name, Names) || Argument.empty() ||
          !Argument[0].isName())
        continue;
      Item Found{referenceAt(Argument, Layout), Each};
      Found.In = &Directive;
      if (Found.Names == Variable && Found.Whole.size() == Argument.size())
        All.push_back(std::move(Found));
    }
  return All;
}

} // namespace acctwin::source
