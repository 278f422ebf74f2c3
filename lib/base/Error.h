// The exception that lib/ throws when it cannot do its job.
#pragma once

#include <stdexcept>

namespace acctwin {

/// Carries a message for the user. The calls in lib/session/ never throw it:
/// they print it and end the run with status 2.
class Error : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

} // namespace acctwin
