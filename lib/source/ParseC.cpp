// Nests the statements of C and C++ by their keywords and brackets alone.
#include "lib/base/Error.h"
#include "lib/source/SourceFile.h"

#include <algorithm>

namespace acctwin::source {
namespace {

/// A finding may be reported on a signal's small stack.
constexpr int DeepestNesting = 100;

class Parser {
public:
  Parser(Tokens All, std::deque<Statement> &Into) : All(All), Into(Into) {}

  void parseFile() {
    while (At < All.size())
      parse(Into.front());
  }

private:
  bool sees(std::string_view Text, size_t Ahead = 0) const {
    return At + Ahead < All.size() && All[At + Ahead] == Text;
  }
  const Token &take() {
    if (At >= All.size())
      throw Error("its brackets do not match");
    return All[At++];
  }
  void takeThrough(std::string_view Last) {
    while (take() != Last) {
    }
  }
  Statement &add(Statement &Parent);
  void parse(Statement &Parent);
  void parseBody(Statement &Parent);
  void parseControl(Statement &Made);
  void parseOther(Statement &Made);

  Tokens All;
  std::deque<Statement> &Into;
  size_t At = 0;
  int Depth = 0;
};

Statement &Parser::add(Statement &Parent) {
  size_t Begin = take().Begin;
  --At;
  Statement &Made = Into.emplace_back(
      Statement{.Is = Statement::Simple, .Begin = Begin, .Parent = &Parent});
  Parent.Children.push_back(&Made);
  return Made;
}

void Parser::parseBody(Statement &Parent) {
  while (sees(ForeignMark))
    parse(Parent);
  parse(Parent);
}

void Parser::parseControl(Statement &Made) {
  size_t First = At;
  const Token &Keyword = take();
  Made.Is =
      isOneOf(Keyword.Text, "if switch") ? Statement::Branch : Statement::Loop;
  if (Keyword == "do") {
    parseBody(Made);
    First = At;
    takeThrough(";");
    Made.Head = All.subspan(First, At - First - 1);
    return;
  }
  At += sees("constexpr");
  At = closing(All, At);
  take();
  Made.Head = All.subspan(First, At - First);
  parseBody(Made);
  if (Keyword == "if" && sees("else")) {
    ++At;
    parseBody(Made);
  }
}

/// A declaration or an expression, either of which may have bodies.
void Parser::parseOther(Statement &Made) {
  size_t First = At;
  for (int Brackets = 0; Brackets || !(sees(";") || sees("}"));) {
    Tokens Seen = All.subspan(First, At - First);
    if (!sees("{")) {
      // A macro's call needs no semicolon.
      if (!Brackets && sees(DirectiveMark))
        break;
      const Token &Next = take();
      Brackets += isOneOf(Next.Text, "( [") - isOneOf(Next.Text, ") ]");
      continue;
    }
    size_t Close = closing(All, At);
    Tokens Inside = All.subspan(At, Close - At);
    bool IsLocal = Made.nearest(Statement::Function);
    bool IsOperand = Brackets || (split(Seen, "=").size() > 1 &&
                                  !contains(Seen, "operator") &&
                                  !contains(Seen, "template"));
    if (!contains(Inside, ";") && !contains(Inside, DirectiveMark) &&
        (IsLocal || IsOperand || !contains(Seen, ")") ||
         (contains(Seen, ":") && Seen.back().isName()))) {
      At = Close;
      take();
    } else if (IsOperand || (IsLocal && contains(Seen, "["))) {
      Statement &Lambda = add(Made);
      Lambda.Is = Statement::Function;
      parse(Lambda);
      Lambda.End = All[At - 1].End;
    } else {
      Made.Is = IsLocal               ? Statement::Loop
                : contains(Seen, "(") ? Statement::Function
                                      : Statement::Scope;
      Made.Head = Seen;
      return parse(Made);
    }
  }
  Made.Head = All.subspan(First, At - First);
  if (sees(";") || At == First)
    take();
}

void Parser::parse(Statement &Parent) {
  if (++Depth > DeepestNesting)
    throw Error("its statements nest too deeply");
  Statement &Made = add(Parent);
  size_t First = At;
  if (sees(ForeignMark)) {
    Made.Is = Statement::Foreign;
    Made.Head = All.subspan(At++, 1);
  } else if (sees(DirectiveMark)) {
    Made.Is = Statement::Directive;
    takeThrough(EndMark);
    Made.Head = All.subspan(First + 1, At - First - 2);
    if (isConstruct(Made.Head))
      parseBody(Made);
  } else if (sees("{")) {
    Made.Is = Statement::Block;
    for (++At; !sees("}");)
      parse(Made);
    ++At;
  } else if (isOneOf(All[At].Text, "if switch for while do")) {
    parseControl(Made);
  } else if (sees("case") || (All[At].isName() && sees(":", 1))) {
    Made.Is = Statement::Label;
    takeThrough(":");
  } else if (sees("}")) {
    throw Error("its brackets do not match");
  } else {
    parseOther(Made);
  }
  Made.End = All[At - 1].End;
  --Depth;
}

} // namespace

void parseC(Tokens All, std::deque<Statement> &Into) {
  Parser(All, Into).parseFile();
}

} // namespace acctwin::source
