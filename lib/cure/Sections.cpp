// Reads subscripts and loop bounds as text. Nothing is evaluated.
#include "lib/cure/Sections.h"

#include <algorithm>
#include <fmt/core.h>

namespace acctwin::cure {
namespace {

constexpr std::string_view Harmless =
    "if for while switch return sizeof printf fprintf snprintf puts putchar "
    "fwrite fread fscanf assert abs fabs fabsf sqrt sqrtf exp expf log logf "
    "pow "
    "powf sin cos tan atan atan2 tanh floor ceil fmax fmin max min isnan rand "
    "drand48 memcpy memset double float int random_number";

const Statement *functionCalled(const SourceFile &File, std::string_view Name) {
  for (const Statement *Each : File.root().all())
    for (size_t At = 0;
         Each->Is == Statement::Function && At < Each->Head.size(); ++At)
      if (Each->Head[At] == Name &&
          (File.isFortran()
               ? At && isOneOf(Each->Head[At - 1].Text, "subroutine function")
               : At + 1 < Each->Head.size() && Each->Head[At + 1] == "("))
        return Each->Parent->Is == Statement::Scope &&
                       contains(Each->Parent->Head, "interface")
                   ? nullptr
                   : Each;
  return nullptr;
}

bool mayUseDevice(const SourceFile &File, const Statement &Within, int Depth) {
  for (const Statement *Each : Within.all()) {
    if (Each->Is == Statement::Directive &&
        !starts(*Each, "routine loop atomic"))
      return true;
    Tokens Head = Each->Head;
    for (size_t At = 0; Each->Is != Statement::Function &&
                        Each->Is != Statement::Directive && At < Head.size();
         ++At) {
      bool IsCall = At && Head[At - 1] == "call";
      if (!Head[At].isName() || isOneOf(Head[At].Text, Harmless) ||
          !(IsCall || (At + 1 < Head.size() && Head[At + 1] == "(")))
        continue;
      const Statement *Callee = functionCalled(File, Head[At].Text);
      // In Fortran, any other name before a bracket is most likely an array's.
      if (Callee ? Depth == 0 || mayUseDevice(File, *Callee, Depth - 1)
                 : IsCall || !File.isFortran())
        return true;
    }
  }
  return false;
}

bool changesIn(const SourceFile &File, const std::string &Name,
               const Statement &Within) {
  for (const Statement *Each : Within.all())
    if (contains(Each->Head, Name))
      for (const Declaration &Made : declarationsIn(*Each, File.Layout))
        if (*Made.Name == Name)
          return true;
  return std::ranges::any_of(
      mentionsOf({Name}, Within, File.Layout), [](const Mention &Use) {
        return Use.Does == Mention::Assigned || Use.Does == Mention::Updated ||
               (Use.Does == Mention::Passed && Use.Whole.data()[-1] == "&");
      });
}

bool isInvariant(const SourceFile &File, Tokens Some, const Statement &Within) {
  for (size_t At = 0; At < Some.size(); ++At) {
    bool IsCall = At + 1 < Some.size() && Some[At + 1] == "(" &&
                  !isOneOf(Some[At].Text, "size lbound ubound min max");
    if (isOneOf(Some[At].Text, "++ -- = ? [") ||
        (Some[At].isName() &&
         (IsCall || changesIn(File, Some[At].Text, Within))))
      return false;
  }
  // The counter of an implied `do` is set inside brackets.
  if (!File.isFortran())
    return true;
  return std::ranges::none_of(Within.all(), [&](const Statement *Each) {
    Tokens Head = Each->Head;
    for (size_t At = 0; At + 1 < Head.size(); ++At)
      if (Head[At + 1] == "=" && At && isOneOf(Head[At - 1].Text, ", (") &&
          contains(Some, Head[At].Text))
        return true;
    return false;
  });
}

/// One subscript as a range; empty if it is neither fixed nor a loop's counter.
std::string rangeOf(const SourceFile &File, Tokens Index, const Statement &Use,
                    const Statement &Within) {
  if (isInvariant(File, Index, Within))
    return File.spell(Index) + (File.isFortran() ? "" : ":1");
  for (const Statement *Loop = &Use;
       Index.size() == 1 && Within.encloses(*Loop); Loop = Loop->Parent) {
    std::optional<CountedLoop> Counted = countedLoop(*Loop, File.Layout);
    if (!Counted || Index[0] != Counted->Counter)
      continue;
    if (!isInvariant(File, Counted->First, Within) ||
        !isInvariant(File, Counted->Bound, Within))
      return {};
    std::string First = File.spell(Counted->First),
                Range = First + ":" + File.spell(Counted->Bound);
    if (File.isFortran())
      return Range;
    if (First != "0")
      Range +=
          Counted->First.size() == 1 ? " - " + First : " - (" + First + ")";
    return Counted->ReachesBound ? Range + " + 1" : Range;
  }
  return {};
}

} // namespace

bool isHostOnly(const SourceFile &File, const Statement &Within) {
  constexpr int DeepestCalls = 3;
  return !mayUseDevice(File, Within, DeepestCalls) &&
         std::ranges::none_of(Within.all(), [&](const Statement *Each) {
           return Each->Is == Statement::Foreign ||
                  Each->Is == Statement::Function ||
                  contains(Each->Head, "return") ||
                  contains(Each->Head, "goto") || contains(Each->Head, "go");
         });
}

const Statement &hoisted(const SourceFile &File, const Statement &Inner) {
  const Statement *Found = Inner.Is == Statement::Label ? Inner.Parent : &Inner;
  for (const Statement *Outer = Found->Parent;
       Outer && Outer->Is != Statement::Function; Outer = Outer->Parent) {
    if (Outer->Is == Statement::Loop && isHostOnly(File, *Outer))
      Found = Outer;
    else if (Outer->Is == Statement::Loop || Outer->Is == Statement::Directive)
      break;
  }
  return *Found;
}

std::string sectionReached(const SourceFile &File, const Mention &Use,
                           const Statement &Within) {
  for (const Statement *Each : Within.all())
    if (Within.Is == Statement::Loop && !Each->Head.empty() &&
        isOneOf(actionOf(*Each, File.Layout).back().Text,
                "break continue exit cycle") &&
        !Each->HasLabel)
      return {};
  for (const Statement *Outer = Use.In; Within.encloses(*Outer);
       Outer = Outer->Parent)
    if ((Outer->Is == Statement::Branch && Outer != Use.In) ||
        (Use.Does != Mention::Read &&
         actionOf(*Outer, File.Layout).size() != Outer->Head.size()))
      return {};
  if (Use.Does == Mention::Passed || contains(Use.In->Head, "?") ||
      (!File.isFortran() && Use.Subscripts.size() > 1))
    return {};
  for (size_t At = 0; At < Use.Name.size(); ++At)
    if (isOneOf(Use.Name[At].Text, "( [") &&
        !isInvariant(File,
                     Use.Name.subspan(At + 1, closing(Use.Name, At) - At - 1),
                     Within))
      return {};
  std::string Ranges;
  for (Tokens Index : Use.Subscripts) {
    std::string Range = rangeOf(File, Index, *Use.In, Within);
    // A diagonal is no section.
    if (Range.empty() ||
        (!isInvariant(File, Index, Within) &&
         std::ranges::count_if(Use.Subscripts, std::bind_front(equal, Index)) >
             1))
      return {};
    Ranges += (Ranges.empty() ? "" : ",") + Range;
  }
  std::string Name = File.spell(Use.Name);
  if (File.isFortran())
    return Ranges.empty() ? Name : fmt::format("{}({})", Name, Ranges);
  std::optional<Declaration> Declared =
      findDeclaration(Use.Names[0], *Use.In, File.Layout);
  if (Declared && Use.Names.size() == 1) {
    // A class may have its own subscripts, and a bare pointer is no section.
    bool IsArray = Declared->IsPointer || !Declared->Extents.empty();
    if (IsArray == Ranges.empty() || Declared->Extents.size() > 1 ||
        contains(Declared->Type, "<") || Within.encloses(*Declared->In))
      return {};
  }
  return Ranges.empty() ? Name : fmt::format("{}[{}]", Name, Ranges);
}

bool meansTheSame(const SourceFile &File, Tokens Some, const Statement &From,
                  const Statement &To) {
  const Statement *Function = To.nearest(Statement::Function);
  bool IsSameFunction = From.nearest(Statement::Function) == Function;
  for (size_t At = 0; At < Some.size(); ++At) {
    if (!Some[At].isName() || (At && isOneOf(Some[At - 1].Text, ". -> %")))
      continue;
    const std::string &Name = Some[At].Text;
    std::optional<Declaration> There = findDeclaration(Name, From, File.Layout);
    std::optional<Declaration> Here = findDeclaration(Name, To, File.Layout);
    if ((There ? There->Name : nullptr) != (Here ? Here->Name : nullptr) ||
        (!There && !IsSameFunction && (File.isFortran() || Name == "this")))
      return false;
    for (const Mention &Use : Function
                                  ? mentionsOf({Name}, *Function, File.Layout)
                                  : std::vector<Mention>())
      if ((Use.Does == Mention::Assigned || Use.Does == Mention::Updated) &&
          Use.Whole.size() == 1 &&
          (!Here || (Here->Extents.empty() && !Here->IsPointer)) &&
          (!IsSameFunction || Use.In->Begin > std::min(From.Begin, To.Begin)))
        return false;
  }
  return true;
}

bool isSetOnHost(const SourceFile &File, const Item &Listed) {
  constexpr std::string_view Allocators =
      "malloc aligned_alloc posix_memalign new";
  auto Allocates = [&](Tokens Some) {
    return std::ranges::any_of(Some, [&](const Token &Each) {
      return isOneOf(Each.Text, Allocators);
    });
  };
  std::optional<Declaration> Declared =
      findDeclaration(Listed.Names[0], *Listed.In, File.Layout);
  if (!Declared || !Declared->isLocal())
    return !Declared || !contains(Declared->Type, "out");
  if (!Declared->Initialiser.empty() && !Allocates(Declared->Initialiser))
    return true;
  return std::ranges::any_of(
      mentionsOf(Listed.Names, *Declared->In->nearest(Statement::Function),
                 File.Layout),
      [&](const Mention &Use) {
        return Use.In->Begin < Listed.In->Begin &&
               (Use.Callee == "allocate"
                    ? contains(Use.In->Head, "source")
                    : Use.Does != Mention::Read && !Allocates(Use.In->Head));
      });
}

bool hasDirectives(const SourceFile &File, std::string_view Name) {
  const Statement *Callee = functionCalled(File, Name);
  return Callee && std::ranges::count(Callee->all(), Statement::Directive,
                                      &Statement::Is);
}

bool mayDeviceWrite(const SourceFile &File, const Path &Variable) {
  for (const Statement *Each : File.root().all())
    if (contains(Each->Head, Variable.back()))
      for (const Mention &Use : mentionsIn(*Each, File.Layout))
        if (std::ranges::count(Use.Names, Variable.back()) &&
            Use.Does != Mention::Read &&
            (regionOf(*Each) ||
             (Use.Does == Mention::Passed && !Use.Subscripts.empty()) ||
             (Use.Does == Mention::Passed && !isOneOf(Use.Callee, Harmless))))
          return true;
  return false;
}

bool isInMacro(const SourceFile &File, std::string_view Name) {
  for (const Statement *Each : File.root().all())
    if (Each->Is == Statement::Foreign) {
      std::string Line = File.spell(Each->Head).substr(1);
      if (File.isFortran())
        Line = lowerCase(Line);
      std::ranges::replace(Line, '#', ' ');
      std::vector<Token> Words = tokenize(Line, Form::C);
      if (!Words.empty() && Words[0] == "define" && contains(Words, Name))
        return true;
    }
  return false;
}

} // namespace acctwin::cure
