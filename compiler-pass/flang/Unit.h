// What the stages of one compilation share.
//
// Flang's MLIR cannot hold the markers as the pass wants them, so it holds
// calls to the stand-ins named here, which Finish.cpp replaces in LLVM IR.
#pragma once
#include "compiler-pass/KeyValues.h"
#include "compiler-pass/flang/SpecialQueues.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/JSON.h"

namespace acctwin::fortran {
namespace json = llvm::json;

namespace stand_in {
/// A stand-in's symbol is this, its name, `$`, and letters for its parameters.
/// Any name but these is that of the function to call.
inline constexpr char Prefix[] = "acctwin$";
/// ptr (ptr): its argument. Flang cannot merge what is computed from the result
/// with what is computed elsewhere from the argument.
inline constexpr char Alias[] = "alias";
/// void (ptr descriptor, ptr base): sets the address in a descriptor.
inline constexpr char Rebase[] = "rebase";
/// ptr (ptr): its argument, as a value of its own in LLVM IR too. The pass then
/// takes the two for different variables.
inline constexpr char Rename[] = "rename";
/// ptr (ptr): its argument. A load through the result only moves a value.
inline constexpr char Moved[] = "moved";
/// ptr (i64): the text of that number.
inline constexpr char Text[] = "text";
/// void (ptr variable, i64): gives a local variable that text as its name.
inline constexpr char Name[] = "name";
} // namespace stand_in

/// On the declaration of an associate name that a clause makes private.
inline constexpr char RenamedAttribute[] = "acctwin.renamed";

/// The constructor that holds a file's own directives.
inline constexpr char UnitFunction[] = "__acctwin_unit";

struct Unit {
  std::string Source; ///< The main file, as the user typed it.
  KeyValues Settings;
  std::vector<std::string> Texts;
  llvm::StringSet<> GangRoutines; ///< By symbol.
  /// The keys of a reference to each global variable, by symbol.
  llvm::StringMap<std::string> Globals;
  /// The marker::DescriptorsAttribute of functions of the runtime, by symbol.
  llvm::StringMap<std::string> DescriptorUses;
  std::vector<std::string> Errors;

  bool findsCauses() const {
    return Settings.word(key::Compare) == abi::CompareMode::All;
  }
  /// Flang makes paths absolute. This undoes that if Source is relative.
  std::string asTyped(llvm::StringRef Path) const;
};

} // namespace acctwin::fortran
