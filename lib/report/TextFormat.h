// The text report. Each function returns whole lines, in which the control
// characters of names and messages are escaped.
#pragma once

#include "lib/base/Rank.h"
#include "lib/report/CallStack.h"
#include "lib/report/Evidence.h"
#include "lib/report/Summary.h"

namespace acctwin::text {

/// A finding at first sight. \p Values may be null if \p Lines is empty.
std::string finding(const Finding &Found, const Evidence *Values,
                    std::span<const ValueLine> Lines, const Rank &Own);

/// More values of a finding that has been printed.
std::string recurrence(const Finding &Found, const Evidence &Values,
                       std::span<const ValueLine> Lines, const Rank &Own);

/// "a[3]  FAIL REL  host 1  device 2  difference 1", with no line end.
std::string valueLine(const ValueLine &Value, std::string_view ExpectedSide,
                      std::string_view ActualSide);

/// "FILE:LINE: note: TEXT (launch N)".
std::string note(const Place &Where, std::string_view Text, uint64_t Launch,
                 const Rank &Own);

/// "acctwin: error: TEXT", or a warning.
std::string message(Severity Level, std::string_view Text, const Rank &Own);

/// One line that says how the run went.
std::string verdict(const Summary &Totals, const Rank &Own);

/// The frames of a finding whose function has a caller; otherwise empty.
std::string stack(std::span<const StackFrame> Frames);

/// The findings that were held back, by file and kind. It precedes the verdict.
std::string groups(const Summary &Totals);

/// A note for each line of the suppressions that matched nothing.
std::string unusedSuppressions(const Summary &Totals, const Rank &Own);

/// The lines that follow the verdict in a full summary.
std::string totals(const Summary &Totals);

/// Spells out control characters. Names may come from a golden file, and must
/// not be able to forge a line.
std::string escaped(std::string_view Text);

/// "1 value" or "2 values".
std::string counted(uint64_t Count, std::string_view Noun);

} // namespace acctwin::text
