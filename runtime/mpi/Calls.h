// Tells the ledger what each call of MPI does, from its start to its end.
#pragma once

#include "runtime/mpi/Routines.h"

namespace acctwin::runtime {

/// Whether the process has an MPI library whose calls can be modelled.
inline bool knowsMpi() { return MpiLibrary::find(); }

/// Gives nothing unless \p Symbol is a routine with buffers or requests.
std::optional<CallModel> modelOfMpiCall(std::string_view Symbol);

} // namespace acctwin::runtime
