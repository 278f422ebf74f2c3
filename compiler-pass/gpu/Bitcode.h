// What the pass tells the GPU linker, in the bitcode that it leaves in an
// object.
#pragma once

namespace acctwin::bitcode {

/// On each kernel, whose parameters are its own words. Its value is JSON, which
/// also goes into the manifest:
///
///   region, nest  numbers in its unit and in its region
///   place         the region's file and line
///   words         [abi::GpuWord, argument, offset, size] for each parameter
///   lanes         the most that a block may have
///   worker loops  whether it has any
///   iteration     see LoweredKernel::IterationTakes
///   reduces       across gangs
///   scratch       it needs more than the results of scalar reductions do
///   forked        it is a parallel nest of a `kernels` region
///   frame         bytes that a `kernels` region keeps while it is suspended
///
/// The linker adds `name`, and `lane bytes` and `gang bytes` of scratch memory.
inline constexpr char KernelAttribute[] = "acctwin-kernel";

/// On a call of `__acctwin_private_allocate` that only a gang's leader makes.
inline constexpr char PerGangMetadata[] = "acctwin.per.gang";

/// ptr (i64): the address of an entry of the unit's abi::GpuGlobal table.
inline constexpr char GlobalFunction[] = "__acctwin_gpu_global";

/// A call to a function with this prefix stands for something that no GPU can
/// do. The rest of the name says what, after "it".
inline constexpr char UnsupportedPrefix[] = "acctwin.unsupported.";

} // namespace acctwin::bitcode
