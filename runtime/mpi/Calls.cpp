// A request reads its buffers when it starts, and may write them until it is
// complete.
#include "runtime/mpi/Calls.h"
#include "runtime/mpi/Buffers.h"

namespace acctwin::runtime {
namespace {

struct Request {
  std::vector<MpiBuffer> Buffers;
  bool IsPersistent;
  bool IsActive = !IsPersistent;
};

/// Those that have watched buffers, by their handles in either language.
struct Requests {
  std::mutex Mutex;
  std::map<MpiHandle, Request> ByHandle;

  static Requests &get() {
    static auto &Only = *new Requests;
    return Only;
  }
};

CallEnding communicate(const MpiArguments &Given) {
  Request Made{buffersOf(Given), Given.Routine.IsPersistent};
  if (Made.IsActive)
    for (const MpiBuffer &Each : Made.Buffers)
      Given.has('q') ? Each.post(Given.Call.Where)
                     : Each.access(Given.Call.Where);
  if (!Given.has('q'))
    return {};
  return
      [Made, Slot = Given.pointer('q'), Size = Given.handleSize()](uint64_t) {
        Requests &All = Requests::get();
        std::scoped_lock Lock(All.Mutex);
        MpiHandle Handle = loadInteger(Slot, Size);
        if (Made.Buffers.empty())
          All.ByHandle.erase(Handle);
        else
          All.ByHandle.insert_or_assign(Handle, Made);
      };
}

void complete(const Statement &Call, const Request &Done) {
  for (const MpiBuffer &Each : Done.Buffers)
    if (Each.isWritten())
      Each.access(Call);
    else // This reports a mapping that ended while MPI had its address.
      visitDeviceMemory(Call, Each.First, [](TrackedBlock &) {});
}

CallEnding useRequests(const MpiArguments &Given) {
  Address Array = Given.pointer('q');
  uint64_t Size = Given.handleSize();
  std::vector<MpiHandle> Before;
  for (int64_t I = 0, N = Given.has('n') ? Given.integer('n') : 1; I < N; ++I)
    Before.push_back(loadInteger(Array, Size, I));
  return
      [=, Pattern = Given.Routine.Pattern, Call = Given.Call.Where](uint64_t) {
        Requests &All = Requests::get();
        std::scoped_lock Lock(All.Mutex);
        for (size_t I = 0; I < Before.size(); ++I) {
          auto Known = All.ByHandle.find(Before[I]);
          if (Known == All.ByHandle.end())
            continue;
          Request &Own = Known->second;
          bool IsGone = MpiHandle(loadInteger(Array, Size, I)) != Before[I];
          if (Pattern == MpiPattern::Start) {
            Own.IsActive = true;
            for (const MpiBuffer &Each : Own.Buffers)
              Each.post(Call);
          } else if ((Pattern == MpiPattern::WaitForAll ||
                      (Pattern == MpiPattern::MayComplete && IsGone)) &&
                     std::exchange(Own.IsActive, false)) {
            complete(Call, Own);
          }
          if (IsGone)
            All.ByHandle.erase(Known);
        }
      };
}

} // namespace

std::optional<CallModel> modelOfMpiCall(std::string_view Symbol) {
  std::optional<MpiRoutine> Routine = MpiRoutine::named(Symbol);
  if (!Routine || !knowsMpi())
    return std::nullopt;
  return [Routine = *Routine](const LibraryCall &Call) -> CallEnding {
    // Fortran does not count the arguments of a routine with no interface.
    if (Call.Arguments.size() < Routine.Signature.size())
      return {};
    MpiArguments Given(Routine, Call);
    if (Routine.Pattern < MpiPattern::Start)
      return communicate(Given);
    if (Routine.Pattern != MpiPattern::FreeType)
      return useRequests(Given);
    Given.Mpi.forget(Given.type('q', 0));
    return {};
  };
}

} // namespace acctwin::runtime
