// Respells the directives that Flang cannot read.
//
// A compare directive becomes `update host` or `wait` on a queue that no
// program has (see SpecialQueues.h). That is still Fortran, and so survives -E.
#pragma once
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"

namespace acctwin::fortran {

/// Owns the changed copies of one compilation's source files.
class Dialect {
public:
  Dialect(bool IsFixedForm, llvm::ArrayRef<std::string> IncludeFolders,
          llvm::raw_ostream &Messages)
      : IsFixedForm(IsFixedForm), IncludeFolders(IncludeFolders),
        Messages(Messages) {}
  ~Dialect();
  Dialect(const Dialect &) = delete;

  /// The file that Flang should read for \p Path: that itself, unless it or a
  /// file that it includes has something to respell.
  llvm::Expected<std::string> translate(llvm::StringRef Path);

private:
  llvm::Expected<std::string> translateInclude(llvm::StringRef Line,
                                               llvm::StringRef From);

  bool IsFixedForm;
  llvm::ArrayRef<std::string> IncludeFolders;
  llvm::raw_ostream &Messages;
  llvm::StringMap<std::string> Translated;
  std::vector<std::string> Folders; ///< One for each copy.
};

} // namespace acctwin::fortran
