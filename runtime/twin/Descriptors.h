// Lets a twin hand its own memory to Flang's runtime.
#pragma once

#include "runtime/base/FortranDescriptor.h"
#include "runtime/twin/Twin.h"

namespace acctwin::runtime {

/// Calls \p Visit on each element of \p Data, if it has any.
void forEachElement(const FortranDescriptor &Data,
                    const std::function<void(Range)> &Visit);

/// See __acctwin_twin_lend and __acctwin_twin_take_back.
Address lendDescriptor(Twin &Run, FortranDescriptor &Data,
                       abi::DescriptorUse Use);
void takeBackDescriptor(Twin &Run, FortranDescriptor &Data, Address Held);

} // namespace acctwin::runtime
