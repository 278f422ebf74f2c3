// Keeps a file's line ends, sentinel, letter case, indentation and margin.
#include "lib/cure/Editor.h"

#include "lib/base/Error.h"

#include <algorithm>

namespace acctwin::cure {

static constexpr size_t FixedMargin = 72, UsualMargin = 80, FreeMargin = 132;

void refuse(const std::string &Why) { throw Error(Why); }

/// In libstdc++ 12, std::stable_sort draws a warning.
template <class Element>
static void sortStably(std::vector<Element> &All, size_t Element::*Key) {
  for (auto Next = All.begin(); Next != All.end(); ++Next)
    std::rotate(
        std::ranges::upper_bound(All.begin(), Next, (*Next).*Key, {}, Key),
        Next, Next + 1);
}

static const Statement *firstDirective(const SourceFile &File) {
  std::vector<const Statement *> All = File.root().all();
  auto Found = std::ranges::find(All, Statement::Directive, &Statement::Is);
  return Found == All.end() ? nullptr : *Found;
}

std::string_view Editor::lineBreak() const {
  size_t First = Text.find('\n');
  return First && First != Text.npos && Text[First - 1] == '\r' ? "\r\n" : "\n";
}

std::string Editor::styled(std::string Words) const {
  const Statement *Model = firstDirective(*this);
  if (!isFortran() || !Model || Model->Head.empty() ||
      Text[Model->Head[0].Begin] >= 'a')
    return Words;
  int Depth = 0;
  for (char &Letter : Words) {
    Depth += (Letter == '(') - (Letter == ')');
    if (!Depth && Letter >= 'a' && Letter <= 'z')
      Letter += 'A' - 'a';
  }
  return Words;
}

std::string Editor::indentOf(const Statement &Each) const {
  size_t Begin = lineBegin(Each.Begin);
  return Text.substr(Begin, Text.find_first_not_of(" \t", Begin) - Begin);
}

std::string Editor::sentinelAt(const Statement &Each) const {
  const Statement *Model = firstDirective(*this);
  bool Indents = Layout != Form::Fixed && Model && !indentOf(*Model).empty();
  return (Indents ? indentOf(Each) : "") +
         (!isFortran() ? "#pragma acc"
          : Model      ? Text.substr(Model->Begin, std::string("!$acc").size())
                       : "!$acc");
}

/// Breaks lines at blanks and after commas.
std::string Editor::wrapped(const std::string &Sentinel,
                            std::string Words) const {
  size_t Margin = Layout == Form::Fixed ? FixedMargin : UsualMargin;
  std::string_view Ending = Layout == Form::C      ? " \\"
                            : Layout == Form::Free ? " &"
                                                   : "";
  std::string Done, Start = Sentinel + " ";
  while (Start.size() + Words.size() > Margin) {
    size_t Room = Margin - std::min(Margin - 1, Start.size() + Ending.size());
    size_t Break = Words.find_last_of(" ,", Room - 1);
    if (size_t Clause = Words.rfind(") ", Room - 1); Clause != Words.npos)
      Break = Clause + 1;
    if (Break == Words.npos && Layout == Form::Fixed)
      refuse("the directive would not fit in 72 columns");
    if (Break == Words.npos)
      break;
    Done += Start + Words.substr(0, Break + (Words[Break] == ','));
    Done.append(Ending).append(lineBreak());
    Words.erase(0, Words.find_first_not_of(' ', Break + 1));
    Start = isFortran() ? Sentinel + "& "
                        : Sentinel.substr(0, Sentinel.find('#')) + "    ";
  }
  return Done + Start + Words;
}

bool Editor::needsBraces(const Statement &Each) const {
  return !isFortran() &&
         (Each.Parent->Is != Statement::Block ||
          (Each.previous() && Each.previous()->Is == Statement::Label));
}

void Editor::insertAt(const Statement &Next, const std::string &Opening,
                      const std::string &Directive) {
  size_t Begin = lineBegin(Next.Begin);
  bool StartsLine = Begin + indentOf(Next).size() == Next.Begin;
  if (isFortran() && (!StartsLine || Next.HasLabel))
    refuse("the statement has a label, or shares its line");
  std::string Break(lineBreak());
  std::string Line = wrapped(sentinelAt(Next), styled(Directive)) + Break;
  if (StartsLine)
    return Insertions.push_back(
        {Begin, Begin,
         (Opening.empty() ? "" : indentOf(Next) + Opening + Break) + Line});
  Insertions.push_back({Text.find_last_not_of(" \t", Next.Begin - 1) + 1,
                        Next.Begin,
                        (Opening.empty() ? "" : " " + Opening) + Break + Line +
                            indentOf(Next) + "  "});
}

void Editor::insertOver(const Statement &Next, const std::string &Directive) {
  insertAt(Next, "", Directive);
}

void Editor::insertBefore(const Statement &Next, const std::string &Directive) {
  // Another tool's directive may govern the statement.
  const Statement *First = &Next;
  for (const Statement *Before;
       (Before = First->previous()) && Before->Is == Statement::Foreign;
       First = Before) {
    std::string Line = lowerCase(spell(Before->Head));
    if ((Line[0] == '#' && Line.find("pragma") == Line.npos) ||
        Line.find(" end") != Line.npos)
      break;
  }
  if (!needsBraces(*First))
    return insertAt(*First, "", Directive);
  if (!declarationsIn(Next, Layout).empty())
    refuse("a declaration follows a label");
  insertAt(*First, "{", Directive);
  size_t End = Next.Is == Statement::Directive && Next.Children.empty()
                   ? lineEnd(Next.End)
                   : Next.End;
  Insertions.push_back(
      {End, End, std::string(lineBreak()) + indentOf(Next) + "}"});
}

void Editor::insertAfter(const Statement &Previous,
                         const std::string &Directive) {
  std::string Break(lineBreak());
  std::string Line = Break + wrapped(sentinelAt(Previous), styled(Directive));
  size_t End = lineEnd(Previous.End);
  size_t Next = std::min(Text.find_first_not_of(" \t", Previous.End), End);
  bool EndsLine = Next == End || Text.compare(Next, 2, "//") == 0 ||
                  (isFortran() && Text[Next] != ';');
  if (isFortran() && (!EndsLine || Previous.End == Previous.Parent->End))
    refuse("the statement shares its line or its label");
  if (!isFortran() && Previous.Parent->Is != Statement::Block) {
    if (Previous.Is == Statement::Directive)
      refuse("the statement is in no block");
    Insertions.push_back({Previous.Begin, Previous.Begin, "{ "});
    Line += Break + indentOf(Previous) + "}";
  }
  if (EndsLine)
    Insertions.push_back({End, End, Line});
  else
    Insertions.push_back(
        {Previous.End, Next, Line + Break + indentOf(Previous)});
}

void Editor::addClause(const Statement &Directive, const std::string &Clause) {
  // Only some clauses may follow `device_type`.
  std::vector<source::Clause> All = clausesOf(Directive);
  auto Typed = std::ranges::find_if(All, [](const source::Clause &Each) {
    return isOneOf(Each.Name, "device_type dtype");
  });
  size_t End = Typed == All.end() || Typed == All.begin()
                   ? Directive.Head.back().End
                   : Typed[-1].Whole.back().End;
  InDirectives[&Directive].push_back({End, End, " " + styled(Clause)});
}

void Editor::remove(const Item &Removed) {
  bool IsAlone = Removed.Of.Arguments.size() == 1;
  Tokens Gone = IsAlone ? Removed.Of.Whole : Removed.Whole;
  const Token *Before = Gone.data() - 1, *After = Gone.data() + Gone.size();
  if (!IsAlone && *After == ",")
    InDirectives[Removed.In].push_back({Gone[0].Begin, After[1].Begin, ""});
  else
    InDirectives[Removed.In].push_back(
        {(Before - (*Before == ","))->End, Gone.back().End, ""});
}

void Editor::change(const Item &Old, const std::string &Name,
                    const std::string &Argument) {
  std::vector<Change> &Changes = InDirectives[Old.In];
  if (Name == Old.Of.Name) {
    Changes.push_back({Old.Whole[0].Begin, Old.Whole.back().End, Argument});
  } else if (Old.Of.Arguments.size() == 1) {
    Changes.push_back({Old.Of.Whole[0].Begin, Old.Of.Whole.back().End,
                       styled(Name) + "(" + Argument + ")"});
  } else {
    remove(Old);
    addClause(*Old.In, Name + "(" + Argument + ")");
  }
}

/// \p Changes, or one change that lays the directive out afresh if they would
/// join its lines or pass the margin.
std::vector<Editor::Change> Editor::rewrite(const Statement &Directive,
                                            std::vector<Change> Changes) const {
  sortStably(Changes, &Change::Begin);
  std::map<size_t, size_t> Widths;
  bool Fits = true;
  for (const Change &Each : Changes) {
    size_t Begin = lineBegin(Each.Begin), Old = lineEnd(Begin) - Begin;
    size_t &Width = Widths.try_emplace(Begin, Old).first->second;
    Width += Each.Text.size() - (Each.End - Each.Begin);
    Fits &= Each.End <= lineEnd(Begin) &&
            (Layout == Form::Fixed
                 ? Old <= FixedMargin && Width <= FixedMargin
                 : Width <= std::max(Old, UsualMargin) ||
                       (Old > UsualMargin && Width <= FreeMargin));
  }
  if (Fits)
    return Changes;

  Tokens Head = Directive.Head;
  std::string Words;
  auto Next = Changes.begin();
  size_t Done = Head[0].Begin;
  for (const Token &Each : Head) {
    if (Each.Begin >= Done) {
      std::string Gap = lowerCase(Text.substr(Done, Each.Begin - Done));
      for (size_t At; (At = Gap.find("$acc")) != Gap.npos;)
        Gap.erase(At - 1, Layout == Form::Fixed ? 6 : 5);
      if (Gap.find_first_not_of(" \t\r\n\\&") != Gap.npos)
        refuse("the directive has a comment within it");
      if (!Gap.empty() && !Words.ends_with(' '))
        Words += ' ';
      if (Next == Changes.end() || Next->Begin != Each.Begin)
        Words += spell({&Each, 1});
      Done = Next != Changes.end() && Next->Begin == Each.Begin ? Each.Begin
                                                                : Each.End;
    }
    for (; Next != Changes.end() && Next->Begin <= Done; ++Next) {
      Words += Next->Text;
      Done = std::max(Done, Next->End);
    }
  }
  size_t Begin = lineBegin(Directive.Begin);
  std::string Sentinel = Text.substr(Begin, (Head.data() - 1)->End - Begin);
  size_t End = Layout == Form::Fixed &&
                       lineEnd(Done) - lineBegin(Done) == UsualMargin &&
                       Text.find('!', Done) > lineEnd(Done)
                   ? lineEnd(Done)
                   : Done;
  return {{Begin, End, wrapped(Sentinel, Words)}};
}

Edit Editor::editOf(const Change &Made) const {
  auto PositionOf = [&](size_t Offset) {
    auto At = Text.begin() + Offset;
    return Edit::Position{
        static_cast<uint32_t>(1 + std::count(Text.begin(), At, '\n')),
        static_cast<uint32_t>(
            1 +
            std::count_if(Text.begin() + lineBegin(Offset), At,
                          [](char Byte) { return (Byte & 0xc0) != 0x80; }))};
  };
  return {Built,
          Made.Begin,
          Made.End - Made.Begin,
          PositionOf(Made.Begin),
          PositionOf(Made.End),
          Made.Text};
}

std::vector<Edit> Editor::finish() const {
  std::vector<Edit> Edits;
  for (const Change &Each : Insertions)
    if (Edit Made = editOf(Each); !std::ranges::count(Edits, Made))
      Edits.push_back(std::move(Made));
  for (const auto &[Directive, Changes] : InDirectives)
    for (const Change &Each : rewrite(*Directive, Changes))
      Edits.push_back(editOf(Each));
  sortStably(Edits, &Edit::Offset);
  return Edits;
}

} // namespace acctwin::cure
