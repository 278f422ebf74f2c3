// The calls by which a traced twin lets the runtime find a fault's cause.
#include "runtime/device/Context.h"
#include "runtime/trace/Tracer.h"
#include "runtime/twin/Descriptors.h"

#include <cerrno>
#include <cmath>

using namespace acctwin;
using namespace acctwin::runtime;

static Tracer &tracer() { return *Twin::current()->Tracing; }

void __acctwin_trace_access(Statement *Access, void *At, void *Base,
                            uint64_t Size, uint64_t Value) {
  tracer().access(*Access, addressOf(At), addressOf(Base), Size, Value);
}

void __acctwin_trace_enter(Statement *Directive, const char *Counters,
                           uint64_t Trips) {
  tracer().enter(*Directive, Counters, Trips);
}

void __acctwin_trace_variable(const char *Name, void *At, uint64_t Size,
                              uint64_t ElementSize, int64_t Offset,
                              abi::Sharing How) {
  tracer().name({.Name = Name,
                 .Memory = rangeOf(At, Size),
                 .ElementSize = ElementSize,
                 .Offset = Offset,
                 .How = How});
}

uint64_t __acctwin_trace_window(uint64_t *First) {
  Range Iterations = tracer().nextWindow();
  *First = Iterations.Begin;
  return Iterations.size();
}

void __acctwin_trace_next(bool Runs, int64_t First, int64_t Second,
                          int64_t Third) {
  if (!Runs)
    return;
  tracer().spend();
  tracer().Loops.next({First, Second, Third});
}

void __acctwin_trace_leave() { tracer().leave(); }

void __acctwin_trace_elements(Statement *Access, const void *Descriptor) {
  if (const auto *Data = static_cast<const FortranDescriptor *>(Descriptor))
    forEachElement(*Data, [&](Range Element) {
      tracer().access(*Access, Element.Begin, Element.Begin, Element.size(), 0);
    });
}

void __acctwin_trace_unseen(const char *Reason) { tracer().omitCall(Reason); }

uint64_t __acctwin_trace_random() { return tracer().random(); }

void __acctwin_trace_random_fill(const void *Descriptor) {
  forEachElement(
      *static_cast<const FortranDescriptor *>(Descriptor), [](Range Element) {
        // Few enough digits that no kind rounds it up to 1.
        double Drawn = std::ldexp(tracer().random() >> 29, -24);
        auto Single = static_cast<float>(Drawn);
        if (Element.size() == sizeof Single)
          copyBytes(Element.Begin, addressOf(&Single), sizeof Single);
        else if (Element.size() == sizeof Drawn)
          copyBytes(Element.Begin, addressOf(&Drawn), sizeof Drawn);
        else
          tracer().omitCall("it calls 'random_number', which has no host twin");
      });
}

void __acctwin_twin_reached(uint64_t *Traced, uint64_t Blocks) {
  Twin *Run = Twin::current();
  if (!Run || Run->Errors.isOn())
    return;
  Run->noteNewCode(Traced, Blocks);
  std::atomic_ref(*Traced).fetch_or(Blocks, std::memory_order_relaxed);
}

void __acctwin_twin_final(uint64_t Index, const void *Value) {
  const Context &Thread = *Context::Current;
  Twin::current()->noteFinalValue(
      Index, {static_cast<const std::byte *>(Value),
              Thread.Call.Owner->What.Uses[Index]->ElementSize});
}
