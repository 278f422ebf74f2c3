// The keys of the JSON that front ends, the pass and the runtime exchange.
//
// Each is declared once, with the type of its value, so that a wrong name or
// type does not compile. docs/marked-ir.md says what each means, and a test
// keeps the two lists equal.
#pragma once
#include "acctwin/abi/Vocabulary.h"

namespace acctwin::abi {

/// The types of values, beside the enumerations of Vocabulary.h.
struct Flag;
struct Number;
struct Numbers;
struct Text;
struct TypeDescription; ///< See lib/types/ElementType.h.
struct Objects;

template <class Type> struct Key {
  const char *Spelling;
};

} // namespace acctwin::abi

namespace acctwin::key {

#define ACCTWIN_KEY(Type, Name, Spelling)                                      \
  inline constexpr abi::Key<abi::Type> Name { Spelling }

// Every directive
ACCTWIN_KEY(DirectiveKind, Directive, "directive");
ACCTWIN_KEY(Text, File, "file");
ACCTWIN_KEY(Number, Line, "line");
ACCTWIN_KEY(Text, Function, "function");

// A `unit`
ACCTWIN_KEY(CompareMode, Compare, "compare");
ACCTWIN_KEY(Switch, FmaSetting, "device-fma");
ACCTWIN_KEY(Switch, ImplicitReduction, "implicit-reduction");
ACCTWIN_KEY(Switch, Info, "info");
ACCTWIN_KEY(MemoryMode, Memory, "memory");
ACCTWIN_KEY(Switch, Stdpar, "stdpar");
ACCTWIN_KEY(Flag, HeapArrays, "heap arrays");
ACCTWIN_KEY(Text, Gpus, "gpus");
ACCTWIN_KEY(Text, Flags, "flags");
ACCTWIN_KEY(Text, Compiler, "compiler");
ACCTWIN_KEY(Flag, Warnings, "warnings");

// A loop, from a front end
ACCTWIN_KEY(Flag, Directed, "directed");
ACCTWIN_KEY(Flag, Combined, "combined");
ACCTWIN_KEY(Flag, InGangRoutine, "in gang routine");
ACCTWIN_KEY(Flag, CallsGangRoutine, "calls gang routine");

// A loop, from the pass
ACCTWIN_KEY(Flag, Parallel, "parallel");
ACCTWIN_KEY(Flag, Proved, "proved");
ACCTWIN_KEY(Number, Gang, "gang");
ACCTWIN_KEY(Flag, Fork, "fork");
ACCTWIN_KEY(Flag, TwinShares, "twin shares");

// Every clause
ACCTWIN_KEY(ClauseKind, Clause, "clause");

// Clauses that name no data
ACCTWIN_KEY(Number, Dimension, "dimension");
ACCTWIN_KEY(Flag, Static, "static");
ACCTWIN_KEY(Flag, Lambda, "lambda");
ACCTWIN_KEY(Text, Test, "test");
ACCTWIN_KEY(Flag, Pointer, "pointer");
ACCTWIN_KEY(Flag, Signed, "signed");
ACCTWIN_KEY(Flag, Wraps, "wraps");

// The `target` of an atomic
ACCTWIN_KEY(Flag, Reads, "reads");
ACCTWIN_KEY(Flag, Writes, "writes");
ACCTWIN_KEY(Flag, Captures, "captures");
ACCTWIN_KEY(Flag, Commutes, "commutes");
ACCTWIN_KEY(Flag, Floating, "floating");
ACCTWIN_KEY(Flag, Complex, "complex");

// A reference
ACCTWIN_KEY(Text, Name, "name");
ACCTWIN_KEY(Category, Category, "category");
ACCTWIN_KEY(TypeDescription, Type, "type");
ACCTWIN_KEY(Number, Size, "size");
ACCTWIN_KEY(Text, Dimensions, "dims");
ACCTWIN_KEY(Flag, Whole, "whole");
ACCTWIN_KEY(Flag, Unsized, "unsized");
ACCTWIN_KEY(Flag, Const, "const");
ACCTWIN_KEY(Operator, Operator, "operator");
ACCTWIN_KEY(Flag, Zero, "zero");
ACCTWIN_KEY(Flag, AlwaysIn, "alwaysin");
ACCTWIN_KEY(Flag, AlwaysOut, "alwaysout");
ACCTWIN_KEY(Number, Rank, "rank");
ACCTWIN_KEY(Number, Descriptor, "descriptor");

// A `use`, from a front end
ACCTWIN_KEY(Flag, Named, "named");
ACCTWIN_KEY(Flag, AlwaysPrivate, "always private");
ACCTWIN_KEY(Flag, FirstPrivate, "firstprivate");
ACCTWIN_KEY(Numbers, Member, "member");
ACCTWIN_KEY(Flag, Restrict, "restrict");
ACCTWIN_KEY(Flag, Indirect, "indirect");
ACCTWIN_KEY(Flag, Unaliased, "unaliased");
ACCTWIN_KEY(Flag, Apart, "apart");

// A privatizing clause, from the pass
ACCTWIN_KEY(Flag, Implicit, "implicit");
ACCTWIN_KEY(Flag, DeviceOnly, "device only");
ACCTWIN_KEY(Flag, Assumed, "assumed");

// Every site
ACCTWIN_KEY(Objects, Clauses, "clauses");
ACCTWIN_KEY(Number, Operands, "operands");
ACCTWIN_KEY(Text, Source, "source");
ACCTWIN_KEY(Flag, DeviceFma, "device fma");

// A region's site
ACCTWIN_KEY(Number, Ordinal, "ordinal");
ACCTWIN_KEY(Flag, GangLoops, "gang loops");
ACCTWIN_KEY(Flag, WritesElsewhere, "writes elsewhere");
ACCTWIN_KEY(Text, OpenElsewhere, "open elsewhere");
ACCTWIN_KEY(Flag, FastMath, "fast math");
ACCTWIN_KEY(Flag, CallsSteer, "calls steer");
ACCTWIN_KEY(Flag, FloatsSteer, "floats steer");
ACCTWIN_KEY(Text, NoTwin, "no twin");

// A `use`, from the pass
ACCTWIN_KEY(Passing, Pass, "pass");
ACCTWIN_KEY(Flag, Written, "written");
ACCTWIN_KEY(Flag, Assigned, "assigned");
ACCTWIN_KEY(Flag, Sets, "sets");
ACCTWIN_KEY(Flag, Lost, "lost");
ACCTWIN_KEY(Flag, Bounded, "bounded");
ACCTWIN_KEY(Flag, Distinct, "distinct");
ACCTWIN_KEY(Text, Open, "open");
ACCTWIN_KEY(Flag, Restarted, "restarted");

#undef ACCTWIN_KEY

} // namespace acctwin::key
