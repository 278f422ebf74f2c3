// The merged report as one web page, with no script and nothing to fetch.
#include "lib/golden/Digest.h"
#include "lib/report/TextFormat.h"
#include "tools/acctwin/OutputFile.h"
#include "tools/acctwin/report/Excerpt.h"
#include "tools/acctwin/report/Forms.h"
#include "tools/acctwin/report/Markup.h"
#include "tools/acctwin/report/Patch.h"
#include "tools/acctwin/report/Pictures.h"

#include <fmt/core.h>
#include <sstream>

namespace acctwin::tool {
namespace {

constexpr std::string_view Style = R"(
:root { color-scheme: light dark; --ink: #1c2128; --dim: #59636e; --page: #fff;
  --card: #f3f5f7; --rule: #d5dae0; --bad: #c8281e; --good: #1f68c9;
  --warn: #9a6700; --mark: #ffe9a8 }
@media (prefers-color-scheme: dark) {
  :root { --ink: #e2e8ee; --dim: #9aa4af; --page: #14181d; --card: #20262d;
    --rule: #3b444e; --bad: #ff7467; --good: #66a9f7; --warn: #dfae3c;
    --mark: #51431a } }
body { font: 15px/1.45 system-ui, sans-serif; color: var(--ink);
  background: var(--page); max-width: 62rem; margin: 1.2rem auto;
  padding: 0 1rem; overflow-wrap: anywhere }
h1 { font-size: 1.35rem } h2 { font-size: 1.02rem; margin: .5rem 0 }
h3 { font-size: .95rem; margin: .7rem 0 .2rem }
p { margin: .5rem 0 } ol { margin: .2rem 0 }
ins, del { text-decoration: none; font-weight: bold }
ins { color: var(--good) } del { color: var(--bad) }
pre, code { font-family: ui-monospace, monospace; font-size: 13px }
pre { background: var(--card); padding: .4rem .6rem; margin: .4rem 0;
  overflow-x: auto }
pre i { color: var(--dim); font-style: normal; user-select: none }
mark { background: var(--mark); color: inherit }
section { border-left: 4px solid var(--accent); padding-left: 1rem;
  margin: 1.2rem 0 }
.error { --accent: var(--bad) } .warning { --accent: var(--warn) }
.kind { color: var(--accent) }
.place, figcaption, summary { color: var(--dim); font-weight: normal }
summary { cursor: pointer }
.figures { display: flex; flex-wrap: wrap; gap: .5rem 2rem }
figure { margin: .5rem 0; max-width: 42rem }
figcaption { font-size: 13px; width: 0; min-width: max(100%, 22rem) }
text { font-size: 11px; fill: var(--dim) }
.rule { stroke: var(--rule) } .grid { fill: var(--card); stroke: var(--rule) }
polyline { fill: none; stroke: var(--dim); stroke-width: .7 }
.failed { color: var(--bad); fill: var(--bad) }
.passed { color: var(--good); fill: var(--good) }
)";

std::string place(const std::string &File, uint32_t Line) {
  return fmt::format(R"(<span class="place">{}:{}</span>)", markup(File), Line);
}

std::string listing(const std::map<uint64_t, std::string> &Lines,
                    uint64_t Marked) {
  std::string Html;
  for (const auto &[Number, Text] : Lines)
    Html += fmt::format("<i>{:>5}  </i>{}\n", Number,
                        Number == Marked ? "<mark>" + markup(Text) + "</mark>"
                                         : markup(Text));
  return Html.empty() ? "" : "<pre>" + Html + "</pre>\n";
}

std::string figures(const std::string &Html) {
  return Html.empty() ? "" : "<div class=\"figures\">\n" + Html + "</div>\n";
}

std::string callers(std::span<const StackFrame> Stack) {
  if (Stack.size() < 2)
    return "";
  std::string Html = "<h3>Call stack</h3><ol>";
  for (const StackFrame &Each : Stack)
    Html +=
        fmt::format("<li><code>{}</code> {}</li>", markup(Each.Function),
                    Each.Line ? place(pathFromHere(Each.File), Each.Line) : "");
  return Html + "</ol>\n";
}

/// Shows the edits of each file that is still as it was built.
std::string edits(const Fix &Cure) {
  if (Cure.Edits.empty())
    return "";
  std::map<std::string, Patch> Files;
  for (const Edit &Each : Cure.Edits)
    if (std::optional<std::string> Text = contentsOf(Each.File.Path);
        Text && golden::digestOf(*Text) == Each.File.Digest)
      Files.try_emplace(Each.File.Path, *Text).first->second.add(Each);
  std::string Html = "<h3>Edit: " + markup(Cure.Text) + "</h3>\n";
  for (const auto &[Path, Changes] : Files) {
    std::istringstream Diff(Changes.unifiedDiff(pathFromHere(Path)));
    Html += "<pre>";
    std::string Line;
    for (int Number = 1; std::getline(Diff, Line); ++Number) {
      const char *Tag = Number <= 2 || Line[0] == '@' ? "i"
                        : Line[0] == '+'              ? "ins"
                        : Line[0] == '-'              ? "del"
                                                      : "span";
      Html += fmt::format("<{0}>{1}</{0}>\n", Tag, markup(tidied(Line)));
    }
    Html += "</pre>\n";
  }
  return Html;
}

/// Takes the finding's series out of \p Unplotted.
std::string section(const MergedFinding &Found,
                    std::map<SeriesKey, ErrorSeries> &Unplotted) {
  const FindingTally &Tally = Found.Tally;
  std::string When;
  if (Found.Launch)
    When += fmt::format(", launch {}", Found.Launch);
  if (Tally.Times > 1)
    When += fmt::format(", {} times in all", Tally.Times);
  std::string Html = fmt::format(
      R"(<section class="{0}"><h2><span class="kind">{0}: {1}</span> )"
      R"({2}<span class="place">{3}</span><br>{4}</h2>)"
      "\n",
      nameOf(Tally.Level), nameOf(Tally.Kind), place(Tally.File, Tally.Line),
      When, markup(Found.Text));
  Html +=
      listing(excerpt(Found.Path, Tally.Line, Found.Source, 1, 3), Tally.Line);
  for (const MergedFinding::Remark &Note : Found.Notes) {
    Html += fmt::format("<p>{} {}</p>\n", place(Note.File, Note.Line),
                        markup(Note.Text));
    bool IsQuoted = !Note.Source.empty() && Note.Text.ends_with(Note.Source);
    if (!IsQuoted && (Note.File != Tally.File || Note.Line != Tally.Line))
      Html += listing(excerpt(Note.Path, Note.Line, Note.Source, 0, 0), 0);
  }
  for (const std::string &Detail : Found.Details)
    Html += "<p>" + markup(Detail) + "</p>\n";
  Html += callers(Found.Stack) + edits(Found.Cure);

  std::string Figures = Found.Map ? mapPicture(Found.Compared, *Found.Map) : "";
  if (auto Series = Unplotted.extract({Tally.File, Tally.Line, Found.Compared}))
    Figures += errorPlot(Series.key(), Series.mapped());
  Html += figures(Figures);

  std::string Values;
  for (const std::string &Line : Found.Values)
    Values += markup(Line) + "\n";
  if (!Values.empty())
    Html += "<details><summary>Values</summary><pre>" + Values +
            "</pre></details>\n";
  return Html + "</section>\n";
}

} // namespace

std::string htmlReport(const MergedReport &Merged) {
  std::string Body;
  for (const auto &[Level, Text] : Merged.Messages)
    Body += fmt::format(R"(<section class="{0}"><h2><span class="kind">{0}:)"
                        "</span> {1}</h2></section>\n",
                        nameOf(Level), markup(Text));
  std::map<SeriesKey, ErrorSeries> Unplotted = Merged.Errors;
  for (const MergedFinding &Found : Merged.Findings)
    Body += section(Found, Unplotted);

  std::string Plots;
  for (const auto &[Key, Series] : Unplotted)
    Plots += errorPlot(Key, Series);
  if (!Plots.empty())
    Body +=
        fmt::format("<h2>{} that differed</h2>\n{}",
                    Merged.Findings.empty() ? "Variables" : "Other variables",
                    figures(Plots));
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{0}</title><style>{1}</style></head>
<body><h1>{0}</h1>
{2}<h2>Totals</h2><pre>{3}</pre></body></html>
)",
                     markup(verdictText(Merged)), Style, Body,
                     markup(text::totals(Merged.Totals)));
}

} // namespace acctwin::tool
