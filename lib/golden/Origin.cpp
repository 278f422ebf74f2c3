// Gathers, encodes and decodes a golden file's origin.
#include "lib/golden/Origin.h"

#include "lib/golden/Fields.h"

#include <algorithm>
#include <cerrno>
#include <ctime>
#include <sys/utsname.h>
#include <unistd.h>

namespace acctwin::golden {

static constexpr size_t MaxFacts = 1024;

static std::string currentDate() {
  std::time_t Now = std::time(nullptr);
  std::tm Parts;
  char Text[32];
  if (!gmtime_r(&Now, &Parts))
    return {};
  return {Text, std::strftime(Text, sizeof Text, "%FT%TZ", &Parts)};
}

void Origin::add(std::string_view Name, std::string_view Value) {
  if (!Value.empty())
    Facts.push_back({std::string(Name), std::string(Value)});
}

void Origin::addThisProcess() {
  add("program", program_invocation_short_name);
  if (utsname System; uname(&System) == 0) {
    add("host", System.nodename);
    add("machine", System.machine);
  }
  add("process", std::to_string(getpid()));
  add("date", currentDate());
}

std::string Origin::job() const {
  auto Found = std::ranges::find(Facts, "job", &Fact::Name);
  return Found == Facts.end() ? "" : Found->Value;
}

std::vector<std::string> Origin::describe() const {
  std::vector<std::string> Lines;
  Lines.reserve(Facts.size() + 1);
  for (const Fact &Each : Facts)
    Lines.push_back(Each.Name + ": " + Each.Value);
  Lines.push_back("rank: " + std::to_string(Rank) +
                  (Ranks ? " of " + std::to_string(Ranks) : ""));
  return Lines;
}

std::string Origin::inOneLine() const {
  std::string Text;
  for (const std::string &Line : describe())
    Text += (Text.empty() ? "" : "; ") + Line;
  return Text;
}

std::string Origin::encode() const {
  std::string Payload;
  appendNumber(Payload, Rank);
  appendNumber(Payload, Ranks);
  for (const Fact &Each : Facts) {
    appendString(Payload, Each.Name);
    appendString(Payload, Each.Value);
  }
  return Payload;
}

std::optional<Origin> Origin::decode(std::string_view Payload) {
  FieldReader Fields(Payload);
  Origin Result;
  Result.Rank = Fields.number<uint32_t>();
  Result.Ranks = Fields.number<uint32_t>();
  while (!Fields.atEnd() && Result.Facts.size() < MaxFacts) {
    std::string_view Name = Fields.string();
    Result.Facts.push_back({std::string(Name), std::string(Fields.string())});
  }
  if (!Fields.isExact())
    return std::nullopt;
  return Result;
}

} // namespace acctwin::golden
