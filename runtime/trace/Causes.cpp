// Words the findings of a traced twin.
#include "runtime/trace/Causes.h"
#include "runtime/track/WrongValues.h"

#include <algorithm>
#include <fmt/core.h>

namespace acctwin::runtime {

Culprit localCulprit(const NamedMemory &Variable, Address At) {
  Culprit Result{{Variable.Name, Variable.Name}, !Variable.ElementSize};
  if (Variable.ElementSize)
    Result.Element = fmt::format(
        "element {} of {}", (At - Variable.Memory.Begin) / Variable.ElementSize,
        Variable.Name);
  return Result;
}

static Finding start(const Launch &Region, FindingKind Kind,
                     const Culprit &Value, std::string Text) {
  return {Region.place(), Kind, Value.Variable, std::move(Text), Region.Number};
}

static Note accessNote(const Statement &Access, std::string_view Who,
                       const Culprit &Value) {
  const char *Verb = Access.Flags & Statement::Updates  ? "updates"
                     : Access.Flags & Statement::Writes ? "writes"
                                                        : "reads";
  return {placeOf(Access),
          fmt::format("{} {} {}: {}", Who, Verb, Value.Element, Access.Text)};
}

static MappingRef mappingOf(const Launch &Region, const Culprit &Value) {
  return Value.Storage
             ? Region.Device->Table.findByDevice(Value.Storage->begin())
             : nullptr;
}

static Remedy remedyOf(Remedy::Kind What, const Launch &Region,
                       const Statement &Access, const Culprit &Value) {
  MappingRef Mapped = mappingOf(Region, Value);
  if (!Mapped)
    return {What, placeOf(Access)};
  return {What, placeOf(Access), Mapped->MappedAt,
          std::string(Mapped->Storage->Spelling.Name)};
}

static std::string raceRemedy(const Launch &Region, const Statement &First,
                              const Statement &Second, const Culprit &Value) {
  const std::string &Name = Value.Variable;
  bool BothUpdate = First.Flags & Second.Flags & Statement::Updates;
  if (BothUpdate && First.Line != Second.Line)
    return fmt::format(
        "make this loop 'seq'; or, if the updates may come in any order, make "
        "them 'atomic' or add a 'reduction' clause for '{}'",
        Name);
  if (BothUpdate)
    return Value.IsScalar
               ? fmt::format("add a 'reduction' clause for '{}' to this loop",
                             Name)
               : fmt::format("make the update 'atomic', or add a 'reduction' "
                             "clause for '{}' to this loop",
                             Name);
  if ((First.Flags | Second.Flags) & Statement::Atomic)
    return "make both accesses 'atomic'";
  if (Value.Storage &&
      std::ranges::any_of(Region.UsedGlobals.all(), [&](const Global *Each) {
        return Each->Storage.get() == Value.Storage;
      }))
    return fmt::format(
        "routines share the global '{}', and no clause can give each iteration "
        "its "
        "own; pass a local variable instead, or make this loop 'seq'",
        Name);
  // A clause takes a whole struct.
  std::string Whole = Name.substr(0, Name.find_first_of(".%"));
  if (Second.Flags & Statement::Writes &&
      !(Second.Flags & Statement::Updates) &&
      (First.Flags & Statement::Writes || Value.IsScalar))
    return fmt::format("if each iteration needs its own, add 'private({})' to "
                       "this loop",
                       Whole);
  return "its iterations depend on each other; make this loop 'seq'";
}

Finding race(const Launch &Region, const Nesting &Loops, Time Earlier,
             const Statement &First, const Statement &Second,
             const Culprit &Value) {
  const Statement *Loop = Loops.loopBetween(Earlier);
  Finding Found = start(Region, FindingKind::Race, Value,
                        fmt::format("{} race on '{}'",
                                    Loop ? "parallel iterations" : "gangs",
                                    Value.Variable));
  Found.Notes = {
      accessNote(First, Loops.describe(Earlier, Earlier), Value),
      accessNote(Second, Loops.describe(Loops.now(), Earlier), Value)};
  if (Loop && !(Loop->Flags & Statement::Proved))
    Found.Cure = {Remedy::Kind::Unshare,
                  placeOf(Second),
                  placeOf(*Loop),
                  {},
                  placeOf(First)};
  if (Loop && Loop->Flags & Statement::Proved)
    Found.Notes.push_back(
        {placeOf(*Loop),
         "two of the region's names reach this memory, which the language lets "
         "a compiler rule out; pass separate arrays"});
  else if (Loop)
    Found.Notes.push_back(
        {placeOf(*Loop), raceRemedy(Region, First, Second, Value)});
  else if (Loops.areBothRedundant(Earlier))
    Found.Notes.push_back({Region.place(),
                           "every gang runs the code outside gang loops; move "
                           "it to a 'serial' region"});
  else
    Found.Notes.push_back({Region.place(),
                           "gangs do not wait for each other; end the region "
                           "between the two accesses, or use 'kernels'"});
  return Found;
}

Finding staleOnDevice(const Launch &Region, const Statement &Read,
                      const Culprit &Value) {
  Finding Found =
      start(Region, FindingKind::StaleOnDevice, Value,
            fmt::format(
                "the region reads '{}', which the host changed and never sent",
                Value.Variable));
  Found.Notes.push_back(accessNote(Read, "the region", Value));
  if (MappingRef Mapped = mappingOf(Region, Value))
    adviseOnSending(*Mapped, Value.IsScalar ? Value.Variable : "", Found);
  return Found;
}

Finding uninitialized(const Launch &Region, const Statement &Read,
                      const Culprit &Value) {
  Finding Found = start(
      Region, FindingKind::Uninitialized, Value,
      fmt::format("the region reads '{}' where nothing has written it on the "
                  "device",
                  Value.Variable));
  Found.Notes.push_back(accessNote(Read, "the region", Value));
  if (MappingRef Mapped = mappingOf(Region, Value))
    Found.Notes.push_back(
        {Mapped->MappedAt,
         Mapped->quote() + " was mapped here with no values; to give it the "
                           "host's, use 'copyin' or 'copy'"});
  if (Value.Storage)
    Found.Cure = remedyOf(Remedy::Kind::CopyIn, Region, Read, Value);
  return Found;
}

/// Clang numbers the names that one function declares twice.
static std::string nameAsWritten(std::string_view Name, std::string_view Line) {
  while (Line.find(Name) == Line.npos && std::isdigit(Name.back()))
    Name.remove_suffix(1);
  return std::string(Name);
}

Finding unsetLocal(const Launch &Region, const Statement &Read,
                   const NamedMemory &Variable, Address At) {
  bool IsLocal = Variable.How == abi::Sharing::Local;
  std::string Name =
      IsLocal ? nameAsWritten(Variable.Name, Read.Text) : Variable.Name;
  NamedMemory Renamed = Variable;
  Renamed.Name = Name.c_str();
  Finding Found = uninitialized(Region, Read, localCulprit(Renamed, At));
  if (IsLocal)
    Found.Notes.push_back(
        {placeOf(Read), "a local variable starts with no value; set it first"});
  else
    Found.Notes.push_back({Region.place(),
                           "a 'private' copy starts with no value; use "
                           "'firstprivate' or 'reduction', or set it first"});
  if (!IsLocal)
    Found.Cure = {Remedy::Kind::SetOwnCopy};
  return Found;
}

Finding assumedReduction(const Launch &Region, const Statement &Loop,
                         const NamedMemory &Variable) {
  Finding Found = start(
      Region, FindingKind::Race, localCulprit(Variable, Variable.Memory.Begin),
      fmt::format("'{}' has no 'reduction' clause; acctwin supplies one, "
                  "as NVIDIA's compilers do, but others will not",
                  Variable.Name));
  Found.Level = Severity::Warning;
  Found.Notes.push_back(
      {placeOf(Loop),
       fmt::format("add a 'reduction' clause for '{}' to this loop",
                   Variable.Name)});
  return Found;
}

Finding outsideSection(const Launch &Region, const Statement &Access,
                       const Culprit &Value) {
  const Block &Storage = *Value.Storage;
  std::string Section = Storage.Spelling.quote(Storage.memory());
  Finding Found =
      start(Region, FindingKind::NotPresent, Value,
            fmt::format("the region uses '{}' outside {}, the part that is "
                        "present",
                        Value.Variable, Section));
  Found.Notes.push_back(accessNote(Access, "the region", Value));
  if (MappingRef Mapped = mappingOf(Region, Value))
    Found.Notes.push_back(
        {Mapped->MappedAt,
         Section + " was mapped here; widen this clause" +
             Storage.Spelling.adviseOnLength(Storage.memory())});
  Found.Cure = remedyOf(Remedy::Kind::Widen, Region, Access, Value);
  return Found;
}

Finding nullPointer(const Launch &Region, const Statement &Access) {
  Finding Found{Region.place(),
                FindingKind::NotPresent,
                {},
                "the region uses a null pointer",
                Region.Number};
  std::string_view Line = Access.Text;
  for (const Binding &Bound : Region.Bindings)
    if (Bound.Indirect && !Bound.Value &&
        (Found.Variable.empty() || Line.find(Bound.Use->Name) != Line.npos))
      Found.Variable = Bound.Use->Name;
  if (!Found.Variable.empty())
    Found.Text =
        fmt::format("the region uses '{}', which is null", Found.Variable);
  Found.Notes.push_back({placeOf(Access), fmt::format("here: {}", Line)});
  return Found;
}

} // namespace acctwin::runtime
