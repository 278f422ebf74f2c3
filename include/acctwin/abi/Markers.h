// The marked IR: how a front end describes OpenACC to the pass.
//
// A directive is a run of calls that share a token, the address of a local
// variable of its own:
//
//   begin(token, json)                the directive and its place
//   clause(token, json, operands...)  once for each clause, or listed variable
//   body(token)                       the associated code starts here
//   end(token)                        on every way out of that code
//
// Operands are pointers and 64-bit integers. Keys.h declares the keys of each
// JSON text. docs/marked-ir.md explains them, and the operands of each clause.
#pragma once

namespace acctwin::marker {

inline constexpr char Prefix[] = "__acctwin_mark_";

/// void (ptr token, ptr json)
inline constexpr char Begin[] = "__acctwin_mark_begin";
/// void (ptr token, ptr json, ...)
inline constexpr char Clause[] = "__acctwin_mark_clause";
/// void (ptr token)
inline constexpr char Body[] = "__acctwin_mark_body";
/// void (ptr token)
inline constexpr char End[] = "__acctwin_mark_end";

/// i1 (ptr token, i64 level, ptr counter, i1 condition)
///
/// The test of the loop at `level` of a collapsed nest. It yields `condition`
/// in a loop that runs in order. In a partitioned loop it sets the counter and
/// says whether there is an iteration left.
inline constexpr char Test[] = "__acctwin_mark_test";

/// i1 (ptr token)
///
/// Guards the body of a loop whose iterations cannot be counted beforehand.
/// Every gang steps through such a loop, and picks its own share.
inline constexpr char Pick[] = "__acctwin_mark_pick";

/// On a function of a language's own library: "pure", "prints", "stops", or
/// "library" for one that a twin cannot call.
inline constexpr char NatureAttribute[] = "acctwin-nature";
/// On a "library" function that touches only what its arguments describe, so
/// that a twin can call it after all: a DescriptorUse for each parameter.
inline constexpr char DescriptorsAttribute[] = "acctwin-descriptors";
/// On a global variable: the JSON of a reference to it, with no dimensions.
inline constexpr char KeysAttribute[] = "acctwin-keys";

} // namespace acctwin::marker
