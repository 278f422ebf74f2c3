// The JSON Lines report. Each function returns one line. Bytes that are not
// UTF-8 become U+FFFD.
#pragma once

#include "lib/base/Rank.h"
#include "lib/report/Background.h"
#include "lib/report/ErrorHistory.h"
#include "lib/report/Evidence.h"
#include "lib/report/Summary.h"

namespace acctwin::jsonl {

/// The report's first line.
std::string run(const Rank &Own);

/// A finding at first sight. \p Values may be null if \p Lines is empty.
std::string finding(const Finding &Found, const Evidence *Values,
                    std::span<const ValueLine> Lines, const Background &Known,
                    const Rank &Own);

/// More values of a finding that has been written.
std::string recurrence(const Finding &Found, const Evidence &Values,
                       std::span<const ValueLine> Lines, const Rank &Own);

/// A series as it stands, which replaces any earlier line for it.
std::string errors(const ErrorHistory::Entry &Series, const Rank &Own);

std::string message(Severity Level, std::string_view Text, const Rank &Own);

/// The report's last line.
std::string summary(const Summary &Totals, int ExitStatus, const Rank &Own);

/// \p Text as a line of the report would hold it.
std::string validUtf8(std::string_view Text);

} // namespace acctwin::jsonl
