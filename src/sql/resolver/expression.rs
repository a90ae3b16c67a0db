//! Expressions: each piece of syntax is handed to the rule that types it.

use datafusion::common::ScalarValue;
use datafusion::logical_expr::{Expr, Operator};
use sqlparser::ast::{
    self, AccessExpr, BinaryOperator, CaseWhen, CastKind, FunctionArguments, Ident, Subscript, UnaryOperator, Value,
};

use super::call::positional;
use super::scope::Scope;
use super::{Resolver, excerpt, refuse};
use crate::error::{Result, bail};
use crate::sql::typed::arithmetic::Arithmetic;
use crate::sql::typed::logic::{balance, connect};
use crate::sql::typed::{Detail, Typed, literal, weigh};
use crate::sql::{data_type, lexer};

/// The functions that may be called without parentheses, unless a column has the name.
const BARE_FUNCTIONS: [&str; 5] = ["current_date", "current_timestamp", "current_user", "session_user", "user"];

impl Resolver<'_> {
    pub(super) fn expression(&self, expr: &ast::Expr, scope: &Scope) -> Result<Typed> {
        self.expressions.add(1)?;
        let is_negated = match expr {
            ast::Expr::UnaryOp { op: UnaryOperator::Not, .. } => !scope.is_negated,
            ast::Expr::BinaryOp { op: BinaryOperator::And | BinaryOperator::Or, .. } | ast::Expr::Nested(_) => {
                scope.is_negated
            }
            ast::Expr::InSubquery { negated, .. } => scope.is_negated != *negated,
            _ => false,
        };
        self.depth.during(|| self.dispatch(expr, &Scope { is_negated, ..*scope }))
    }

    pub(super) fn condition(&self, expr: &ast::Expr, scope: &Scope) -> Result<Expr> {
        self.rules.get().condition(self.expression(expr, scope)?, scope.clause)
    }

    fn dispatch(&self, expr: &ast::Expr, scope: &Scope) -> Result<Typed> {
        use ast::Expr as Syntax;
        let (rules, value) = (self.rules.get(), |expr: &Syntax| self.expression(expr, scope));
        let is = |expr: &Syntax, test: fn(Expr) -> Expr| Ok(Typed::boolean(test(rules.condition(value(expr)?, "IS")?)));
        match expr {
            Syntax::Identifier(name) => self.name(&[name], scope),
            Syntax::CompoundIdentifier(parts) => self.name(&Vec::from_iter(parts), scope),
            Syntax::CompoundFieldAccess { root, access_chain } => self.access(root, access_chain, scope),
            Syntax::Nested(inner) => value(inner),
            Syntax::Value(literal) => constant(&literal.value),
            Syntax::TypedString(ast::TypedString { data_type, value, uses_odbc_syntax: false }) => {
                literal::typed(rules, &data_type.to_string(), &value.value.clone().into_string().unwrap_or_default())
            }
            Syntax::Cast { kind, expr, data_type: ast::DataType::Custom(_, words), array: false, format: None } => {
                let to = data_type::parse(&mut lexer::parser(lexer::tokenize(&words.join(" "))?))?;
                rules.written_cast(value(expr)?, &to, None, *kind == CastKind::TryCast)
            }
            Syntax::UnaryOp { op, expr } => self.unary(*op, value(expr)?),
            Syntax::BinaryOp { op: op @ (BinaryOperator::And | BinaryOperator::Or), .. } => {
                let (operator, what) =
                    if *op == BinaryOperator::And { (Operator::And, "AND") } else { (Operator::Or, "OR") };
                let terms = terms(expr, op).into_iter().map(|term| rules.condition(value(term)?, what));
                Ok(Typed::boolean(connect(operator, terms.collect::<Result<_>>()?)))
            }
            Syntax::BinaryOp { op: op @ BinaryOperator::StringConcat, .. } => {
                self.call_by_name("concat", terms(expr, op).into_iter().map(value).collect::<Result<_>>()?)
            }
            Syntax::BinaryOp { left, op, right } => self.binary(value(left)?, op, value(right)?),
            Syntax::IsNull(expr) => Ok(Typed::boolean(value(expr)?.expr.is_null())),
            Syntax::IsNotNull(expr) => Ok(Typed::boolean(value(expr)?.expr.is_not_null())),
            Syntax::IsTrue(expr) => is(expr, Expr::is_true),
            Syntax::IsNotTrue(expr) => is(expr, Expr::is_not_true),
            Syntax::IsFalse(expr) => is(expr, Expr::is_false),
            Syntax::IsNotFalse(expr) => is(expr, Expr::is_not_false),
            Syntax::IsUnknown(expr) => is(expr, Expr::is_null),
            Syntax::IsNotUnknown(expr) => is(expr, Expr::is_not_null),
            Syntax::IsDistinctFrom(left, right) => rules.compare(value(left)?, Operator::IsDistinctFrom, value(right)?),
            Syntax::IsNotDistinctFrom(left, right) => {
                rules.compare(value(left)?, Operator::IsNotDistinctFrom, value(right)?)
            }
            Syntax::Between { expr, negated, low, high } => {
                Ok(negate_if(*negated, rules.between(value(expr)?, value(low)?, value(high)?)?))
            }
            Syntax::InList { expr, list, negated } => {
                Ok(negate_if(*negated, rules.in_list(value(expr)?, list.iter().map(value).collect::<Result<_>>()?)?))
            }
            Syntax::Like { .. } | Syntax::ILike { .. } => self.like(expr, scope),
            Syntax::RLike { negated, expr, pattern, regexp: _ } => {
                Ok(negate_if(*negated, rules.rlike(value(expr)?, value(pattern)?)?))
            }
            Syntax::Case { case_token: _, end_token: _, operand, conditions, else_result } => {
                self.case(operand.as_deref(), conditions, else_result.as_deref(), scope)
            }
            Syntax::Tuple(items) => self.structure(&Vec::from_iter(items), scope),
            Syntax::Function(call) => self.call_depth.during(|| self.call(call, scope)),
            Syntax::Subquery(query) => self.scalar_subquery(query, scope),
            Syntax::Exists { subquery, negated } => Ok(negate_if(*negated, self.exists(subquery, scope)?)),
            Syntax::InSubquery { expr, subquery, negated } => {
                Ok(negate_if(*negated, self.in_subquery(expr, subquery, scope)?))
            }
            Syntax::Lambda(_) => bail!(Unsupported, "Lambda functions are not supported."),
            other => bail!(Unsupported, "The expression {} is not supported.", excerpt(other)),
        }
    }

    pub(super) fn name(&self, parts: &[&Ident], scope: &Scope) -> Result<Typed> {
        if let Some((value, used)) = scope.find(parts)? {
            return parts[used..].iter().try_fold(value, |value, field| self.rules.get().field(value, &field.value));
        }
        match BARE_FUNCTIONS.iter().find(|function| parts.len() == 1 && function.eq_ignore_ascii_case(&parts[0].value))
        {
            Some(function) => self.call_by_name(function, Vec::new()),
            None => Err(scope.not_found(parts)),
        }
    }

    fn access(&self, root: &ast::Expr, chain: &[AccessExpr], scope: &Scope) -> Result<Typed> {
        let (mut value, rest) = match root {
            ast::Expr::Identifier(first) => {
                let dotted = chain.iter().map_while(|step| match step {
                    AccessExpr::Dot(ast::Expr::Identifier(part)) => Some(part),
                    _ => None,
                });
                let parts: Vec<&Ident> = [first].into_iter().chain(dotted).collect();
                (self.name(&parts, scope)?, &chain[parts.len() - 1..])
            }
            _ => (self.expression(root, scope)?, chain),
        };
        for step in rest {
            value = match step {
                AccessExpr::Dot(ast::Expr::Identifier(field)) => self.rules.get().field(value, &field.value)?,
                AccessExpr::Subscript(Subscript::Index { index }) => {
                    self.rules.get().subscript(value, self.expression(index, scope)?)?
                }
                other => bail!(Unsupported, "The access {} is not supported.", excerpt(other)),
            };
        }
        Ok(value)
    }

    fn unary(&self, operator: UnaryOperator, value: Typed) -> Result<Typed> {
        match operator {
            UnaryOperator::Not => Ok(Typed::boolean(!self.rules.get().condition(value, "NOT")?)),
            UnaryOperator::Minus => self.rules.get().negate(value),
            UnaryOperator::Plus => Ok(self.rules.get().number(value, "A sign")?.with_detail(Detail::None)),
            UnaryOperator::BitwiseNot if value.data_type.is_integer() => {
                self.rules.get().bitwise(Operator::BitwiseXor, value, Typed::constant(-1_i8))
            }
            other => bail!(TypeMismatch, "The operator {other} does not apply to {}.", value.type_name()),
        }
    }

    fn binary(&self, left: Typed, operator: &BinaryOperator, right: Typed) -> Result<Typed> {
        let rules = self.rules.get();
        match operator {
            BinaryOperator::Plus => rules.arithmetic(Arithmetic::Add, left, right),
            BinaryOperator::Minus => rules.arithmetic(Arithmetic::Subtract, left, right),
            BinaryOperator::Multiply => rules.arithmetic(Arithmetic::Multiply, left, right),
            BinaryOperator::Divide => rules.arithmetic(Arithmetic::Divide, left, right),
            BinaryOperator::MyIntegerDivide => rules.arithmetic(Arithmetic::IntegralDivide, left, right),
            BinaryOperator::Modulo => rules.arithmetic(Arithmetic::Remainder, left, right),
            BinaryOperator::Eq => rules.compare(left, Operator::Eq, right),
            BinaryOperator::NotEq => rules.compare(left, Operator::NotEq, right),
            BinaryOperator::Lt => rules.compare(left, Operator::Lt, right),
            BinaryOperator::LtEq => rules.compare(left, Operator::LtEq, right),
            BinaryOperator::Gt => rules.compare(left, Operator::Gt, right),
            BinaryOperator::GtEq => rules.compare(left, Operator::GtEq, right),
            BinaryOperator::Spaceship => rules.compare(left, Operator::IsNotDistinctFrom, right),
            BinaryOperator::BitwiseAnd => rules.bitwise(Operator::BitwiseAnd, left, right),
            BinaryOperator::BitwiseOr => rules.bitwise(Operator::BitwiseOr, left, right),
            BinaryOperator::BitwiseXor => rules.bitwise(Operator::BitwiseXor, left, right),
            other => bail!(Unsupported, "The operator {other} is not supported."),
        }
    }

    fn like(&self, like: &ast::Expr, scope: &Scope) -> Result<Typed> {
        let (ast::Expr::Like { negated, any, expr, pattern, escape_char }
        | ast::Expr::ILike { negated, any, expr, pattern, escape_char }) = like
        else {
            bail!(Internal, "{like} is not a LIKE.");
        };
        let escape = escape_char.as_ref().map_or(Some("\\".into()), |escape| escape.value.clone().into_string());
        let Some(Ok(escape)) = escape.map(|escape| escape.parse::<char>()) else {
            bail!(Syntax, "ESCAPE needs a string of one character.");
        };
        let is_quantifier = |call: &ast::Function, word: &str| call.name.to_string().eq_ignore_ascii_case(word);
        let (operator, patterns) = match &**pattern {
            ast::Expr::Tuple(patterns) if *any => (Operator::Or, Vec::from_iter(patterns)),
            ast::Expr::Function(call @ ast::Function { args: FunctionArguments::List(list), .. })
                if is_quantifier(call, "all") || is_quantifier(call, "some") =>
            {
                let operator = if is_quantifier(call, "all") { Operator::And } else { Operator::Or };
                (operator, list.args.iter().map(positional).collect::<Result<_>>()?)
            }
            single => (Operator::Or, vec![single]),
        };
        refuse([(patterns.is_empty(), "LIKE without a pattern")])?;
        let (text, ignore_case) = (self.expression(expr, scope)?, matches!(like, ast::Expr::ILike { .. }));
        let tests = patterns.iter().map(|pattern| {
            let text = if patterns.len() > 1 { text.repeat()? } else { text.clone() };
            Ok(negate_if(*negated, self.rules.get().like(text, self.expression(pattern, scope)?, escape, ignore_case)?)
                .expr)
        });
        Ok(Typed::boolean(balance(operator, tests.collect::<Result<_>>()?)))
    }

    fn case(
        &self,
        operand: Option<&ast::Expr>,
        branches: &[CaseWhen],
        otherwise: Option<&ast::Expr>,
        scope: &Scope,
    ) -> Result<Typed> {
        let operand = operand.map(|operand| self.expression(operand, scope)).transpose()?;
        let (mut conditions, mut results) = (Vec::new(), Vec::new());
        for CaseWhen { condition, result } in branches {
            let condition = self.expression(condition, scope)?;
            conditions.push(match &operand {
                Some(operand) => {
                    self.expressions.add(weigh(&operand.expr, |_| 1))?;
                    self.rules.get().compare(operand.repeat()?, Operator::Eq, condition)?.expr
                }
                None => self.rules.get().condition(condition, "WHEN")?,
            });
            results.push(self.expression(result, scope)?);
        }
        results.push(otherwise.map_or(Ok(Typed::null()), |otherwise| self.expression(otherwise, scope))?);
        self.rules.get().case(conditions, results, "CASE")
    }
}

/// The operands of a chain of one operator, found without recursion.
pub fn terms<'e>(chain: &'e ast::Expr, operator: &BinaryOperator) -> Vec<&'e ast::Expr> {
    let (mut pending, mut terms) = (vec![chain], Vec::new());
    while let Some(next) = pending.pop() {
        match next {
            ast::Expr::BinaryOp { left, op, right } if op == operator => pending.extend([&**right, left]),
            ast::Expr::Nested(inner) => pending.push(inner),
            term => terms.push(term),
        }
    }
    terms
}

fn negate_if(is_negated: bool, test: Typed) -> Typed {
    if is_negated { Typed::boolean(!test.expr) } else { test }
}

fn constant(value: &Value) -> Result<Typed> {
    match value {
        Value::Number(text, _) => literal::number(text),
        Value::SingleQuotedString(text) => Ok(Typed::string(text)),
        Value::HexStringLiteral(digits) => literal::binary(digits),
        Value::Boolean(value) => Ok(Typed::constant(*value)),
        Value::Null => Ok(Typed::constant(ScalarValue::Null)),
        other => bail!(Unsupported, "The literal {other} is not supported."),
    }
}
