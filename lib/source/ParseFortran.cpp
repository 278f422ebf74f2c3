// Nests Fortran's statements by their keywords alone.
#include "lib/base/Error.h"
#include "lib/source/SourceFile.h"

#include <algorithm>

namespace acctwin::source {
namespace {

/// Fortran reserves no word, so `if (1) = 2` sets an element.
bool isAssignment(Tokens Head) {
  size_t At = 1;
  while (At < Head.size() && (Head[At] == "(" || Head[At] == "%"))
    At = Head[At] == "(" ? closing(Head, At) + 1 : At + 2;
  return At < Head.size() && (Head[At] == "=" || Head[At] == "=>");
}

bool isProcedure(Tokens Head) {
  for (size_t At = 0; At + 1 < Head.size() && Head[At] != "::"; ++At) {
    if (isOneOf(Head[At].Text, "subroutine function") && Head[At + 1].isName())
      return true;
    if (Head[At] == "(")
      At = closing(Head, At);
  }
  return false;
}

Statement::Kind kindOf(Tokens Head, const Statement &Parent) {
  const std::string &First = Head[0].Text;
  bool HasBracket = Head.size() > 1 && Head[1] == "(";
  bool EndsWithBracket = HasBracket && closing(Head, 1) + 1 == Head.size();
  if (First == "do" || (First == "forall" && EndsWithBracket))
    return Statement::Loop;
  if ((First == "if" && Head.back() == "then") ||
      (First == "where" && EndsWithBracket) ||
      isOneOf(First, "select selectcase selecttype selectrank"))
    return Statement::Branch;
  if (isOneOf(First, "else elseif elsewhere case contains rank") ||
      (Head.size() > 1 && isOneOf(Head[1].Text, "is default")))
    return Statement::Label;
  if (First == "block" && Head.size() > 1)
    return Statement::Scope;
  if (isOneOf(First, "block associate critical"))
    return Statement::Block;
  bool IsModuleProcedure =
      First == "module" && Head.size() > 2 && Head[1] == "procedure";
  if (IsModuleProcedure && contains(Parent.Head, "interface"))
    return Statement::Simple;
  if (First == "program" || IsModuleProcedure || isProcedure(Head))
    return Statement::Function;
  if (isOneOf(First, "module submodule interface abstract enum blockdata") ||
      (First == "type" && !HasBracket))
    return Statement::Scope;
  return Statement::Simple;
}

class Parser {
public:
  explicit Parser(std::deque<Statement> &Into)
      : Into(Into), Open(&Into.front()) {}
  void read(Tokens Line);
  bool isDone() const { return !Open->Parent; }

private:
  Statement &add(Statement::Kind Is, Tokens Head, Tokens Line);
  void readDirective(Tokens Line);
  void close(size_t End);
  void closeGoverning(size_t End);

  std::deque<Statement> &Into;
  Statement *Open;
};

Statement &Parser::add(Statement::Kind Is, Tokens Head, Tokens Line) {
  Statement &Made = Into.emplace_back(Statement{
      Is, Head, Line.front().Begin, Line.back().End, Line[0].isNumber(), Open});
  Open->Children.push_back(&Made);
  return Made;
}

void Parser::close(size_t End) {
  if (!Open->Parent)
    throw Error("it ends a construct that it did not begin");
  Open->End = End;
  Open = Open->Parent;
}

/// Closes the directives that govern just the statement which has ended.
void Parser::closeGoverning(size_t End) {
  while (Open->Is == Statement::Directive &&
         (contains(Open->Head.first(std::min<size_t>(2, Open->Head.size())),
                   "loop") ||
          (Open->Head[0] == "atomic" && !contains(Open->Head, "capture"))))
    close(End);
}

void Parser::readDirective(Tokens Line) {
  Tokens Head = Line.subspan(1);
  if (Head.size() < 2 || Head[0] != "end") {
    Statement &Made = add(Statement::Directive, Head, Line);
    Open = isConstruct(Head) ? &Made : Open;
    return;
  }
  // The end of a combined construct or of an `atomic` may be left out.
  const Statement *Last =
      Open->Children.empty() ? nullptr : Open->Children.back();
  auto IsEnded = [&](const Statement *Each) {
    return Each && Each->Is == Statement::Directive && !Each->Head.empty() &&
           Each->Head[0] == Head[1];
  };
  if (IsEnded(Open) && !contains(Head, "loop"))
    close(Line.back().End);
  else if (IsEnded(Last))
    std::ranges::find(Into.rbegin(), Into.rend(), Last, [](Statement &Each) {
      return &Each;
    })->End = Line.back().End;
}

void Parser::read(Tokens Line) {
  if (Line[0] == DirectiveMark)
    return readDirective(Line);
  if (Line[0] == ForeignMark) {
    add(Statement::Foreign, Line, Line);
    return;
  }
  Tokens Head = Line.subspan(Line[0].isNumber() && Line.size() > 1);
  if (Head.size() > 2 && Head[1] == ":")
    Head = Head.subspan(2);
  size_t End = Line.back().End;
  bool Assigns = isAssignment(Head);
  if (!Assigns && Head[0].Text.starts_with("end") && Head[0] != "endfile" &&
      !(Head.size() > 1 && Head[1] == "file")) {
    if (Open->Is == Statement::Directive)
      throw Error("a directive in it has no end");
    // A main program needs no first statement.
    if (Open->Parent)
      close(End);
  } else {
    Statement::Kind Is = Assigns ? Statement::Simple : kindOf(Head, *Open);
    if (!Open->Parent && Is != Statement::Function && Is != Statement::Scope)
      Open = &add(Statement::Function, {}, Line);
    Statement &Made = add(Is, Head, Line);
    if (Is != Statement::Simple && Is != Statement::Label) {
      Open = &Made;
      return;
    }
  }
  closeGoverning(End);
  // Several loops may end at one label.
  while (Open->Is == Statement::Loop && Open->Head.size() > 1 &&
         Line[0].isNumber() && Open->Head[1] == Line[0]) {
    close(End);
    closeGoverning(End);
  }
}

} // namespace

void parseFortran(Tokens All, std::deque<Statement> &Into) {
  Parser Reader(Into);
  for (auto Begin = All.begin(); Begin != All.end();) {
    auto End = std::find(Begin, All.end(), EndMark);
    Reader.read({Begin, End});
    Begin = End + 1;
  }
  if (!Reader.isDone())
    throw Error("a construct in it has no end");
}

} // namespace acctwin::source
