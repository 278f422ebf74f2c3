// Tells apart files that the compiler knew by one name.
#include "lib/source/BuiltFiles.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <sstream>

namespace acctwin {

void BuiltFiles::add(std::string_view Name, BuiltFile File) {
  auto [Begin, End] = ByName.equal_range(Name);
  if (std::none_of(Begin, End,
                   [&](const auto &Each) { return Each.second == File; }))
    ByName.emplace(Name, std::move(File));
}

const BuiltFile *BuiltFiles::find(const Place &Where,
                                  std::string_view Source) const {
  auto [Begin, End] = ByName.equal_range(Where.File);
  if (std::distance(Begin, End) == 1)
    return &Begin->second;
  const BuiltFile *Found = nullptr;
  for (; Begin != End; ++Begin) {
    std::istringstream In(contentsOf(Begin->second.Path).value_or(""));
    std::string Line;
    for (uint32_t Left = Where.Line; Left > 0; --Left)
      if (!std::getline(In, Line))
        Line.clear();
    if (!isSameLine(Line, std::string(Source)))
      continue;
    if (Found)
      return nullptr;
    Found = &Begin->second;
  }
  return Found;
}

std::optional<std::string> contentsOf(const std::string &Path) {
  // Reading a pipe would wait for ever.
  if (std::error_code Ignored; !std::filesystem::is_regular_file(Path, Ignored))
    return std::nullopt;
  std::ifstream In(Path, std::ios::binary);
  if (!In)
    return std::nullopt;
  std::ostringstream Bytes;
  Bytes << In.rdbuf();
  return Bytes.str();
}

// A recorded line is trimmed, may be cut short, and includes its continuation.
// Its bytes that were not UTF-8 have been replaced, so only ASCII is compared.
bool isSameLine(std::string OnDisk, std::string Recorded) {
  for (std::string *Text : {&OnDisk, &Recorded})
    std::erase_if(*Text, [](char Letter) {
      return static_cast<unsigned char>(Letter) > 0x7f ||
             std::string_view(" \t\r\\&.").find(Letter) != std::string::npos;
    });
  return !OnDisk.empty() &&
         (OnDisk.starts_with(Recorded) || Recorded.starts_with(OnDisk));
}

} // namespace acctwin
