// Vector literals, casts and elements as the Cell's compilers took them.
#include "compiler/front/intercept.h"

#include <clang/AST/ASTContext.h>
#include <clang/Sema/Sema.h>
#include <llvm/ADT/ScopeExit.h>

namespace cellar::compiler {

using clang::Expr;
using clang::ExprResult;
using clang::QualType;
using clang::Sema;
using clang::SourceLocation;

namespace {

/// The setting that makes a comparison of vectors give a vector, as in GCC, also forbids `(vector int)(1, 2, 3, 4)`.
/// So it is lifted during each cast, while the result lives.
auto allow_vector_literals(Sema& sema) {
    auto& language = const_cast<clang::LangOptions&>(sema.getLangOpts());
    const auto before = language.getAltivecSrcCompat();
    language.setAltivecSrcCompat(clang::LangOptions::AltivecSrcCompatKind::Mixed);
    return llvm::make_scope_exit([&language, before] { language.setAltivecSrcCompat(before); });
}

/// Cast to a vector, such an integer fills it. Any other is copied to each element.
bool is_int128(QualType type) {
    return type->isSpecificBuiltinType(clang::BuiltinType::Int128) ||
           type->isSpecificBuiltinType(clang::BuiltinType::UInt128);
}

/// In parentheses, these would pass for a literal with one element.
Expr* without_misleading_parentheses(Expr* operand) {
    auto* list = llvm::dyn_cast<clang::ParenListExpr>(operand);
    Expr* inner = list && list->getNumExprs() == 1 ? list->getExpr(0) : operand->IgnoreParens();
    const QualType type = inner->getType();
    return !type.isNull() && (is_int128(type) || type->isRecordType()) ? inner : operand;
}

/// Before a template knows that it casts to a vector, it takes the commas of `(T)(1, 2, 3, 4)` for operators.
llvm::SmallVector<Expr*> between_commas(Expr* list) {
    auto* comma = llvm::dyn_cast<clang::BinaryOperator>(list);
    if (!comma || !comma->isCommaOp())
        return {list};
    llvm::SmallVector<Expr*> items = between_commas(comma->getLHS());
    items.push_back(comma->getRHS());
    return items;
}

bool is_vector_element(const Expr& operand) {
    return operand.getObjectKind() == clang::OK_VectorComponent && operand.isLValue() &&
           !operand.isInstantiationDependent() && llvm::isa<clang::ArraySubscriptExpr>(operand.IgnoreParens());
}

/// Builds `(element*)&vector + index`.
ExprResult address_of_element(Sema& sema, SourceLocation place, Expr& operand) {
    auto& element = *llvm::cast<clang::ArraySubscriptExpr>(operand.IgnoreParens());
    const ExprResult vector = sema.CreateBuiltinUnaryOp(place, clang::UO_AddrOf, element.getBase());
    if (vector.isInvalid())
        return vector;
    Expr* first =
        sema.ImpCastExprToType(vector.get(), sema.Context.getPointerType(element.getType()), clang::CK_BitCast).get();
    return sema.CreateBuiltinBinOp(place, clang::BO_Add, first, element.getIdx());
}

} // namespace

// Each comes twice, because the parser and templates enter by different doors.

INTERCEPT("_ZN5clang4Sema13ActOnCastExprEPNS_5ScopeENS_14SourceLocationERNS_10DeclaratorERNS_9OpaquePtrINS_"
          "8QualTypeEEES3_PNS_4ExprE",
          ExprResult, parse_cast, Sema& sema, clang::Scope* scope, SourceLocation open, clang::Declarator& declarator,
          clang::ParsedType& type, SourceLocation close, Expr* operand) {
    const auto allowed = allow_vector_literals(sema);
    return real_parse_cast(sema, scope, open, declarator, type, close, without_misleading_parentheses(operand));
}

INTERCEPT("_ZN5clang4Sema19BuildCStyleCastExprENS_14SourceLocationEPNS_14TypeSourceInfoES1_PNS_4ExprE", ExprResult,
          build_cast, Sema& sema, SourceLocation open, clang::TypeSourceInfo* type, SourceLocation close,
          Expr* operand) {
    const auto allowed = allow_vector_literals(sema);
    const QualType from = operand->getType(), to = type->getType().getUnqualifiedType();
    if (from.isNull() || !to->isVectorType() || to->isDependentType())
        return real_build_cast(sema, open, type, close, operand);
    if (auto* list = llvm::dyn_cast<clang::ParenExpr>(operand); list && !from->isVectorType())
        if (const auto items = between_commas(list->getSubExpr()); items.size() > 1)
            return sema.BuildVectorLiteral(
                open, close, clang::ParenListExpr::Create(sema.Context, list->getLParen(), items, list->getRParen()),
                type);
    if (is_int128(from) && sema.Context.getTypeSize(to) == 128)
        operand = sema.ImpCastExprToType(sema.DefaultLvalueConversion(operand).get(), to, clang::CK_BitCast).get();
    return real_build_cast(sema, open, type, close, operand);
}

INTERCEPT("_ZN5clang4Sema12ActOnUnaryOpEPNS_5ScopeENS_14SourceLocationENS_3tok9TokenKindEPNS_4ExprEb", ExprResult,
          parse_unary, Sema& sema, clang::Scope* scope, SourceLocation place, clang::tok::TokenKind token,
          Expr* operand, bool after_ampersand) {
    if (token == clang::tok::amp && is_vector_element(*operand))
        return address_of_element(sema, place, *operand);
    return real_parse_unary(sema, scope, place, token, operand, after_ampersand);
}

INTERCEPT("_ZN5clang4Sema12BuildUnaryOpEPNS_5ScopeENS_14SourceLocationENS_17UnaryOperatorKindEPNS_4ExprEb", ExprResult,
          build_unary, Sema& sema, clang::Scope* scope, SourceLocation place, clang::UnaryOperatorKind operation,
          Expr* operand, bool after_ampersand) {
    if (operation == clang::UO_AddrOf && is_vector_element(*operand))
        return address_of_element(sema, place, *operand);
    return real_build_unary(sema, scope, place, operation, operand, after_ampersand);
}

// C++'s `type(operand)` has one door.
INTERCEPT(
    "_ZN5clang4Sema26BuildCXXFunctionalCastExprEPNS_14TypeSourceInfoENS_8QualTypeENS_14SourceLocationEPNS_4ExprES4_",
    ExprResult, build_functional_cast, Sema& sema, clang::TypeSourceInfo* written, QualType type, SourceLocation open,
    Expr* operand, SourceLocation close) {
    const auto allowed = allow_vector_literals(sema);
    return real_build_functional_cast(sema, written, type, open, operand, close);
}

} // namespace cellar::compiler
