// One finding, with the source files that its cure reads and changes.
#pragma once

#include "lib/cure/Editor.h"

#include <list>

namespace acctwin::cure {

/// A statement, with its file.
struct Spot {
  Editor &File;
  const Statement &At;
};

/// Its calls refuse() where the source is not as the finding says.
class Case {
public:
  Case(const Finding &Found, const FileFinder &Finder)
      : Found(Found), Cure(Found.Cure), Finder(Finder) {}

  Editor &fileOf(const Place &Where);
  /// Refuses one that comes from a macro.
  Spot directiveAt(const Place &Where);
  /// Nothing if the line has none, as where a routine did the work.
  std::optional<Spot> findDirective(const Place &Where);

  std::vector<Edit> edits() const;

  const Finding &Found;
  const Remedy &Cure;
  bool IsOutdated = false;

private:
  const FileFinder &Finder;
  std::list<Editor> Files;
};

// Each makes the edits for one kind of remedy, and says what they do.

// Sharing.cpp
std::string unshare(Case &Bug);
std::string keepResult(Case &Bug);
std::string setOwnCopy(Case &Bug);
// Mappings.cpp
std::string copyIn(Case &Bug);
std::string copyBack(Case &Bug);
std::string widen(Case &Bug);
std::string attach(Case &Bug);
// Updates.cpp
std::string send(Case &Bug);
std::string sendLess(Case &Bug);
std::string fetch(Case &Bug);
std::string addWait(Case &Bug);

} // namespace acctwin::cure
