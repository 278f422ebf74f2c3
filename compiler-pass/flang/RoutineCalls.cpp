// Tells the runtime where each call of an OpenACC data routine is.
#include "compiler-pass/flang/RoutineCalls.h"
#include "acctwin/abi/Routines.h"
#include "compiler-pass/flang/Variables.h"

namespace acctwin::fortran {

/// The variable that \p Argument is, or is a part of, with its components.
static std::string nameOf(Value Argument) {
  Operation *Step = Argument.getDefiningOp();
  if (auto Declared = llvm::dyn_cast_or_null<fir::DeclareOp>(Step))
    return sourceName(Declared.getUniqName());
  if (!Step || !Step->getNumOperands())
    return "";
  std::string Name = nameOf(Step->getOperand(0));
  if (auto Part = dyn_cast<fir::CoordinateOp>(Step))
    if (auto Record = dyn_cast<fir::RecordType>(
            fir::unwrapPassByRefType(Part.getBaseType()));
        Record && Part.getFieldIndices())
      Name += "%" + Record.getTypeList()[Part.getFieldIndices()->front()].first;
  return Name;
}

void announceRoutineCalls(Unit &File, mlir::func::FuncOp Function) {
  for (fir::CallOp Call : collect<fir::CallOp>(Function)) {
    StringRef Name = calleeName(Call);
    // LibraryCalls.cpp makes directives of `acc_attach` and `acc_detach`.
    if (!Name.consume_front("__acctwin_fortran_") || Name.contains("tach"))
      continue;
    std::string Routine = "acc_" + Name.str();
    if (!abi::takesData(Routine))
      continue;
    Builder Build(File, Call);
    Value Given =
        withoutConversions(Call.getArgs()[abi::dataArgumentOf(Routine)]);
    KeyValues Data{{key::Clause, ClauseKind::Target},
                   {key::Name, nameOf(Given)},
                   {key::Rank, 1}};
    KeyValues Keys{{key::File, Build.file()},
                   {key::Line, Build.line()},
                   {key::Function, sourceName(Function.getSymName())},
                   {key::Clauses, std::array{Data}}};
    Build.call(abi::CallNotice, {Build.text(Keys.json())});
  }
}

} // namespace acctwin::fortran
