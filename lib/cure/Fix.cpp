// Opens a finding's files, and chooses its cure.
#include "lib/cure/Fix.h"

#include "lib/base/Error.h"
#include "lib/cure/Case.h"
#include "lib/golden/Digest.h"

#include <fmt/core.h>

namespace acctwin {
namespace cure {

Editor &Case::fileOf(const Place &Where) {
  const BuiltFile *Built = Where.Line ? Finder(Where) : nullptr;
  if (!Built)
    refuse("the source of a line that it depends on is not known");
  for (Editor &Each : Files)
    if (Each.Built == *Built)
      return Each;
  std::optional<std::string> Text = contentsOf(Built->Path);
  IsOutdated = !Text || golden::digestOf(*Text) != Built->Digest;
  if (IsOutdated)
    refuse(fmt::format("'{}' {}", Built->Path,
                       Text ? "has changed since the program was built"
                            : "could not be read as the program ran"));
  try {
    return Files.emplace_back(*Built, std::move(*Text));
  } catch (const Error &Failure) {
    refuse(fmt::format("'{}' cannot be followed without its macros: {}",
                       Where.File, Failure.what()));
  }
}

std::optional<Spot> Case::findDirective(const Place &Where) {
  if (!Where.Line)
    return std::nullopt;
  Editor &File = fileOf(Where);
  for (const Statement *Each : File.at(Where.Line))
    if (Each->Is == Statement::Directive)
      return Spot{File, *Each};
  return std::nullopt;
}

Spot Case::directiveAt(const Place &Where) {
  std::optional<Spot> Directive = findDirective(Where);
  if (!Directive)
    refuse(fmt::format("{}:{} has no directive to change; a macro or a routine "
                       "does the work",
                       Where.File, Where.Line));
  return *Directive;
}

std::vector<Edit> Case::edits() const {
  std::vector<Edit> All;
  for (const Editor &File : Files)
    for (Edit &Each : File.finish())
      All.push_back(std::move(Each));
  return All;
}

static std::string applyRemedy(Case &Bug) {
  using enum Remedy::Kind;
  switch (Bug.Cure.What) {
  case Unshare:
    return unshare(Bug);
  case KeepResult:
    return keepResult(Bug);
  case SetOwnCopy:
    return setOwnCopy(Bug);
  case CopyIn:
    return copyIn(Bug);
  case CopyBack:
    return copyBack(Bug);
  case Send:
  case SendFirst:
    return send(Bug);
  case Fetch:
    return fetch(Bug);
  case SendLess:
    return sendLess(Bug);
  case Wait:
  case WaitAtEnd:
    return addWait(Bug);
  case Widen:
    return widen(Bug);
  case Attach:
    return attach(Bug);
  case None:
    break;
  }
  refuse("no change of directives is known to cure it");
}

} // namespace cure

Fix planFix(const Finding &Found, const FileFinder &Finder) {
  cure::Case Bug(Found, Finder);
  try {
    if (Found.Level == Severity::Warning)
      cure::refuse("the program may mean to do this");
    std::string Text = cure::applyRemedy(Bug);
    return {Text, Bug.edits()};
  } catch (const Error &Refusal) {
    return {Refusal.what(), {}, Bug.IsOutdated};
  }
}

} // namespace acctwin
