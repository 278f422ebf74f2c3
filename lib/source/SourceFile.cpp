// Finds statements by line, and walks their tree.
#include "lib/source/SourceFile.h"

#include <algorithm>

namespace acctwin::source {

bool Statement::encloses(const Statement &Other) const {
  const Statement *Each = &Other;
  while (Each && Each != this)
    Each = Each->Parent;
  return Each != nullptr;
}

std::vector<const Statement *> Statement::all() const {
  std::vector<const Statement *> Found, Waiting{this};
  while (!Waiting.empty()) {
    const Statement *Next = Found.emplace_back(Waiting.back());
    Waiting.pop_back();
    Waiting.insert(Waiting.end(), Next->Children.rbegin(),
                   Next->Children.rend());
  }
  return Found;
}

const Statement *Statement::nearest(Kind Wanted) const {
  const Statement *Each = this;
  while (Each && Each->Is != Wanted)
    Each = Each->Parent;
  return Each;
}

const Statement *Statement::previous() const {
  auto Own = std::ranges::find(Parent->Children, this);
  return Own == Parent->Children.begin() ? nullptr : *--Own;
}

SourceFile::SourceFile(std::string_view Path, std::string Contents)
    : Text(std::move(Contents)), Layout(formOf(Path, Text)),
      All(tokenize(Text, Layout)) {
  Statements.push_back({.End = Text.size()});
  (isFortran() ? parseFortran : parseC)(All, Statements);
}

std::vector<const Statement *> SourceFile::at(uint32_t Line) const {
  size_t Begin = 0;
  for (; Line > 1; --Line) {
    Begin = Text.find('\n', Begin) + 1;
    if (Begin == 0)
      return {};
  }
  std::vector<const Statement *> Found;
  for (const Statement &Each : Statements)
    if (!Each.Head.empty() && Each.Head.back().End > Begin &&
        std::min(Each.Begin, Each.Head.front().Begin) < lineEnd(Begin))
      Found.push_back(&Each);
  return Found;
}

size_t SourceFile::lineBegin(size_t Offset) const {
  return Offset ? Text.rfind('\n', Offset - 1) + 1 : 0;
}

size_t SourceFile::lineEnd(size_t Offset) const {
  size_t End = std::min(Text.find('\n', Offset), Text.size());
  return End - (End > Offset && Text[End - 1] == '\r');
}

std::string SourceFile::spell(Tokens Some) const {
  std::string Spelt;
  for (const Token &Each : Some) {
    if (!Spelt.empty() && (&Each - 1)->End != Each.Begin)
      Spelt += ' ';
    Spelt.append(Text, Each.Begin, Each.End - Each.Begin);
  }
  return Spelt;
}

bool isConstruct(Tokens Head) {
  return !Head.empty() &&
         isOneOf(Head[0].Text,
                 "parallel serial kernels data host_data loop atomic");
}

} // namespace acctwin::source
