// Reads from FIR what twins need to know of Fortran.
#include "compiler-pass/flang/TwinFacts.h"
#include "acctwin/abi/Runtime.h"

namespace acctwin::fortran {
using abi::DescriptorUse;

/// What the runtime's function \p Name does with the data of the descriptors
/// that it does not change. None if it has any state or effect of its own.
static DescriptorUse useOfInputs(StringRef Name) {
  auto IsAny = [&](std::initializer_list<StringRef> Starts) {
    return llvm::any_of(Starts,
                        [&](StringRef Each) { return Name.starts_with(Each); });
  };
  if (IsAny({"Allocatable", "Pointer", "MoveAlloc", "Lbound", "Ubound", "Shape",
             "IsAssumedSize"}) &&
      !Name.ends_with("Source"))
    return DescriptorUse::Inquires;
  if (IsAny({"Norm2", "DotProduct", "CppDotProduct", "Matmul"}))
    return DescriptorUse::Reads;
  if (IsAny({"Adjust",    "All",         "Any",     "Assign",   "Bessel",
             "Character", "CopyIn",      "CopyOut", "Count",    "CppProduct",
             "CppSum",    "Cshift",      "Eoshift", "Findloc",  "IAll",
             "IAny",      "Index",       "IParity", "IsFinite", "IsNaN",
             "LenTrim",   "Maxloc",      "Maxval",  "Minloc",   "Minval",
             "Pack",      "Parity",      "Product", "Repeat",   "Reshape",
             "Scan",      "ShallowCopy", "Spread",  "Sum",      "Transfer",
             "Transpose", "Trim",        "Unpack",  "UPow",     "Verify"}))
    return DescriptorUse::Copies;
  return DescriptorUse::None;
}

static void describeRuntime(Unit &File, mlir::func::FuncOp Function) {
  StringRef Name = Function.getSymName();
  if (!Name.consume_front("_FortranA"))
    return;
  DescriptorUse Inputs = useOfInputs(Name);
  if (Inputs == DescriptorUse::None)
    return;
  std::string &Letters = File.DescriptorUses[Function.getSymName()];
  for (Type Parameter : Function.getArgumentTypes()) {
    bool IsResult = Letters.empty() && Inputs != DescriptorUse::Inquires;
    DescriptorUse Use = DescriptorUse::None;
    if (fir::isBoxAddress(Parameter))
      Use = IsResult ? DescriptorUse::Writes : DescriptorUse::Alters;
    else if (isa<fir::BaseBoxType>(Parameter))
      Use =
          IsResult && Name.contains("Direct") ? DescriptorUse::Writes : Inputs;
    Letters += static_cast<char>(Use);
  }
}

static void nameLocal(Unit &File, fir::AllocaOp Local) {
  std::optional<StringRef> Symbol = Local.getUniqName();
  if (!Symbol || !Symbol->starts_with("_Q") ||
      !fir::isa_trivial(fir::unwrapSequenceType(Local.getInType())))
    return;
  Builder Build(File, Local);
  Build.setInsertionPointAfter(Local);
  File.Texts.push_back(sourceName(*Symbol));
  Build.call(stand_in::Name,
             {Build.address(Local),
              Build.integer(static_cast<int64_t>(File.Texts.size() - 1))});
}

void describeForTwins(Unit &File, mlir::ModuleOp Module) {
  for (auto Function : Module.getOps<mlir::func::FuncOp>())
    describeRuntime(File, Function);
  if (File.findsCauses())
    for (fir::AllocaOp Local : collect<fir::AllocaOp>(Module))
      nameLocal(File, Local);
}

bool mustNotBeAliased(Value Handle) {
  auto Declared = Handle.getDefiningOp<fir::DeclareOp>();
  if (!Declared || !Declared.getDummyScope())
    return false;
  using Flags = fir::FortranVariableFlagsEnum;
  return !bitEnumContainsAny(Declared.getFortranAttrs().value_or(Flags::None),
                             Flags::pointer | Flags::target);
}

} // namespace acctwin::fortran
