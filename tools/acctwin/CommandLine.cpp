// Picks flags out of a command's words.
#include "tools/acctwin/CommandLine.h"

#include "lib/base/Error.h"

#include <algorithm>
#include <fmt/core.h>

namespace acctwin::tool {

static bool isFlag(const std::string &Word) {
  return Word.size() > 1 && Word[0] == '-';
}

CommandLine::CommandLine(const Words &Arguments) {
  auto Dashes = std::ranges::find(Arguments, "--");
  Mixed.assign(Arguments.begin(), Dashes);
  if (Dashes != Arguments.end())
    Literal.assign(Dashes + 1, Arguments.end());
}

bool CommandLine::takeSwitch(std::string_view Flag) {
  return std::erase(Mixed, Flag) > 0;
}

std::optional<std::string> CommandLine::takeValue(std::string_view Flag) {
  std::optional<std::string> Value;
  std::string Joined = std::string(Flag) + "=";
  for (auto Word = Mixed.begin(); Word != Mixed.end();) {
    if (Word->starts_with(Joined)) {
      Value = Word->substr(Joined.size());
      Word = Mixed.erase(Word);
    } else if (*Word != Flag) {
      ++Word;
    } else if (Word + 1 == Mixed.end()) {
      throw Error(fmt::format("'{}' needs a value", Flag));
    } else {
      Value = Word[1];
      Word = Mixed.erase(Word, Word + 2);
    }
  }
  return Value;
}

Words CommandLine::takeOtherFlags() {
  Words Flags;
  for (const std::string &Word : Mixed)
    if (isFlag(Word))
      Flags.push_back(Word.substr(Word[1] == '-' ? 2 : 1));
  std::erase_if(Mixed, isFlag);
  return Flags;
}

Words CommandLine::operands(size_t Least, size_t Most,
                            std::string_view Usage) const {
  if (auto Flag = std::ranges::find_if(Mixed, isFlag); Flag != Mixed.end())
    throw Error(fmt::format("unknown flag '{}'; usage: {}", *Flag, Usage));
  Words All = Mixed;
  All.insert(All.end(), Literal.begin(), Literal.end());
  if (All.size() < Least || All.size() > Most)
    throw Error(fmt::format("usage: {}", Usage));
  return All;
}

} // namespace acctwin::tool
