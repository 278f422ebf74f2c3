// The settings of a translation unit, and messages to its author.
#pragma once
#include "compiler-pass/passes/Markers.h"

namespace acctwin::pass {

struct Settings {
  abi::CompareMode Compare = abi::CompareMode::Off;
  bool DeviceFma = false;
  bool GpuFma = true;
  std::string Gpus; ///< Between commas.
  bool HeapArrays = false;
  bool ImplicitReduction = true;
  bool Info = false;
  bool Warnings = true;

  Settings() = default;
  /// Reads the keys of a `unit` directive.
  explicit Settings(const Described &Unit);

  bool hasTwins() const { return Compare != abi::CompareMode::Off; }
  bool findsCauses() const { return Compare == abi::CompareMode::All; }

  void warn(const Directive &Where, const Twine &Text) const;
  /// Prints under -Minfo.
  void inform(const Directive &Where, const Twine &Text) const;
};

/// Fails the compilation, though the pass goes on.
void reportError(const Directive &Where, const Twine &Text);

} // namespace acctwin::pass
