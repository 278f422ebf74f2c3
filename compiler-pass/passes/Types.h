// Converts between the marked IR's type descriptions and LLVM's types.
#pragma once
#include "compiler-pass/passes/Markers.h"

namespace acctwin::pass {

struct Scalar {
  Type *Part; ///< The whole, or half of a complex number.
  bool IsSigned = false;
  bool IsBoolean = false;
  bool IsComplex = false;

  unsigned parts() const { return IsComplex ? 2 : 1; }
  Value *partAddress(IRBuilderBase &Build, Value *Address,
                     unsigned Index) const {
    return Index ? Build.CreateConstGEP1_64(Part, Address, Index) : Address;
  }
};

/// Empty if \p Description is of a struct.
std::optional<Scalar> asScalar(const json::Value &Description,
                               LLVMContext &Context);

/// The type of the variable itself, if \p Reference names a scalar or pointer.
std::optional<Scalar> variableType(const Clause &Reference);

/// Whether any scalar in the type passes \p Test. A bit-field passes if
/// \p BitFields.
bool anyScalar(const json::Value &Description, LLVMContext &Context,
               function_ref<bool(Scalar)> Test, bool BitFields = false);

/// Emits what \p Emit does for each scalar of \p Count elements that are \p
/// Size bytes apart, with loops as needed. \p Emit gets the offset in bytes.
void forEachScalar(IRBuilder<> &Build, const json::Value &Description,
                   uint64_t Size, Value *Count,
                   function_ref<void(Scalar, Value *Offset)> Emit);

/// The nearest description of \p Stored, which has lost its signs and names.
json::Value describeType(Type *Stored, const DataLayout &Layout);

/// The keys of a reference to a whole variable, with no dimensions.
KeyValues describeVariable(StringRef Name, Type *Stored,
                           const DataLayout &Layout);

} // namespace acctwin::pass
