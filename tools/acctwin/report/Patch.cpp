// The edits say what changed, so a diff needs no search.
#include "tools/acctwin/report/Patch.h"

#include "lib/base/Error.h"

#include <algorithm>
#include <fmt/core.h>

namespace acctwin::tool {
namespace {

using Lines = std::vector<std::string_view>;

constexpr size_t ContextLines = 3;

/// Each with its line feed.
Lines linesOf(std::string_view Text) {
  Lines All;
  while (!Text.empty()) {
    size_t Size = std::min(Text.find('\n'), Text.size() - 1) + 1;
    All.push_back(Text.substr(0, Size));
    Text.remove_prefix(Size);
  }
  return All;
}

/// Whole lines that take the place of Old[First, End).
struct Change {
  size_t First;
  size_t End;
  std::vector<std::string> New;
};

std::string marked(char Mark, std::string_view Line) {
  return Mark + std::string(Line) +
         (Line.ends_with('\n') ? "" : "\n\\ No newline at end of file\n");
}

bool addsLines(const Edit &Each) {
  return Each.Length == 0 &&
         (Each.Begin.Column == 1 || Each.Text.starts_with('\n') ||
          Each.Text.starts_with('\r'));
}

} // namespace

void Patch::add(const Edit &Added) {
  auto Next = std::ranges::upper_bound(Edits, Added.Offset, {}, &Edit::Offset);
  size_t Begin = Next == Edits.begin() ? 0 : Next[-1].Offset + Next[-1].Length;
  size_t End = Next == Edits.end() ? Text.size() : Next->Offset;
  if (Added.Offset < Begin || Added.Offset > End ||
      Added.Length > End - Added.Offset)
    throw Error("an edit does not fit '" + Added.File.Path + "'");
  Edits.insert(Next, Added);
}

bool Patch::touches(const Edit &Other) const {
  return std::ranges::any_of(Edits, [&](const Edit &Each) {
    return Each.Begin.Line <= Other.End.Line &&
           Other.Begin.Line <= Each.End.Line &&
           !(addsLines(Each) && addsLines(Other) && Each.Text != Other.Text &&
             (Each.Text + Other.Text).find_first_of("{}") == std::string::npos);
  });
}

std::string Patch::apply(std::span<const Edit> Some, size_t Begin,
                         size_t End) const {
  std::string Result;
  for (const Edit &Each : Some) {
    Result += Text.substr(Begin, Each.Offset - Begin) + Each.Text;
    Begin = Each.Offset + Each.Length;
  }
  return Result + Text.substr(Begin, End - Begin);
}

std::string Patch::unifiedDiff(const std::string &Name) const {
  if (Text.empty())
    return {};
  Lines Old = linesOf(Text);
  auto LineOf = [&](size_t Offset) -> size_t {
    return std::min<size_t>(
        std::count(Text.begin(), Text.begin() + Offset, '\n'), Old.size() - 1);
  };
  std::vector<Change> Changes;
  for (auto Begin = Edits.begin(), End = Begin; Begin != Edits.end();
       Begin = End) {
    size_t First = LineOf(Begin->Offset), Last = First;
    for (; End != Edits.end() && LineOf(End->Offset) <= Last; ++End)
      Last = LineOf(End->Offset + End->Length);
    std::string After =
        apply({Begin, End}, Old[First].data() - Text.data(),
              Old[Last].data() + Old[Last].size() - Text.data());
    Lines New = linesOf(After);
    Change &Made =
        Changes.emplace_back(Change{First, Last + 1, {New.begin(), New.end()}});
    for (; Made.First < Made.End && !Made.New.empty() &&
           Made.New.back() == Old[Made.End - 1];
         --Made.End)
      Made.New.pop_back();
    for (; Made.First < Made.End && !Made.New.empty() &&
           Made.New[0] == Old[Made.First];
         ++Made.First)
      Made.New.erase(Made.New.begin());
  }

  // A tab ends a name that has blanks.
  std::string Diff = fmt::format("--- {0}{1}\n+++ {0}{1}\n", Name,
                                 Name.find(' ') == Name.npos ? "" : "\t");
  int64_t Growth = 0;
  for (size_t Next = 0; Next < Changes.size();) {
    size_t First = Changes[Next].First -
                   std::min(Changes[Next].First, ContextLines),
           At = First;
    int64_t Earlier = Growth;
    std::string Hunk;
    do {
      const Change &Each = Changes[Next++];
      for (; At < Each.End; ++At)
        Hunk += marked(At < Each.First ? ' ' : '-', Old[At]);
      for (const std::string &Line : Each.New)
        Hunk += marked('+', Line);
      Growth +=
          std::ssize(Each.New) - static_cast<int64_t>(Each.End - Each.First);
    } while (Next < Changes.size() &&
             Changes[Next].First <= At + 2 * ContextLines);
    for (size_t End = std::min(At + ContextLines, Old.size()); At < End; ++At)
      Hunk += marked(' ', Old[At]);
    Diff +=
        fmt::format("@@ -{},{} +{},{} @@\n{}", First + 1, At - First,
                    First + 1 + Earlier, At - First + Growth - Earlier, Hunk);
  }
  return Diff;
}

} // namespace acctwin::tool
