// Tells the user what data clauses did: `datalog`, and the note on a clause
// that moved nothing.
#pragma once

#include "runtime/data/DataActions.h"

namespace acctwin::runtime {

// Callers hold the device's lock. Each comes once the counts have changed.

/// \p IsNew says that this directive made the mapping.
void logEntry(const Place &Where, const Request &Asked, const Mapping &Mapped,
              bool IsNew);
/// \p IsLast says that the mapping ends with this directive.
void logExit(const Place &Where, const Request &Asked, const Mapping &Mapped,
             bool IsLast);
void logUpdate(const Place &Where, const Request &Asked, const Mapping &Mapped,
               Range Part);
void logAbsent(const Place &Where, const Request &Asked);
/// For a routine that works on device addresses.
void logRoutine(const Place &Where, const Block &Storage,
                std::string_view Action, uint64_t Size);

enum class Towards : uint8_t { Device, Host };

/// Adds a note if, since the host memory that starts at \p Begin was last
/// moved, a clause that would have moved it \p Way did not. Thread-safe.
void explainIdleClause(Address Begin, Towards Way, Finding &Found);

} // namespace acctwin::runtime
