// Reads source files, and checks them against what the report recorded.
#include "tools/acctwin/report/Excerpt.h"

#include "lib/source/BuiltFiles.h"

#include <filesystem>
#include <fstream>

namespace acctwin::tool {

std::string tidied(std::string_view Line) {
  constexpr size_t Longest = 240, TabStop = 8;
  if (Line.ends_with('\r'))
    Line.remove_suffix(1);
  std::string Text;
  for (char Letter : Line.substr(0, Longest)) {
    if (Letter == '\t')
      Text.append(TabStop - Text.size() % TabStop, ' ');
    else
      Text += Letter;
  }
  return Line.size() > Longest ? Text + "..." : Text;
}

std::map<uint64_t, std::string> excerpt(const std::string &File, uint64_t Line,
                                        const std::string &Recorded,
                                        unsigned Before, unsigned After) {
  std::map<uint64_t, std::string> Lines;
  // Reading a pipe would wait for ever.
  if (std::error_code Ignored;
      std::filesystem::is_regular_file(File, Ignored)) {
    std::ifstream In(File, std::ios::binary);
    std::string Text;
    for (uint64_t Number = 1; Number <= Line + After && std::getline(In, Text);
         ++Number)
      if (Number + Before >= Line)
        Lines[Number] = tidied(Text);
  }
  if (Lines.contains(Line) &&
      (Recorded.empty() || isSameLine(Lines[Line], Recorded)))
    return Lines;
  if (Recorded.empty())
    return {};
  return {{Line, Recorded}};
}

} // namespace acctwin::tool
