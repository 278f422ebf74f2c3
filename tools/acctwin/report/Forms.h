// The forms in which a merged report is written; docs/reports.md describes
// them.
#pragma once

#include "tools/acctwin/report/MergedReport.h"

namespace acctwin::tool {

std::string textReport(const MergedReport &Merged);
/// Reads the source files that the findings name, where they can be found.
std::string htmlReport(const MergedReport &Merged);
std::string junitReport(const MergedReport &Merged);
std::string sarifReport(const MergedReport &Merged);
std::string suppressionsReport(const MergedReport &Merged);

/// One finding's lines in the text report.
std::string findingText(const MergedFinding &Merged);
/// The text report's verdict, in one line with no line end.
std::string verdictText(const MergedReport &Merged);

} // namespace acctwin::tool
