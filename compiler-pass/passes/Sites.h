// Turns the directives that the host carries out into calls to the runtime.
#pragma once
#include "compiler-pass/passes/Unit.h"

namespace acctwin::pass {

/// The functions of an abi::Site; any may be null.
struct SiteCode {
  Function *Kernel = nullptr;
  Function *Twin = nullptr;
  Function *Bounds = nullptr;
  Function *Trace = nullptr;
  Constant *Gpu = nullptr;
};

GlobalVariable *makeSite(Module &Unit, const KeyValues &Description,
                         const SiteCode &Code = {});

/// Replaces the markers of \p Construct. Lower inner directives first, since
/// `host_data` changes the addresses in the code that it covers.
void lowerToSite(Directive &Construct, const Settings &Chosen,
                 const SiteCode &Code = {});

/// Lets any compiler link a file whose only site is its `unit`, as Autoconf's
/// checks of a Fortran compiler do.
void makeRuntimeOptional(Module &Unit);

} // namespace acctwin::pass
