// Parses the JSON description of a site.
#include "runtime/site/Directive.h"
#include "lib/base/Error.h"
#include "lib/session/Session.h"

#include <mutex>
#include <nlohmann/json.hpp>

namespace acctwin::runtime {
using Json = nlohmann::json;

template <class Enum>
static Enum word(const Json &Object, const char *Key, Enum Default) {
  std::string Text = Object.value(Key, abi::spell(Default));
  if (std::optional<Enum> Value = abi::parseWord<Enum>(Text))
    return *Value;
  throw Error("unknown " + std::string(Key) + " '" + Text + "'");
}

static const ElementType *elementType(const Json &Object, const Clause &Of) {
  const ElementType *Bytes = &scalarType(ScalarKind::Byte);
  auto Given = Object.find("type");
  if (Given == Object.end() || Given->is_null())
    return Bytes;
  std::string Problem;
  if (const ElementType *Type = internElementType(Given->dump(), &Problem))
    return Type->size() ? Type : Bytes;
  warn("'" + Of.Name + "' is treated as plain bytes: " + Problem);
  return Bytes;
}

static void parseUse(const Json &Object, Clause &Result) {
  Result.Pass = word(Object, "pass", abi::Passing::Shared);
  Result.Named = Object.value("named", false);
  Result.Written = Object.value("written", false);
  Result.AddedTo = Object.value("added to", false);
  Result.Sets = Object.value("sets", false);
  Result.Bounded = Object.value("bounded", false);
  Result.Distinct = Object.value("distinct", false);
  Result.AtomicSums = Object.value("atomic sums", false);
  Result.Open = Object.value("open", "");
  if (auto Member = Object.find("member"); Member != Object.end()) {
    auto Offset = Member->at(0).get<uint64_t>();
    Result.Member = {Offset, Offset + Member->at(1).get<uint64_t>()};
  }
  if (auto Numbers = Object.find("roundings"); Numbers != Object.end())
    for (const Json &Number : *Numbers)
      Result.Roundings.push_back(Number.get<int64_t>());
}

static Clause parseClause(const Json &Object) {
  Clause Result;
  Result.Kind = word(Object, "clause", ClauseKind::Use);
  Result.OperandCount = Object.value("operands", 0U);
  Result.Name = Object.value("name", "");
  Result.Category = word(Object, "category", abi::Category::Scalar);
  Result.Type = elementType(Object, Result);
  Result.ElementSize = Object.value("size", Result.Type->size());
  Result.Dimensions = Object.value("dims", "");
  if (Object.contains("rank"))
    Result.Rank = Object.value("rank", 0U);
  Result.DescriptorSize = Object.value("descriptor", 0U);
  Result.Whole = Object.value("whole", false);
  Result.Unsized = Object.value("unsized", false);
  Result.Given = {Object.value("const", false), Object.value("zero", false),
                  Object.value("alwaysin", false),
                  Object.value("alwaysout", false)};
  if (Result.Kind == ClauseKind::Use)
    parseUse(Object, Result);
  return Result;
}

static void parseRegion(const Json &Object, Directive &Result) {
  Result.Ordinal = Object.value("ordinal", 0U);
  Result.GangLoops = Object.value("gang loops", false);
  Result.DeviceFma = Object.value("device fma", false);
  Result.WritesElsewhere = Object.value("writes elsewhere", false);
  Result.AtomicSumsElsewhere = Object.value("atomic sums elsewhere", false);
  Result.OpenElsewhere = Object.value("open elsewhere", "");
  Result.NoTwin = Object.value("no twin", "");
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
  Result->Kind = word(Object, "directive", DirectiveKind::Unit);
  Result->File = Object.value("file", "");
  Result->Line = Object.value("line", 0U);
  Result->Function = Object.value("function", "");
  Result->Source = Object.value("source", "");
  rememberSource(Result->place(), Result->Source);
  Result->Compare = word(Object, "compare", abi::CompareMode::Off);
  Result->Compiler = Object.value("compiler", "");
  Result->Flags = Object.value("flags", "");
  if (auto Clauses = Object.find("clauses"); Clauses != Object.end())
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
