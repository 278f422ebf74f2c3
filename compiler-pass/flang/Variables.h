// Describes Fortran's variables as the marked IR's references.
//
// The pass and the runtime know no descriptors. An array is the address of its
// data, with bounds; code that wants a descriptor gets one made from those.
#pragma once
#include "compiler-pass/flang/Builder.h"

namespace acctwin::fortran {

/// \p Stored as lib/types/ElementType.h describes it. Of a descriptor, only the
/// address is a field.
json::Value describeType(Builder &Build, Type Stored);
uint64_t sizeOf(Builder &Build, Type Stored);

struct Reference {
  KeyValues Keys;
  SmallVector<Value> Operands;
};

class Variable {
public:
  /// Emits what reads the address and the bounds of \p Given.
  Variable(Builder &Build, Value Given);

  /// The section that \p Bounds give, or the whole, by its data's address.
  Reference data(Builder &Build, ArrayRef<Value> Bounds = {}) const;
  /// The same, but through the descriptor of an allocatable or a pointer, which
  /// a data clause can then attach.
  Reference attachable(Builder &Build, ArrayRef<Value> Bounds = {}) const;
  /// The descriptor of an allocatable or a pointer, as a struct.
  Reference descriptor(Builder &Build) const;

  /// A value like Handle for data at \p Address. \p Like is Descriptor or a
  /// copy of it.
  Value at(Builder &Build, Value Like, Value Address) const;

  /// The number of elements.
  Value count(Builder &Build) const;
  /// How many bytes from Base on are all its own; 0 if it has no data.
  Value contiguousBytes(Builder &Build) const;

  bool isScalar() const { return Dimensions.empty() && !ElementBytes; }
  bool isAssumedSize() const { return AssumedSize; }

  std::string Name;
  Value Handle;     ///< See handleOf().
  Value Base;       ///< The untyped address of the data; null if absent.
  Value Descriptor; ///< Null if it has none. Can be read even if it is absent.
  Value Present;    ///< Null unless it is optional.
  Type Element;

private:
  struct Dimension {
    Value First;
    Value Extent;
    Value Stride; ///< In bytes.
  };

  void readDescriptor(Builder &Build, Value Shape);
  void readShape(Builder &Build, Value Shape, mlir::ValueRange Lengths);

  SmallVector<Dimension> Dimensions;
  /// Set where an element needs a dimension of its own: it is a string, has a
  /// dynamic type, or may not touch the next.
  Value ElementBytes;
  bool MayBeStrided = false;
  bool AssumedSize = false;
};

/// The variable or component that \p Wrapped is, or is a descriptor for: an
/// address, a descriptor, or a descriptor's address.
Value handleOf(Value Wrapped);

/// If \p Candidate describes an optional argument where that is present, and is
/// absent otherwise, the operation that does the former.
fir::ReboxOp reboxIfPresent(Value Candidate);

/// Whether the two are computed in the same way from the same variables.
bool isSameDesignator(Value Left, Value Right);

/// Repeats the declaration of \p Old, if it has one, for the handle \p New.
/// \p Inner gives what stands for each bound and length.
Value redeclare(Builder &Build, Value Old, Value New,
                llvm::function_ref<Value(Value)> Inner);

/// Makes \p Code reach the data only through the address Data.Base, so that the
/// pass can replace that. \p Build is at the start of the code.
void isolate(Builder &Build, const Variable &Data, const Extent &Code);

/// Makes \p Code use the handle \p New for \p Old.
void rebind(Builder &Build, Value Old, Value New, const Extent &Code);

} // namespace acctwin::fortran
