// Knows the comments, continuations and sentinels of each form of source.
#include "lib/source/Tokens.h"

#include <algorithm>
#include <utility>

namespace acctwin::source {
namespace {

constexpr size_t None = std::string_view::npos;
constexpr std::string_view Blanks = " \t\r\f";
constexpr size_t MarkColumn = 5, LastColumn = 72, CardWidth = 80;

bool isDigit(char Letter) { return Letter >= '0' && Letter <= '9'; }

bool isWordLetter(char Letter) {
  return isDigit(Letter) || Letter == '_' || Letter == '$' || (Letter & 0x80) ||
         ((Letter | ' ') >= 'a' && (Letter | ' ') <= 'z');
}

std::string_view lineAt(std::string_view Text, size_t Begin) {
  std::string_view Line = Text.substr(Begin, Text.find('\n', Begin) - Begin);
  return Line.substr(0, Line.find_last_not_of(Blanks) + 1);
}

size_t nextLine(std::string_view Text, size_t At) {
  return std::min(Text.find('\n', At), Text.size() - 1) + 1;
}

class Lexer {
public:
  Lexer(std::string_view Text, Form Layout)
      : Text(Text), Layout(Layout),
        Start(Text.starts_with("\xef\xbb\xbf") ? 3 : 0) {}
  void readC();
  void readFortran();
  std::vector<Token> Found;

private:
  size_t endOfToken(size_t At, size_t Limit) const;
  size_t addToken(size_t At, size_t Limit);
  size_t addForeign(size_t At);
  size_t addPreprocessorLine(size_t At);
  void addEnd();
  bool readFortranCode(size_t At, size_t Limit);

