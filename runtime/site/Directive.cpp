// Parses the JSON description of a site.
#include "runtime/site/Directive.h"
#include "acctwin/abi/Keys.h"
#include "lib/base/Error.h"
#include "lib/session/Session.h"

#include <mutex>
#include <nlohmann/json.hpp>

namespace acctwin::runtime {
using Json = nlohmann::json;

// A key that is absent reads as false, 0, "" or the default.

static bool read(const Json &Object, abi::Key<abi::Flag> Key) {
  return Object.value(Key.Spelling, false);
}

static uint64_t read(const Json &Object, abi::Key<abi::Number> Key,
                     uint64_t Default = 0) {
  return Object.value(Key.Spelling, Default);
}

static std::string read(const Json &Object, abi::Key<abi::Text> Key) {
  return Object.value(Key.Spelling, "");
}

static std::vector<int64_t> read(const Json &Object,
                                 abi::Key<abi::Numbers> Key) {
  return Object.value(Key.Spelling, std::vector<int64_t>());
}

template <class Enum>
static Enum read(const Json &Object, abi::Key<Enum> Key, Enum Default) {
  std::string Text = Object.value(Key.Spelling, abi::spell(Default));
  if (std::optional<Enum> Value = abi::parseWord<Enum>(Text))
    return *Value;
  throw Error("unknown " + std::string(Key.Spelling) + " '" + Text + "'");
}

static const ElementType *elementType(const Json &Object, const Clause &Of) {
  const ElementType *Bytes = &scalarType(ScalarKind::Byte);
  auto Given = Object.find(key::Type.Spelling);
  if (Given == Object.end() || Given->is_null())
    return Bytes;
  std::string Problem;
  if (const ElementType *Type = internElementType(Given->dump(), &Problem))
    return Type->size() ? Type : Bytes;
  failTool("cannot handle the type of '" + Of.Name + "': " + Problem);
}

static void parseUse(const Json &Object, Clause &Result) {
  Result.Pass = read(Object, key::Pass, abi::Passing::Shared);
  Result.Named = read(Object, key::Named);
  Result.Written = read(Object, key::Written);
  Result.Sets = read(Object, key::Sets);
  Result.Bounded = read(Object, key::Bounded);
  Result.Distinct = read(Object, key::Distinct);
  Result.Unaliased = read(Object, key::Unaliased);
  Result.Restarted = read(Object, key::Restarted);
  Result.Open = read(Object, key::Open);
  if (std::vector<int64_t> Member = read(Object, key::Member); !Member.empty())
    Result.Member = {static_cast<uint64_t>(Member[0]),
                     static_cast<uint64_t>(Member[0] + Member.at(1))};
}

static Clause parseClause(const Json &Object) {
  Clause Result;
  Result.Kind = read(Object, key::Clause, ClauseKind::Use);
  Result.OperandCount = read(Object, key::Operands);
  Result.Name = read(Object, key::Name);
  Result.Category = read(Object, key::Category, abi::Category::Scalar);
  Result.Type = elementType(Object, Result);
  Result.ElementSize = read(Object, key::Size, Result.Type->size());
  Result.Dimensions = read(Object, key::Dimensions);
  if (Object.contains(key::Rank.Spelling))
    Result.Rank = read(Object, key::Rank);
  Result.DescriptorSize = read(Object, key::Descriptor);
  Result.Whole = read(Object, key::Whole);
  Result.Unsized = read(Object, key::Unsized);
  Result.Given = {read(Object, key::Const), read(Object, key::Zero),
                  read(Object, key::AlwaysIn), read(Object, key::AlwaysOut)};
  if (Result.Kind == ClauseKind::Use)
    parseUse(Object, Result);
  return Result;
}

static void parseRegion(const Json &Object, Directive &Result) {
  Result.Ordinal = read(Object, key::Ordinal);
  Result.GangLoops = read(Object, key::GangLoops);
  Result.DeviceFma = read(Object, key::DeviceFma);
  Result.WritesElsewhere = read(Object, key::WritesElsewhere);
  Result.FastMath = read(Object, key::FastMath);
  Result.CallsSteer = read(Object, key::CallsSteer);
  Result.FloatsSteer = read(Object, key::FloatsSteer);
  Result.TwinShares = read(Object, key::TwinShares);
  Result.OpenElsewhere = read(Object, key::OpenElsewhere);
  Result.NoTwin = read(Object, key::NoTwin);
  Result.Selected = options().selectsRegion(Result.place());
  for (const Clause &Use : Result.Clauses) {
    if (Use.Kind != ClauseKind::Use)
      continue;
    Result.Uses.push_back(&Use);
    // The target of a shared pointer is reached by a load from data.
    if (Use.Written && Use.isBehindPointer() &&
        (Use.Pass == abi::Passing::Shared ||
         Use.Pass == abi::Passing::SharedOrValue))
      Result.WritesElsewhere = true;
  }
}

static std::unique_ptr<Directive> parseDirective(const char *Description) {
  Json Object = Json::parse(Description);
  auto Result = std::make_unique<Directive>();
  Result->Kind = read(Object, key::Directive, DirectiveKind::Unit);
  Result->File = read(Object, key::File);
  Result->Line = read(Object, key::Line);
  Result->Function = read(Object, key::Function);
  Result->Source = read(Object, key::Source);
  rememberSource(Result->place(), Result->Source);
  Result->Compare = read(Object, key::Compare, abi::CompareMode::Off);
  Result->Memory = read(Object, key::Memory, abi::MemoryMode::Separate);
  Result->Compiler = read(Object, key::Compiler);
  Result->Flags = read(Object, key::Flags);
  if (auto Clauses = Object.find(key::Clauses.Spelling);
      Clauses != Object.end())
    for (const Json &Item : *Clauses) {
      Clause &Added = Result->Clauses.emplace_back(parseClause(Item));
      Added.FirstOperand = Result->OperandCount;
      Result->OperandCount += Added.OperandCount;
    }
  if (abi::isCompute(Result->Kind))
    parseRegion(Object, *Result);
  return Result;
}

const Directive &directiveOf(abi::Site &Site) {
  std::atomic_ref Parsed(Site.Parsed);
  if (const void *Known = Parsed.load(std::memory_order_acquire))
    return *static_cast<const Directive *>(Known);

  static std::mutex Mutex;
  // Mappings keep views of a site's names after its library is unloaded.
  static auto &All = *new std::vector<std::unique_ptr<Directive>>;
  std::scoped_lock Lock(Mutex);
  if (!Parsed.load(std::memory_order_acquire)) {
    try {
      All.push_back(parseDirective(Site.Description));
    } catch (const std::exception &Problem) {
      failTool(std::string("cannot read a directive's description (") +
               Problem.what() + "); rebuild the program with this acctwin");
    }
    Parsed.store(All.back().get(), std::memory_order_release);
  }
  return *static_cast<const Directive *>(Parsed.load());
}

const Clause *Directive::find(ClauseKind Wanted) const {
  for (const Clause &Candidate : Clauses)
    if (Candidate.Kind == Wanted)
      return &Candidate;
  return nullptr;
}

std::optional<int64_t> Invocation::value(ClauseKind Of) const {
  const Clause *Found = What.find(Of);
  if (!Found || !Found->OperandCount)
    return std::nullopt;
  return static_cast<int64_t>(Operands[Found->FirstOperand]);
}

} // namespace acctwin::runtime
