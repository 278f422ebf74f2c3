// The calls by which a traced twin lets the runtime find a fault's cause.
#include "runtime/device/Context.h"
#include "runtime/trace/Tracer.h"
#include "runtime/twin/Twin.h"

#include <cerrno>

using namespace acctwin;
using namespace acctwin::runtime;

static Tracer &tracer() { return *Twin::current()->Tracing; }

void __acctwin_trace_access(Statement *Access, void *At, void *Base,
                            uint64_t Size, uint64_t Value) {
  tracer().access(*Access, addressOf(At), addressOf(Base), Size, Value);
}

void __acctwin_trace_enter(Statement *Directive, const char *Counters,
                           uint64_t Trips) {
  tracer().spend();
  tracer().Loops.enter(*Directive, Counters, Trips);
}

void __acctwin_trace_variable(const char *Name, void *At, uint64_t Size,
                              uint64_t ElementSize, abi::Sharing How) {
  tracer().Loops.name({Name, rangeOf(At, Size), ElementSize, How});
}

void __acctwin_trace_next(bool Runs, int64_t First, int64_t Second,
                          int64_t Third) {
  if (!Runs)
    return;
  tracer().spend();
  tracer().Loops.next({First, Second, Third});
}

void __acctwin_trace_leave() { tracer().Loops.leave(); }

void __acctwin_twin_final(uint64_t Index, const void *Value) {
  const Context &Thread = *Context::Current;
  const auto *Bytes = static_cast<const std::byte *>(Value);
  Twin::current()->FinalValues.push_back(
      {Index,
       {Bytes, Bytes + Thread.Call.Owner->What.Uses[Index]->ElementSize}});
}
