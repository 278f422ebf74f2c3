// Goes by the line's tokens alone, and so gives up easily.
#include "lib/source/ArrayName.h"

#include "lib/source/Mentions.h"

namespace acctwin::source {

std::string otherNameOf(std::string_view Mapped, size_t Rank,
                        std::string_view File, std::string_view Line) {
  Form Layout = formOf(File, "") == Form::C ? Form::C : Form::Free;
  std::vector<Token> All = tokenize(Line, Layout);
  Path Known = pathOf(Mapped, Layout);
  if (Known.empty() || contains(All, Known.back()) || Line.ends_with('&'))
    return {};
  std::string Found;
  for (size_t At = 0; At < All.size(); ++At) {
    if (!All[At].isName())
      continue;
    Mention Use = referenceAt(Tokens(All).subspan(At), Layout);
    size_t End = At + Use.Whole.size();
    bool IsCall =
        Layout == Form::C
            ? End < All.size() && All[End] == "("
            : isOneOf(All[At].Text, "abs sqrt exp log max min real dble int");
    if (IsCall ||
        isOneOf(All[At].Text, "if then print return double float int"))
      continue;
    At = End - 1;
    // A scalar that is set is no array. Any other bare name may be one.
    if (Use.Subscripts.empty() && End < All.size() &&
        isOneOf(All[End].Text, "= += -= *="))
      continue;
    if (Use.Subscripts.empty() || Use.Name.size() != 1 || Use.Names.empty() ||
        (Layout != Form::C && Use.Subscripts.size() != Rank) ||
        (!Found.empty() && Found != Use.Names[0]) ||
        contains(Use.Whole.subspan(2), Layout == Form::C ? "[" : "("))
      return {};
    Found = Use.Names[0];
  }
  return Found;
}

} // namespace acctwin::source
