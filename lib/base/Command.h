// Runs another program, unseen by the one that we are in.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace acctwin {

/// What \p Command prints, in an empty environment; nothing, with errno set, if
/// it cannot be run. The process gets no SIGCHLD, and no child to wait for.
std::optional<std::string> outputOf(std::vector<std::string> Command);

} // namespace acctwin