  std::string_view Text;
  Form Layout;
  size_t Start;
  char OpenQuote = 0; ///< Of a Fortran string that goes on in the next line.
};

size_t Lexer::endOfToken(size_t At, size_t Limit) const {
  size_t End = At + 1;
  char First = Text[At];
  if (isWordLetter(First)) {
    auto IsInNumber = [&](char Letter) {
      return Layout == Form::C
                 ? Letter == '.' || Letter == '\''
                 : Letter == '.' &&
                       (End + 2 >= Limit || isDigit(Text[End + 1]) ||
                        !isWordLetter(Text[End + 1]) ||
                        !std::isalpha(Text[End + 2] & 0x7f));
    };
    while (End < Limit && (isWordLetter(Text[End]) ||
                           (isDigit(First) && IsInNumber(Text[End]))))
      ++End;
    return End;
  }
  if (Layout != Form::C && First == '.') {
    while (End < Limit && std::isalpha(Text[End] & 0x7f))
      ++End;
    return End > At + 1 && End < Limit && Text[End] == '.' ? End + 1 : At + 1;
  }
  std::string_view Operators = Layout == Form::C
                                   ? "<<= >>= -> ++ -- += -= *= /= %= &= |= ^= "
                                     "== != <= >= && || << >> ::"
                                   : "** // == /= <= >= => ::";
  for (size_t Size : {3, 2})
    if (At + Size <= Limit && isOneOf(Text.substr(At, Size), Operators))
      return At + Size;
  return End;
}

size_t Lexer::addToken(size_t At, size_t Limit) {
  size_t End = endOfToken(At, Limit);
  std::string_view Word = Text.substr(At, End - At);
  Found.push_back(
      {Layout == Form::C ? std::string(Word) : lowerCase(Word), At, End});
  return End;
}

size_t Lexer::addForeign(size_t At) {
  size_t Last = At;
  while (lineAt(Text, Last).ends_with('\\') &&
         nextLine(Text, Last) < Text.size())
    Last = nextLine(Text, Last);
  size_t End = Last + lineAt(Text, Last).size();
  if (size_t Comment = Text.substr(0, End).rfind("/*");
      Comment != None && Comment > At)
    End =
        std::max(End, std::min(Text.find("*/", Comment), Text.size() - 2) + 2);
  Found.push_back({std::string(ForeignMark), At, End});
  return End;
}

void Lexer::addEnd() {
  if (!Found.empty() && Found.back() != EndMark)
    Found.push_back({std::string(EndMark), Found.back().End, Found.back().End});
}

size_t Lexer::addPreprocessorLine(size_t At) {
  size_t End = At + 1;
  for (std::string_view Word : {"pragma", "acc"}) {
    size_t Begin = std::min(Text.find_first_not_of(Blanks, End), Text.size());
    End = Begin + Word.size();
    if (!Text.substr(Begin).starts_with(Word) ||
        endOfToken(Begin, Text.size()) != End)
      return addForeign(At);
  }
  Found.push_back({std::string(DirectiveMark), At, End});
  return End;
}

void Lexer::readC() {
  bool InDirective = false;
  for (size_t At = Start; At < Text.size();) {
    char First = Text[At];
    std::string_view Rest = Text.substr(At);
    if (First == '\n' && std::exchange(InDirective, false)) {
      addEnd();
    } else if (First == '\n' || Blanks.find(First) != None) {
      ++At;
    } else if (First == '\\') {
      At = nextLine(Text, At);
    } else if (Rest.starts_with("//")) {
      At = std::min(Text.find('\n', At), Text.size());
    } else if (Rest.starts_with("/*")) {
      At = std::min(Text.find("*/", At + 2), Text.size() - 2) + 2;
    } else if (First == '#') {
      At = addPreprocessorLine(At);
      InDirective = Found.back() == DirectiveMark;
    } else if (First == '"' || First == '\'') {
      size_t End = At + 1;
      if (First == '"' && At && Text[At - 1] == 'R') {
        std::string Tag(Rest.substr(1, Rest.find('(') - 1));
        End = std::min(Text.find(")" + Tag + '"', At), Text.size()) +
              Tag.size() + 1;
      }
      while (End < Text.size() && Text[End] != First && Text[End] != '\n')
        End += Text[End] == '\\' ? 2 : 1;
      Found.push_back({"\"", At, std::min(End + 1, Text.size())});
      At = End + 1;
    } else {
      At = addToken(At, Text.size());
    }
  }
  if (InDirective)
    addEnd();
}

/// Returns whether the code ends in an ampersand.
bool Lexer::readFortranCode(size_t At, size_t Limit) {
  while (At < Limit) {
    char First = Text[At];
    if (OpenQuote) {
      size_t Close = Text.substr(0, Limit).find(OpenQuote, At);
      if (Close == None)
        return Text[Limit - 1] == '&';
      OpenQuote = 0;
      Found.back().End = At = Close + 1;
    } else if (First == '!' || First == '&') {
      return First == '&';
    } else if (First == '"' || First == '\'') {
      OpenQuote = First;
      Found.push_back({"\"", At, Limit});
      ++At;
    } else if (First == ';') {
      addEnd();
      ++At;
    } else {
      At = Blanks.find(First) != None ? At + 1 : addToken(At, Limit);
    }
  }
  return false;
}

void Lexer::readFortran() {
  bool GoesOn = false;
  for (size_t At = Start; At < Text.size(); At = nextLine(Text, At)) {
    std::string Line = lowerCase(lineAt(Text, At));
    size_t First = Line.find_first_not_of(Blanks);
    if (First == None)
      continue;
    bool IsFixed = Layout == Form::Fixed;
    bool IsComment =
        (Line[First] == '!' && !(IsFixed && First == MarkColumn)) ||
        (IsFixed && (Line[0] == 'c' || Line[0] == '*'));
    bool IsDirective = IsComment && Line.compare(First + 1, 4, "$acc") == 0;
    if (!GoesOn && !IsDirective &&
        (Line[0] == '#' || (IsComment && Line[First + 1] == '$'))) {
      addEnd();
      At = addForeign(At + First);
      addEnd();
      continue;
    }
    if ((IsComment && !IsDirective) || Line[0] == '#')
      continue;
    size_t Code = IsDirective ? First + MarkColumn : First;
    if (IsFixed) {
      // A card's sequence number.
      if (Line.size() == CardWidth && isDigit(Line.back()) &&
          std::ranges::all_of(Line.substr(LastColumn), [](char Letter) {
            return Letter == ' ' || isWordLetter(Letter);
          }))
        Line.resize(LastColumn);
      bool IsTabbed = Line[0] == '\t';
      GoesOn = IsTabbed ? Line[1] > '0' && Line[1] <= '9'
                        : Code == MarkColumn && Code < Line.size() &&
                              Line[Code] != ' ' && Line[Code] != '0';
      Code += GoesOn || (!IsTabbed && Code == MarkColumn);
    } else if (size_t Mark = Line.find_first_not_of(Blanks, Code);
               GoesOn && Mark != None && Line[Mark] == '&') {
      Code = Mark + 1;
    }
    if (!GoesOn) {
      OpenQuote = 0;
      addEnd();
      if (IsDirective)
        Found.push_back(
            {std::string(DirectiveMark), At + First, At + First + MarkColumn});
    }
    GoesOn = readFortranCode(At + Code, At + Line.size()) && !IsFixed;
  }
  addEnd();
}

} // namespace

bool Token::isName() const { return isWordLetter(Text[0]) && !isNumber(); }
bool Token::isNumber() const { return isDigit(Text[0]); }

std::string lowerCase(std::string_view Text) {
  std::string Lower(Text);
  for (char &Letter : Lower)
    if (Letter >= 'A' && Letter <= 'Z')
      Letter += 'a' - 'A';
  return Lower;
}

bool isOneOf(std::string_view Word, std::string_view Words) {
  for (size_t Begin = 0, End = 0; End != None; Begin = End + 1)
    if (End = Words.find(' ', Begin); Words.substr(Begin, End - Begin) == Word)
      return true;
  return false;
}

Form formOf(std::string_view Path, std::string_view Text) {
  std::string Ending = lowerCase(Path.substr(Path.rfind('.') + 1));
  bool IsFixed = isOneOf(Ending, "f for ftn f77 fpp");
  if (!IsFixed && !isOneOf(Ending, "f90 f95 f03 f08 f18 cuf"))
    return Form::C;
  for (size_t At = 0; At < Text.size(); At = nextLine(Text, At)) {
    std::string Line = lowerCase(lineAt(Text, At));
    if (Line.starts_with("c$acc") || Line.starts_with("*$acc"))
      return Form::Fixed;
    // Fixed form has only labels there.
    if (size_t First = Line.find_first_not_of(" 0123456789");
        First < MarkColumn && Line[0] != 'c' && Line[0] != 'd' &&
        isWordLetter(Line[First]))
      return Form::Free;
  }
  return IsFixed ? Form::Fixed : Form::Free;
}

std::vector<Token> tokenize(std::string_view Text, Form Layout) {
  Lexer Reader(Text, Layout);
  if (Layout == Form::C)
    Reader.readC();
  else
    Reader.readFortran();
  return std::move(Reader.Found);
}

static int depthChange(const Token &Each) {
  return isOneOf(Each.Text, "( [ {") - isOneOf(Each.Text, ") ] }");
}

size_t closing(Tokens All, size_t Open) {
  int Depth = 0;
  for (size_t At = Open; At < All.size(); ++At) {
    Depth += depthChange(All[At]);
    if (Depth == 0)
      return At;
  }
  return All.size();
}

std::vector<Tokens> split(Tokens All, std::string_view Separator) {
  std::vector<Tokens> Parts;
  size_t Begin = 0;
  int Depth = 0;
  for (size_t At = 0; At < All.size(); ++At) {
    Depth += depthChange(All[At]);
    if (Depth == 0 && All[At] == Separator) {
      Parts.push_back(All.subspan(Begin, At - Begin));
      Begin = At + 1;
    }
  }
  Parts.push_back(All.subspan(Begin));
  return Parts;
}

bool contains(Tokens All, std::string_view Text) {
  return std::find(All.begin(), All.end(), Text) != All.end();
}

bool equal(Tokens One, Tokens Other) { return std::ranges::equal(One, Other); }

} // namespace acctwin::source
