// Writes directives into a source file, in that file's own style.
#pragma once

#include "lib/cure/Fix.h"
#include "lib/source/Clauses.h"

namespace acctwin::cure {

using namespace source;

/// Throws Error, which planFix() gives as the reason for no edit.
[[noreturn]] void refuse(const std::string &Why);

/// Collects changes, and leaves the text as it is.
class Editor : public SourceFile {
public:
  Editor(BuiltFile Built, std::string Contents)
      : SourceFile(Built.Path, std::move(Contents)), Built(std::move(Built)) {}

  const BuiltFile Built;

  // \p Directive has no sentinel. These add braces where C needs them.
  void insertBefore(const Statement &Next, const std::string &Directive);
  void insertAfter(const Statement &Previous, const std::string &Directive);
  /// For a directive that governs \p Next.
  void insertOver(const Statement &Next, const std::string &Directive);

  void addClause(const Statement &Directive, const std::string &Clause);
  void remove(const Item &Removed);
  /// Makes \p Old into \p Argument, in a clause called \p Name.
  void change(const Item &Old, const std::string &Name,
              const std::string &Argument);

  std::vector<Edit> finish() const;

private:
  struct Change {
    size_t Begin;
    size_t End;
    std::string Text;
  };

  std::string styled(std::string Words) const;
  std::string indentOf(const Statement &Each) const;
  std::string sentinelAt(const Statement &Each) const;
  std::string wrapped(const std::string &Sentinel, std::string Words) const;
  std::string_view lineBreak() const;
  bool needsBraces(const Statement &Each) const;
  void insertAt(const Statement &Next, const std::string &Opening,
                const std::string &Directive);
  std::vector<Change> rewrite(const Statement &Directive,
                              std::vector<Change> Changes) const;
  Edit editOf(const Change &Made) const;

  std::vector<Change> Insertions;
  std::map<const Statement *, std::vector<Change>> InDirectives;
};

} // namespace acctwin::cure
