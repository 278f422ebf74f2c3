// Places `update` and `wait` directives.
//
// A transfer is right only if its source is current at every pass. So a send
// follows the host's write, a fetch precedes the host's read, and each names
// just what that statement touches, unless all of the source is current.
#include "lib/cure/Case.h"
#include "lib/cure/Sections.h"

#include <algorithm>
#include <fmt/core.h>

namespace acctwin::cure {
namespace {

/// Refuses if the source shows none, as when a macro makes it.
const Statement &functionOf(const Statement &Inner) {
  const Statement *Found = Inner.nearest(Statement::Function);
  if (!Found)
    refuse("the source does not show the function that holds it");
  return *Found;
}

bool isSameText(std::string One, std::string Other) {
  std::erase(One, ' ');
  std::erase(Other, ' ');
  return One == Other;
}

class Updater {
public:
  explicit Updater(Case &Bug)
      : Bug(Bug), Mapping(Bug.findDirective(Bug.Cure.Directive)) {}

  /// All that is mapped of \p Use, as a clause at \p At would spell it, or
  /// empty.
  std::string whole(Editor &File, const Mention &Use,
                    const Statement &At) const;
  std::string directive(Editor &File, std::string_view Clause,
                        const std::string &Section, const Statement &At) const;
  /// The host's statements in \p Function that may write the mapped data.
  std::vector<Mention> writers(Editor &File, const Path &Variable,
                               const Statement &Function) const;
  /// Sends after each of \p Writers that has no send yet. Empty if all have.
  std::string sendAfter(Editor &File,
                        const std::vector<Mention> &Writers) const;

