// Where the run that wrote a golden file came from.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace acctwin::golden {

struct Origin {
  struct Fact {
    std::string Name; ///< "compiler"
    std::string Value;
  };

  uint32_t Rank = 0;
  uint32_t Ranks = 1; ///< 0 if the launcher did not say.
  /// Any may be absent. All but "job" are only for people to read.
  std::vector<Fact> Facts;

  /// Adds a fact, unless \p Value is empty.
  void add(std::string_view Name, std::string_view Value);
  /// Adds the program's name, the host, the process and the date.
  void addThisProcess();

  /// Equal in the files of one job's ranks; empty if the file does not say.
  std::string job() const;

  /// A line for each fact, such as "host: node17", and one for the rank.
  std::vector<std::string> describe() const;
  std::string inOneLine() const;

  std::string encode() const;
  /// Empty if \p Payload is malformed.
  static std::optional<Origin> decode(std::string_view Payload);
};

} // namespace acctwin::golden
