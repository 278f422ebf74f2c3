// Marks an `atomic` construct. Sema has checked its form against OpenACC 3.3,
// section 2.12.
#include "compiler-pass/clang/Atomics.h"
#include "clang/AST/ExprCXX.h"

namespace acctwin::frontend {
namespace {

/// What the construct does to its target `x`.
struct Access {
  Expr *Target = nullptr;
  Expr *Captured = nullptr; ///< `v`, if the value is read.
  bool CapturesOld = true;
  Expr *Operand = nullptr; ///< Null for a plain read.
  BinaryOperatorKind Operation = BO_Assign;
  bool OperandFirst = false; ///< `x = expr op x`
};

Expr *bare(Stmt *Code) {
  return cast<Expr>(Code)->IgnoreImplicit()->IgnoreParenImpCasts();
}

bool same(const ASTContext &Context, Expr *Left, Expr *Right) {
  llvm::FoldingSetNodeID LeftProfile, RightProfile;
  bare(Left)->Profile(LeftProfile, Context, true);
  bare(Right)->Profile(RightProfile, Context, true);
  return LeftProfile == RightProfile;
}

/// Reads `x++`, `x op= e`, `x = x op e`, `x = e op x` or `x = e`.
bool readChange(const Builder &Build, Expr *Change, Access &Form) {
  if (auto *Unary = dyn_cast<UnaryOperator>(Change)) {
    Form.Target = bare(Unary->getSubExpr());
    Form.Operand = IntegerLiteral::Create(Build.Context, llvm::APInt(32, 1),
                                          Build.Context.IntTy, Build.Location);
    Form.Operation = Unary->isIncrementOp() ? BO_Add : BO_Sub;
    return true;
  }
  auto *Binary = dyn_cast<BinaryOperator>(Change);
  if (!Binary)
    return false;
  Form.Target = bare(Binary->getLHS());
  Form.Operand = Binary->getRHS();
  if (Binary->isCompoundAssignmentOp()) {
    Form.Operation =
        BinaryOperator::getOpForCompoundAssignment(Binary->getOpcode());
  } else if (auto *Value = dyn_cast<BinaryOperator>(bare(Form.Operand))) {
    bool First = same(Build.Context, Value->getLHS(), Form.Target);
    if (First || same(Build.Context, Value->getRHS(), Form.Target)) {
      Form.Operation = Value->getOpcode();
      Form.Operand = First ? Value->getRHS() : Value->getLHS();
      Form.OperandFirst = !First;
    }
  }
  return true;
}

bool readCapture(const Builder &Build, OpenACCAtomicConstruct *Construct,
                 Stmt *Code, Access &Form) {
  if (auto *Block = dyn_cast<CompoundStmt>(Code)) {
    Expr *Read = bare(Block->body_front()), *Change = bare(Block->body_back());
    auto *First = dyn_cast<BinaryOperator>(Read);
    Access Second;
    Form.CapturesOld = First && First->getOpcode() == BO_Assign &&
                       readChange(Build, Change, Second) &&
                       same(Build.Context, First->getRHS(), Second.Target);
    if (!Form.CapturesOld)
      std::swap(Read, Change);
    auto *Assignment = dyn_cast<BinaryOperator>(Read);
    Form.Captured = Assignment ? Assignment->getLHS() : nullptr;
    return Assignment && readChange(Build, Change, Form);
  }
  auto *Assignment = dyn_cast<BinaryOperator>(bare(Code));
  if (!Assignment)
    return false;
  Expr *Value = bare(Assignment->getRHS());
  Form.Captured = Assignment->getLHS();
  if (Construct->getAtomicKind() == OpenACCAtomicKind::Read) {
    Form.Target = Value;
    return true;
  }
  auto *Unary = dyn_cast<UnaryOperator>(Value);
  Form.CapturesOld = Unary && Unary->isPostfix();
  return readChange(Build, Value, Form);
}

/// Whether the target ends up the same whatever the order of the changes.
bool commutes(const Access &Form) {
  switch (Form.Operation) {
  case BO_Add:
  case BO_Mul:
  case BO_And:
  case BO_Or:
  case BO_Xor:
    return true;
  case BO_Assign:
    return !Form.Operand;
  default:
    return !Form.OperandFirst;
  }
}

Stmt *rebuild(const Builder &Build, const Access &Form) {
  Sema &Semantics = Build.Semantics;
  auto Binary = [&](BinaryOperatorKind Kind, Expr *Left, Expr *Right) {
    return Semantics.CreateBuiltinBinOp(Build.Location, Kind, Left, Right)
        .get();
  };
  QualType Type = Form.Target->getType().getUnqualifiedType();
  VarDecl *Copy = Build.local(Type), *Old = Build.local(Type);
  SmallVector<Stmt *> Steps{Build.declare(Copy), Build.declare(Old)};
  SmallVector<Stmt *> Repeated{
      Binary(BO_Assign, Build.reference(Old), Build.reference(Copy))};
  if (Form.Operand) {
    Expr *Given = Semantics.DefaultLvalueConversion(Form.Operand).get();
    VarDecl *Operand = Build.local(Given->getType(), Given);
    Steps.push_back(Build.declare(Operand));
    Expr *Left = Build.reference(Copy), *Value = Build.reference(Operand);
    if (Form.OperandFirst)
      std::swap(Left, Value);
    if (Form.Operation != BO_Assign)
      Value = Binary(Form.Operation, Left, Value);
    Repeated.push_back(Value ? Binary(BO_Assign, Build.reference(Copy), Value)
                             : nullptr);
  }
  if (llvm::is_contained(Repeated, nullptr))
    return nullptr;

  Marked Directive(Build, abi::DirectiveKind::Atomic);
  Directive.add(
      abi::ClauseKind::Target,
      KeyValues{
          {key::Size, Build.Context.getTypeSizeInChars(Type).getQuantity()},
          {key::Floating, Type->isFloatingType()},
          {key::Complex, Type->isAnyComplexType()},
          {key::Reads,
           !Form.Operand || Form.Captured || Form.Operation != BO_Assign},
          {key::Writes, Form.Operand != nullptr},
          {key::Captures, Form.Captured != nullptr},
          {key::Commutes, commutes(Form)}},
      {Build.addressOf(Form.Target), Build.addressOf(Build.reference(Copy))});
  Steps.push_back(Directive.around(Build.block(Repeated)));
  if (Form.Captured) {
    Expr *Capture = Binary(BO_Assign, Form.Captured,
                           Build.reference(Form.CapturesOld ? Old : Copy));
    if (!Capture)
      return nullptr;
    Steps.push_back(Build.full(Capture));
  }
  return Build.block(Steps);
}

} // namespace

Stmt *markAtomic(const Builder &Build, OpenACCAtomicConstruct *Construct) {
  Stmt *Code = *Construct->children().begin();
  OpenACCAtomicKind Kind = Construct->getAtomicKind();
  Access Form;
  bool Read =
      Kind == OpenACCAtomicKind::Read || Kind == OpenACCAtomicKind::Capture
          ? readCapture(Build, Construct, Code, Form)
          : readChange(Build, bare(Code), Form);
  if (!Read || Form.Target->refersToBitField()) {
    Build.error(Build.Location, "'atomic' on a bit-field, or through an "
                                "overloaded operator, is not supported");
    return Code;
  }
  // Sema has already warned of whatever the user's own statement deserves.
  DiagnosticsEngine &Diagnostics = Build.Context.getDiagnostics();
  bool Ignored = Diagnostics.getIgnoreAllWarnings();
  Diagnostics.setIgnoreAllWarnings(true);
  Sema::ContextRAII InFunction(Build.Semantics, Build.Owner);
  Build.Semantics.PushFunctionScope();
  Stmt *Result = rebuild(Build, Form);
  Build.Semantics.PopFunctionScopeInfo();
  Diagnostics.setIgnoreAllWarnings(Ignored);
  // An update that need not be atomic may be, so `if` is only evaluated.
  SmallVector<Stmt *> Steps;
  for (const OpenACCClause *Clause : Construct->clauses())
    if (const auto *If = dyn_cast<OpenACCIfClause>(Clause))
      Steps.push_back(Build.full(const_cast<Expr *>(If->getConditionExpr())));
  Steps.push_back(Result ? Result : Code);
  return Build.block(Steps);
}

} // namespace acctwin::frontend
