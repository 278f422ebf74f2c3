// MPI, Flang's runtime and the allocator are known exactly. Any other code is
// rehearsed.
#include "runtime/library/Models.h"
#include "runtime/library/FlangCalls.h"
#include "runtime/library/UnknownCode.h"
#include "runtime/mpi/Calls.h"
#include "runtime/track/HostMemory.h"

#include <dlfcn.h>

namespace acctwin::runtime {

static CallEnding reallocate(const LibraryCall &Call) {
  Address Old = Call.Arguments[0];
  uint64_t Size = Call.Arguments[1];
  Range Known = Old ? hostObjectAround(Old) : Range();
  Parcel Moved =
      pack(Call.Where, rangeOf(pointerTo(Old), Size).intersect(Known));
  return [=, Copy = Call.Where](Address New) {
    if (New == Old || (!New && Size))
      return;
    if (!Known.empty())
      noteHostRelease(Known, {placeOf(Copy)});
    noteHostAllocation(rangeOf(pointerTo(New), Size));
    if (!Moved.Records.empty())
      unpack(Copy, Moved, New, CopyIs::Done);
  };
}

static CallEnding allocateAligned(const LibraryCall &Call) {
  return
      [Slot = Call.Arguments[0], Size = Call.Arguments[2]](uint64_t Failure) {
        if (!Failure)
          noteHostAllocation(rangeOf(pointerTo(loadPointer(Slot)), Size));
      };
}

/// These use only the memory that each call gives them, and are mostly given a
/// string.
static bool isSystemLibrary(const void *Callee) {
  Dl_info Found{};
  if (!dladdr(Callee, &Found))
    return false;
  std::string_view File = Found.dli_fname;
  File.remove_prefix(File.rfind('/') + 1);
  return std::ranges::any_of(
      std::array{"libc.", "libm.", "libstdc++.", "libc++", "libgcc", "libomp."},
      [&](const char *Start) { return File.starts_with(Start); });
}

CallModel modelOf(std::string_view Name, const void *Callee) {
  if (Name == "realloc")
    return reallocate;
  if (Name == "posix_memalign")
    return allocateAligned;
  if (std::optional<CallModel> Known = modelOfMpiCall(Name))
    return *Known;
  UnknownCode::Traits Has;
  if (constexpr std::string_view Flang = "_FortranA"; Name.starts_with(Flang)) {
    if (std::optional<CallModel> Known =
            modelOfFlangCall(Name.substr(Flang.size())))
      return *Known;
    Has.FindsPointers = Name.ends_with("Namelist");
  } else if (isMpiName(Name)) {
    // The routines that have no model do not read the user's arrays.
    Has.Warns = !knowsMpi();
  } else {
    Has.FindsPointers = Has.Warns = Name.empty() || !isSystemLibrary(Callee);
  }
  return [Code = std::make_shared<UnknownCode>(Has)](const LibraryCall &Call) {
    return (*Code)(Call);
  };
}

} // namespace acctwin::runtime