  Case &Bug;
  const std::optional<Spot> Mapping;

private:
  bool isMappedBeside(const Statement &At) const {
    return Mapping && Mapping->At.nearest(Statement::Function) ==
                          At.nearest(Statement::Function);
  }
};

std::string Updater::whole(Editor &File, const Mention &Use,
                           const Statement &At) const {
  // A member of an array of structs stands for that array.
  for (Path Names = Use.Names;
       Mapping && &Mapping->File == &File && !Names.empty(); Names.pop_back())
    for (const Item &Mapped :
         itemsOf(Mapping->At, MappingClauses, Names, File.Layout))
      if (Names == pathOf(Bug.Cure.MappedName, File.Layout) &&
          (Names == Use.Names || Bug.Cure.What == Remedy::Kind::Fetch) &&
          (!Mapped.Subscripts.empty() || File.isFortran() ||
           Use.Subscripts.empty()) &&
          meansTheSame(File, Mapped.Whole, Mapping->At, At))
        return File.spell(Mapped.Whole);
  if (contains(Use.Name, "[") || contains(Use.Name, "("))
    return {};
  std::optional<Declaration> Declared =
      findDeclaration(Use.Names[0], At, File.Layout);
  bool IsWhole = Declared && Use.Names.size() == 1;
  if (std::optional<Declaration> Used =
          findDeclaration(Use.Names[0], *Use.In, File.Layout);
      Used && (!Declared || Used->Name != Declared->Name))
    return {};
  if (File.isFortran() ? !IsWhole || Declared->Extents.empty() ||
                             !contains(Declared->Extents.back(), "*")
      : IsWhole        ? !Declared->IsPointer && !contains(Declared->Type, "<")
                       : Use.Subscripts.empty() && Use.Does != Mention::Passed)
    return File.spell(Use.Name);
  for (const Statement *Each : functionOf(At).all())
    for (const Item &Other :
         itemsOf(*Each, "copy copyin copyout create present", Use.Names,
                 File.Layout))
      if (!Other.Subscripts.empty() &&
          meansTheSame(File, Other.Whole, *Each, At))
        return File.spell(Other.Whole);
  return {};
}

std::string Updater::directive(Editor &File, std::string_view Clause,
                               const std::string &Section,
                               const Statement &At) const {
  bool HasQueues =
      std::ranges::any_of(File.root().all(), [](const Statement *Each) {
        return has(*Each, "async");
      });
  bool IsPresent =
      isMappedBeside(At) && !has(Mapping->At, "if") && Mapping->At.encloses(At);
  return fmt::format("update {}({}){}{}", Clause, Section,
                     IsPresent ? "" : " if_present", HasQueues ? " wait" : "");
}

std::vector<Mention> Updater::writers(Editor &File, const Path &Variable,
                                      const Statement &Function) const {
  std::vector<Mention> All = mentionsOf(Variable, Function, File.Layout);
  std::erase_if(All, [&](const Mention &Use) {
    if (isMappedBeside(*Use.In) &&
        (isConstruct(Mapping->At.Head) ? !Mapping->At.encloses(*Use.In)
                                       : Use.In->Begin < Mapping->At.Begin))
      return true;
    const Statement *Around = Use.In->nearest(Statement::Directive);
    return Use.Does == Mention::Read || regionOf(*Use.In) ||
           Use.In->nearest(Statement::Function) != &Function ||
           (Around && starts(*Around, "host_data")) ||
           (Use.Does == Mention::Passed &&
            (hasDirectives(File, Use.Callee) ||
             isOneOf(Use.Callee, "free fwrite printf fprintf")));
  });
  return All;
}

/// The item of an `update` that stands next to \p Of, among other directives.
std::optional<Item> updateBeside(const SourceFile &File, const Statement &Of,
                                 std::string_view Clause,
                                 const Path &Variable) {
  const auto &Siblings = Of.Parent->Children;
  ptrdiff_t Step = Clause == "device" ? 1 : -1;
  for (ptrdiff_t At =
           std::ranges::find(Siblings, &Of) - Siblings.begin() + Step;
       At >= 0 && At < std::ssize(Siblings); At += Step) {
    const Statement &Next = *Siblings[At];
    if (starts(Next, "update") && !has(Next, "if"))
      for (Item &Found : itemsOf(Next, Clause, Variable, File.Layout))
        return std::move(Found);
    if (!starts(Next, "update wait") &&
        (Next.Is == Statement::Label || !isHostOnly(File, Next)))
      break;
  }
  return std::nullopt;
}

std::string Updater::sendAfter(Editor &File,
                               const std::vector<Mention> &Writers) const {
  std::string Done;
  for (const Mention &Write : Writers) {
    const Statement &Last = hoisted(File, *Write.In);
    std::string Whole = whole(File, Write, Last),
                Section = sectionReached(File, Write, Last);
    std::optional<Item> Next = updateBeside(File, Last, "device", Write.Names);
    if (std::string Sent = Next ? File.spell(Next->Whole) : "";
        Next && (Next->Subscripts.empty() || isSameText(Sent, Section) ||
                 isSameText(Sent, Whole)))
      continue;
    if (Section.empty() && !Bug.Cure.IsMixed)
      Section = Whole;
    if (Section.empty() ||
        (Last.Is != Statement::Simple && !isHostOnly(File, Last)))
      refuse(fmt::format("the source does not show which part of '{}' the host "
                         "changes, and to send more could overwrite results",
                         File.spell(Write.Name)));
    std::string Added = directive(File, "device", Section, Last);
    File.insertAfter(Last, Added);
    if (Done.find(Added) == Done.npos)
      Done += fmt::format("{} '{}'", Done.empty() ? "add" : " and", Added);
  }
  return Done.empty() ? "" : Done + " after the host's write";
}

/// The mention of the finding's data in the statements of one line.
Mention readAt(Case &Bug, Editor &File,
               const std::vector<const Statement *> &Line) {
  Path Variable = pathOf(Bug.Found.Variable, File.Layout);
  std::vector<Mention> Arrays;
  for (const Statement *Each : Line)
    for (Mention &Use : mentionsIn(*Each, File.Layout)) {
      if (Use.Does == Mention::Assigned || Use.Names.empty())
        continue;
      if (overlap(Use.Names, Variable))
        return std::move(Use);
      std::optional<Declaration> Declared =
          findDeclaration(Use.Names[0], *Each, File.Layout);
      if (Declared &&
          (Declared->IsPointer || !Declared->Extents.empty() ||
           Use.Names.size() > 1 || (File.isFortran() && Declared->IsParameter)))
        Arrays.push_back(std::move(Use));
    }
  // A routine may have its own name for the data.
  if (Arrays.empty() ||
      !findDeclaration(Arrays[0].Names[0], *Arrays[0].In, File.Layout)
           ->IsParameter ||
      std::ranges::count(Arrays, Arrays[0].Names, &Mention::Names) !=
          std::ssize(Arrays))
    refuse(fmt::format("it is not clear what the statement calls '{}'",
                       Bug.Found.Variable));
  return Arrays[0];
}

std::vector<const Statement *> statementsAt(Editor &File, const Place &Where) {
  std::vector<const Statement *> Line = File.at(Where.Line);
  std::erase_if(Line, [](const Statement *Each) {
    return Each->Is == Statement::Function ||
           !Each->nearest(Statement::Function);
  });
  if (Line.empty())
    refuse(fmt::format("{}:{} has no statement of its own", Where.File,
                       Where.Line));
  return Line;
}

} // namespace

std::string send(Case &Bug) {
  Updater Plan(Bug);
  Editor &File = Bug.fileOf(Bug.Found.Where);
  const Statement &Reader = *statementsAt(File, Bug.Found.Where).front();
  Path Variable = pathOf(Bug.Found.Variable, File.Layout);
  std::vector<std::pair<Editor *, std::vector<Mention>>> Searched{
      {&File, Plan.writers(File, Variable, functionOf(Reader))}};
  // A later write matters only if a loop leads back to the reader.
  std::erase_if(Searched[0].second, [&](const Mention &Write) {
    const Statement *Loop = Reader.nearest(Statement::Loop);
    while (Loop && !Loop->encloses(*Write.In))
      Loop = Loop->Parent->nearest(Statement::Loop);
    return Bug.Cure.What == Remedy::Kind::Send &&
           Write.In->Begin > Reader.Begin && !Loop;
  });
  if (const Statement *Outer =
          Plan.Mapping ? Plan.Mapping->At.nearest(Statement::Function)
                       : nullptr;
      Outer && Outer != Reader.nearest(Statement::Function)) {
    Editor &Other = Plan.Mapping->File;
    Path Mapped = pathOf(Bug.Cure.MappedName, Other.Layout);
    Searched.emplace_back(&Other,
                          Plan.writers(Other,
                                       overlap(Mapped, Variable) &&
                                               Variable.size() > Mapped.size()
                                           ? Variable
                                           : Mapped,
                                       *Outer));
  }
  // A call that is given the data may only read it, so assignments come first.
  for (bool Passes : {false, true})
    for (auto [In, Writers] : Searched) {
      std::erase_if(Writers, [&](const Mention &Each) {
        return (Each.Does == Mention::Passed) != Passes;
      });
      if (Passes && Writers.size() > 1)
        break;
      if (std::string Done = Plan.sendAfter(*In, Writers); !Done.empty())
        return Done;
    }

  std::vector<Mention> Uses = mentionsOf(Variable, Reader, File.Layout);
  std::string Section = Uses.empty() ? "" : Plan.whole(File, Uses[0], Reader);
  if (Section.empty() || Bug.Cure.IsMixed ||
      Bug.Cure.What != Remedy::Kind::Send || mayDeviceWrite(File, Variable))
    refuse(fmt::format("it is not clear where the host writes '{}', and a send "
                       "elsewhere could overwrite results",
                       Bug.Found.Variable));
  std::string Added = Plan.directive(File, "device", Section, Reader);
  File.insertBefore(Reader, Added);
  return fmt::format("add '{}' before the region", Added);
}

std::string sendLess(Case &Bug) {
  Updater Plan(Bug);
  Spot Update = Bug.directiveAt(Bug.Cure.Other);
  Editor &File = Update.File;
  Path Variable = pathOf(Bug.Cure.MappedName, File.Layout);
  std::vector<Item> Sent = itemsOf(Update.At, "device", Variable, File.Layout);
  std::string Sections;
  for (const Mention &Write :
       Plan.writers(File, Variable, functionOf(Update.At))) {
    const Statement &Last = hoisted(File, *Write.In);
    std::optional<Item> Next = updateBeside(File, Last, "device", Variable);
    if (!Next || Next->In != &Update.At)
      continue;
    std::string Section = sectionReached(File, Write, Last);
    if (Section.empty() ||
        !meansTheSame(File, Write.Name, *Write.In, Update.At))
      refuse(fmt::format(
          "the source does not show which part of '{}' the host changes",
          Bug.Cure.MappedName));
    if (Sections.find(Section) == Sections.npos)
      Sections += (Sections.empty() ? "" : ", ") + Section;
  }
  // A routine that is called before the send may write more.
  const Statement *Before = Update.At.previous();
  if (Sent.size() != 1 || Sections.empty() || !Before ||
      !isHostOnly(File, *Before) ||
      isSameText(Sections, File.spell(Sent[0].Whole)))
    refuse("it is not clear what this send is meant to carry");
  File.change(Sent[0], "device", Sections);
  return fmt::format("send only '{}'", Sections);
}

std::string fetch(Case &Bug) {
  Updater Plan(Bug);
  Editor &File = Bug.fileOf(Bug.Cure.Use);
  std::vector<const Statement *> Line = statementsAt(File, Bug.Cure.Use);
  // The host may run a region itself, or read for its clauses.
  const Statement *Region = regionOf(*Line.back());
  Mention Read = readAt(Bug, File, Region ? Region->all() : Line);
  const Statement &First = Region ? *Region : hoisted(File, *Read.In);
  if (!Region && First.Is == Statement::Loop && !isHostOnly(File, First))
    refuse("the value is read at each test of a loop that launches regions");

  std::string Section = Region ? "" : sectionReached(File, Read, First);
  bool IsReadLater = false;
  for (const Mention &Use :
       mentionsOf(Read.Names, functionOf(First), File.Layout)) {
    if (First.encloses(*Use.In) && !equal(Use.Whole, Read.Whole))
      Section.clear();
    IsReadLater |= Use.In->Begin >= First.End && !regionOf(*Use.In);
  }
  // In a loop of host code, each pass would undo the writes of the last.
  const Statement *Around = First.Parent->nearest(Statement::Loop);
  bool IsWrittenAround =
      Around &&
      !std::ranges::count(Around->all(), Statement::Directive,
                          &Statement::Is) &&
      std::ranges::any_of(mentionsOf(Read.Names, *Around, File.Layout),
                          [](const Mention &Use) {
                            return Use.Does == Mention::Assigned ||
                                   Use.Does == Mention::Updated;
                          });
  std::string Whole = Plan.whole(File, Read, First);
  if ((Section.empty() || IsReadLater) && !Bug.Cure.IsMixed && !Whole.empty())
    Section = Whole;
  if (Section.empty() || IsWrittenAround)
    refuse(fmt::format(
        "the source does not show a section of '{}' that holds what the "
        "host reads and nothing that it has changed",
        File.spell(Read.Name)));
  if (std::optional<Item> Short = updateBeside(File, First, "self", Read.Names);
      Short && Section == Whole && Short->In == First.previous() &&
      !isSameText(File.spell(Short->Whole), Whole)) {
    File.change(*Short, "self", Whole);
    return fmt::format("widen the update to '{}'", Whole);
  }
  std::string Added = Plan.directive(File, "self", Section, First);
  File.insertBefore(First, Added);
  return fmt::format("add '{}' before the host's read", Added);
}

std::string addWait(Case &Bug) {
  // Only a number is sure to name the same queue at another place.
  std::string Wait = "wait";
  if (std::optional<Spot> Queued = Bug.findDirective(Bug.Cure.Other))
    for (const Clause &Each : clausesOf(Queued->At))
      if (Each.Name == "async" && Each.Arguments.size() == 1 &&
          Each.Arguments[0].size() == 1 && Each.Arguments[0][0].isNumber())
        Wait += "(" + Each.Arguments[0][0].Text + ")";
  Editor &File = Bug.fileOf(Bug.Found.Where);
  const Statement *Next = statementsAt(File, Bug.Found.Where).front();
  if (Bug.Cure.What == Remedy::Kind::WaitAtEnd && starts(*Next, "data")) {
    while (!Next->Children.empty() &&
           (Next->Is == Statement::Block || starts(*Next, "data")) &&
           Next->Children.back()->Is == Statement::Block)
      Next = Next->Children.back();
    if (Next->Children.empty())
      refuse("the construct is empty");
    File.insertAfter(*Next->Children.back(), "wait");
    return "add 'wait' before the end of the construct";
  }
  if (has(*Next, "async") && !has(*Next, "wait") && !starts(*Next, "data")) {
    File.addClause(*Next, Wait);
    return fmt::format("add the clause '{}'", Wait);
  }
  if (const Statement *Around = Next->Parent->nearest(Statement::Directive);
      Around && starts(*Around, "host_data"))
    Next = Around;
  if (regionOf(*Next))
    Next = regionOf(*Next);
  else if (Next->Is == Statement::Loop && !isHostOnly(File, *Next))
    refuse("the value is used at each test of a loop that queues work");
  else if (Next->Is != Statement::Directive)
    Next = &hoisted(File, *Next);
  File.insertBefore(*Next, Wait);
  return fmt::format("add '{}'", Wait);
}

} // namespace acctwin::cure
