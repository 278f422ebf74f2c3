// Takes Flang's steps from source text to HLFIR, with acctwin's between them.
//
// This folder includes little of the project, as it takes long to compile.
#pragma once
#include "flang/Frontend/FrontendActions.h"

namespace acctwin::fortran {

/// Flang's own action, for input that is no Fortran source.
struct PlainAction : Fortran::frontend::CodeGenAction {
  explicit PlainAction(Fortran::frontend::BackendActionTy Output)
      : CodeGenAction(Output) {}
  friend class ReadingAction;
};

/// After beginSourceFile(), `mlirModule` holds the HLFIR of a Fortran source.
class ReadingAction : public Fortran::frontend::CodeGenAction {
public:
  /// With no \p Output, it stops after the checks, as -fsyntax-only does.
  explicit ReadingAction(
      std::optional<Fortran::frontend::BackendActionTy> Output)
      : CodeGenAction(Output.value_or(
            Fortran::frontend::BackendActionTy::Backend_EmitLL)),
        Lowers(Output) {}

  /// Where a message belongs. The path is empty for the whole file.
  struct Place {
    std::string Path;
    int Line = 0;
  };

protected:
  virtual bool offloadsConcurrentLoops() const = 0;
  virtual void warn(const Place &Where, const std::string &Text) = 0;
  virtual void fail(const Place &Where, const std::string &Text) = 0;

private:
  bool beginSourceFileAction() override;
  bool check();
  bool makeContexts();
  bool lower();

  bool Lowers;
};

} // namespace acctwin::fortran
