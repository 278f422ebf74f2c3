// The standard output and error that the process started with.
#pragma once

#include "lib/base/Descriptor.h"

namespace acctwin {

/// A way to write to one of them now. By now its number may stand for one of
/// the program's own files, which must get none of our bytes.
class StartingStream {
public:
  /// \p Stream is STDOUT_FILENO or STDERR_FILENO.
  explicit StartingStream(int Stream);

  /// Negative if the stream was closed from the start, or is out of reach.
  int get() const { return Number; }

private:
  Descriptor Reopened;
  int Number = -1;
};

} // namespace acctwin
