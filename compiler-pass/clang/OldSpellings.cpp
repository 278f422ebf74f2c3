// Reads what NVIDIA-era programs write and Clang rejects.
#include "compiler-pass/clang/OldSpellings.h"
#include "compiler-pass/clang/Dialect.h"

namespace acctwin::frontend {

static bool isOneOf(StringRef Name, std::initializer_list<StringRef> Names) {
  return llvm::is_contained(Names, Name);
}

static void dropTrailingCommas(Pragma &Line) {
  auto Drop = [&](const Token &Comma) {
    if (Comma.is(tok::comma))
      Line.warn(Comma.getLocation(), "this trailing comma is ignored");
    return Comma.is(tok::comma);
  };
  if (Line.Words.size() > 1 && Drop(Line.Words.back().Name))
    Line.Words.pop_back();
  for (Word &Clause : Line.Words)
    if (!Clause.inside().empty() && Drop(Clause.inside().back()))
      Clause.Arguments.erase(Clause.Arguments.end() - 2);
  // Commas between clauses are optional, and in the way of further edits.
  std::erase_if(Line.Words,
                [](const Word &Each) { return Each.Name.is(tok::comma); });
}

/// `gang[1]` and `num_gangs[1](n)` come from the ROSE compiler.
static void readIndexedLevels(Pragma &Line) {
  std::erase_if(Line.Words, [&](Word &Clause) {
    if (Clause.Brackets.empty() ||
        !isOneOf(Clause.name(), {"gang", "worker", "num_gangs", "num_workers"}))
      return false;
    std::string Index = Line.spell(Clause.Brackets);
    bool First = Index == "[0]";
    Line.warn(Clause.location(),
              "'" + Clause.name() + Index + "' is " +
                  (First ? "read as '" + Clause.name().str() + "'"
                         : "ignored: only its first level is used"));
    Clause.Brackets.clear();
    return !First;
  });
}

/// Outside `kernels`, the standard puts sizes on the compute construct.
static void readLevelSizes(Pragma &Line) {
  for (auto [Level, Size] : {std::pair{"gang", "num_gangs"},
                             {"worker", "num_workers"},
                             {"vector", "vector_length"}}) {
    Word *Clause = Line.find(Level);
    if (!Clause || Clause->inside().empty() ||
        isOneOf(Line.spell(Clause->inside().take_front()), {"dim", "static"}))
      continue;
    Word Moved = *Clause;
    Clause->Arguments.clear();
    if (Moved.inside().size() > 2 && Moved.inside()[1].is(tok::colon))
      Moved.Arguments.erase(Moved.Arguments.begin() + 1,
                            Moved.Arguments.begin() + 3);
    bool Moves = Line.name(0) == "parallel" && !Line.find(Size) &&
                 !Line.find("device_type");
    std::string Given = Line.spell(Moved.Arguments);
    Line.warn(Moved.location(), Twine("'") + Level + Given + "' is read as '" +
                                    Level +
                                    (Moves ? " " + (Size + Given) : "") + "'");
    Line.rename(Moved, Size);
    if (Moves)
      Line.Words.push_back(Moved);
  }
}

static void readLoop(Pragma &Line, bool InKernels) {
  if (Word *Independent = Line.find("independent");
      Independent && Line.find("seq") && !Line.find("device_type")) {
    Line.warn(Independent->location(), "'seq independent' is read as 'seq'");
    Line.remove("independent");
  }
  if (!InKernels)
    readLevelSizes(Line);
}

static void readRoutine(Pragma &Line) {
  for (const char *Level : {"gang", "worker", "vector", "seq"})
    if (Line.find(Level))
      return;
  Word Level{Line.Words.front().Name};
  Line.warn(Level.location(),
            "'routine' with no level of parallelism is read as 'routine seq'");
  Line.rename(Level, "seq");
  Line.Words.insert(Line.Words.begin() + 1, Level);
}

static void readSubtraction(const Pragma &Line, Word &Reduction) {
  if (Reduction.inside().empty() || Reduction.inside()[0].isNot(tok::minus))
    return;
  Token &Operator = Reduction.Arguments[1];
  Line.warn(Operator.getLocation(), "'reduction(-:' is read as 'reduction(+:'");
  Operator = Line.lex("+", Operator.getLocation()).front();
}

/// Splits a clause's list at its commas. A modifier stays with the first item.
static SmallVector<ArrayRef<Token>> listItems(ArrayRef<Token> List) {
  SmallVector<ArrayRef<Token>> Items;
  size_t First = 0;
  for (size_t Next = 0; Next < List.size(); Next = skipBrackets(List, Next))
    if (List[Next].is(tok::comma)) {
      Items.push_back(List.slice(First, Next - First));
      First = Next + 1;
    }
  Items.push_back(List.drop_front(First));
  return Items;
}

namespace {
/// `modifier: base[...][...]`
struct ListItem {
  ArrayRef<Token> Modifier, Base, Subscripts;
  unsigned Rank = 0;
};
} // namespace

static ListItem splitItem(ArrayRef<Token> Item) {
  size_t Start = 0, End = 0;
  unsigned Rank = 0;
  for (size_t Next = 0; Next < Item.size(); Next = skipBrackets(Item, Next)) {
    if (Item[Next].is(tok::colon))
      Start = Next + 1;
    Rank = Item[Next].is(tok::l_square) ? Rank + 1 : 0;
    if (Rank == 0)
      End = std::min(skipBrackets(Item, Next), Item.size());
  }
  return {Item.take_front(Start), Item.slice(Start, End - Start),
          Item.drop_front(End), Rank};
}

/// Whether Clang may reject \p Item though we can read it: a call, as in
/// `v.data()[0:n]`, a reference to one object, as in `ref[:1]`, more sections
/// than dimensions, or a reduction.
static bool needsWrapping(const Pragma &Line, const Word &Clause,
                          const ListItem &Item) {
  ArrayRef<Token> Base = Item.Base;
  std::string Bounds = Line.spell(Item.Subscripts);
  if (Base.empty() || Item.Rank > MaxWrappedRank)
    return false;
  if (Clause.name() == "reduction")
    return !StringRef(Bounds).contains(":]");
  bool IsCall = Item.Rank > 0 && Base.size() > 2 &&
                Base.back().is(tok::r_paren) &&
                Base.front().isNot(tok::l_paren);
  if (IsCall) {
    Line.warn(Base.front().getLocation(),
              "the standard allows no call here; read as a section of what '" +
                  Line.spell(Base) + "' returns");
    return true;
  }
  if (Item.Rank > 1 && StringRef(Bounds).count(':') >= Item.Rank &&
      !StringRef(Bounds).contains(":]"))
    return true;
  return Line.Source.getLangOpts().CPlusPlus && Base.size() == 1 &&
         Base[0].is(tok::identifier) && isOneOf(Bounds, {"[:1]", "[0:1]"});
}

static void appendItem(const Pragma &Line, const Word &Clause,
                       ArrayRef<Token> Written, Tokens &List) {
  ListItem Item = splitItem(Written);
  if (!needsWrapping(Line, Clause, Item))
    return llvm::append_range(List, Written);
  SourceLocation Where = Item.Base.front().getLocation();
  llvm::append_range(List, Item.Modifier);
  std::string Name =
      anyBaseName(Item.Rank, Line.spell(Clause.inside().take_front()));
  llvm::append_range(List, Line.lex(Name + "[((void)(", Where));
  llvm::append_range(List, Item.Base);
  llvm::append_range(List, Line.lex("),0)]", Where));
  llvm::append_range(List, Item.Subscripts);
}

/// The size of a tile changes only the order of iterations, which is ours to
/// choose, and Clang takes none but a constant.
static void readTile(const Pragma &Line, Word &Tile) {
  std::string Sizes = "(*";
  for (size_t Count = listItems(Tile.inside()).size(); Count > 1; --Count)
    Sizes += ",*";
  Tile.Arguments = Line.lex(Sizes + ")", Tile.location());
}

static void readList(const Pragma &Line, Word &Clause) {
  Tokens List{Clause.Arguments.front()};
  for (ArrayRef<Token> Item : listItems(Clause.inside())) {
    appendItem(Line, Clause, Item, List);
    // The comma or the closing parenthesis.
    List.push_back(*Item.end());
  }
  Clause.Arguments = std::move(List);
}

/// `cache` is a hint that changes no result. Clang would take it for a
/// statement, and so for the whole body of a loop or a construct before it.
static void dropCache(Pragma &Line) {
  for (ArrayRef<Token> Item : listItems(Line.Words.front().inside()))
    if (!Item.empty() && Item.back().is(tok::identifier))
      Line.warn(Item.front().getLocation(),
                "'cache' of a whole variable is read as a hint, and ignored");
  Line.Words.clear();
}

/// Macros that make a directive's lists may leave them empty.
static void dropEmptyData(Pragma &Line) {
  std::erase_if(Line.Words, [&](const Word &Clause) {
    StringRef Name = Clause.name();
    bool IsEmpty = Clause.Arguments.size() == 2 &&
                   (Name.contains("copy") || Name.ends_with("create") ||
                    isOneOf(Name, {"present", "delete", "deviceptr", "private",
                                   "firstprivate"}));
    if (IsEmpty)
      Line.warn(Clause.location(),
                "'" + Name + "' lists nothing, and is ignored");
    return IsEmpty;
  });
  size_t Own = isOneOf(Line.name(0), {"enter", "exit"}) ? 2 : 1;
  if (Line.name(Own - 1) != "data" ||
      llvm::any_of(llvm::drop_begin(Line.Words, Own), [](const Word &Clause) {
        return !isOneOf(Clause.name(), {"if", "async", "finalize"});
      }))
    return;
  Line.warn(Line.Words.front().location(),
            "this directive has no data clause, and is ignored");
  Line.Words.clear();
}

void readOldSpellings(Pragma &Line, bool InKernels) {
  dropTrailingCommas(Line);
  dropEmptyData(Line);
  readIndexedLevels(Line);
  StringRef Directive = Line.name(0);
  if (isOneOf(Directive, {"parallel", "kernels", "serial"}) &&
      Line.name(1) == "for") {
    Line.warn(Line.Words[1].location(),
              "'" + Directive + " for' is read as '" + Directive + " loop'");
    Line.rename(Line.Words[1], "loop");
  }
  if (Directive == "loop" || Line.name(1) == "loop")
    readLoop(Line, InKernels);
  if (Directive == "routine")
    readRoutine(Line);
  if (Directive == "cache")
    return dropCache(Line);
  for (Word &Clause : Line.Words) {
    StringRef Name = Clause.name();
    if (Name == "reduction")
      readSubtraction(Line, Clause);
    if (Name == "tile" && !Clause.inside().empty())
      readTile(Line, Clause);
    if (!Clause.inside().empty() && Directive != "declare" &&
        (Name.contains("copy") || Name.ends_with("create") ||
         isOneOf(Name, {"reduction", "present", "delete", "host", "device"}) ||
         (Name == "self" && Directive == "update")))
      readList(Line, Clause);
  }
}

} // namespace acctwin::frontend
