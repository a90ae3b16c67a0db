//! Expressions: each piece of syntax is handed to the rule that types it.

use datafusion::arrow::datatypes::DataType;
use datafusion::common::ScalarValue;
use datafusion::logical_expr::{Expr, Operator};

use super::Resolver;
use super::scope::Scope;
use crate::error::{ErrorKind, Place, Result, bail};
use crate::sql::kernels::mark_place;
use crate::sql::syntax::tree::{self, Form, Like, Literal, Name};
use crate::sql::typed::arithmetic::Arithmetic;
use crate::sql::typed::logic::{balance, connect};
use crate::sql::typed::{Typed, literal, weigh};

/// The functions that may be called without parentheses, unless a column has the name.
const BARE_FUNCTIONS: [&str; 5] = ["current_date", "current_timestamp", "current_user", "session_user", "user"];

fn connective(word: &str) -> Operator {
    if word == "AND" { Operator::And } else { Operator::Or }
}

impl Resolver<'_> {
    pub(super) fn expression(&self, syntax: &tree::Expr, scope: &Scope) -> Result<Typed> {
        self.expressions.add(1)?;
        let is_negated = match syntax.form {
            Form::Not(_) => !scope.is_negated,
            Form::Chain("AND" | "OR", _) | Form::InQuery(..) => scope.is_negated,
            _ => false,
        };
        let value = self.depth.during(|| self.dispatch(&syntax.form, &Scope { is_negated, ..*scope }));
        self.placed(value, syntax.place)
    }

    fn placed(&self, value: Result<Typed>, place: Place) -> Result<Typed> {
        let value = value.map_err(|error| error.at(place))?;
        // A place in a view's text would mislead.
        if self.open_views.borrow().is_empty() {
            mark_place(&value.expr, place);
        }
        Ok(value)
    }

    /// The value of `a + b + c`, whose tree leans to the left. A loop reads it, so its length is not a depth.
    fn left_operand(&self, mut syntax: &tree::Expr, scope: &Scope) -> Result<Typed> {
        let mut steps = Vec::new();
        while let Form::Binary(left, operator, right) = &syntax.form {
            steps.push((operator, right, syntax.place));
            syntax = left;
        }
        self.expressions.add(steps.len())?;
        steps.into_iter().try_rfold(self.expression(syntax, scope)?, |left, (operator, right, place)| {
            self.placed(self.binary(left, operator, self.expression(right, scope)?), place)
        })
    }

    pub(super) fn condition(&self, syntax: &tree::Expr, scope: &Scope) -> Result<Expr> {
        self.boolean(syntax, scope.clause, scope)
    }

    /// For the places where Spark does not take an untyped NULL for a boolean.
    pub(super) fn typed_condition(&self, syntax: &tree::Expr, what: &str, scope: &Scope) -> Result<Expr> {
        match self.expression(syntax, scope)? {
            value if value.data_type == DataType::Boolean => Ok(value.expr),
            value => {
                let message = format!("{what} needs a boolean, not {}.", value.type_name());
                Err(ErrorKind::TypeMismatch.error(message).at(syntax.place))
            }
        }
    }

    fn boolean(&self, syntax: &tree::Expr, what: &str, scope: &Scope) -> Result<Expr> {
        self.rules.get().condition(self.expression(syntax, scope)?, what).map_err(|error| error.at(syntax.place))
    }

    fn dispatch(&self, form: &Form, scope: &Scope) -> Result<Typed> {
        let (rules, value) = (self.rules.get(), |syntax: &tree::Expr| self.expression(syntax, scope));
        let values = |list: &[tree::Expr]| list.iter().map(value).collect::<Result<Vec<_>>>();
        // Unlike a clause, a connective takes a string for a boolean.
        let operand = |syntax: &tree::Expr, word: &str| match value(syntax)? {
            text if text.data_type.is_string() => Ok(rules.coerce(text, &DataType::Boolean, word)?.expr),
            other => rules.condition(other, word).map_err(|error| error.at(syntax.place)),
        };
        match form {
            Form::Name(parts) => self.name(parts, scope),
            Form::Star(_) => {
                bail!(InvalidStatement, "* can stand only in a select list or among a function's arguments.")
            }
            Form::Literal(literal) => self.literal(literal),
            Form::Field(holder, name) => rules.field(value(holder)?, &name.text),
            Form::Subscript(holder, index) => rules.subscript(value(holder)?, value(index)?),
            Form::Cast { value: operand, to, is_try } => {
                rules.written_cast(value(operand)?, &to.data_type, to.interval_fields, *is_try)
            }
            Form::Unary("-", operand) => rules.negate(value(operand)?),
            Form::Unary("+", operand) => Ok(rules.signed(value(operand)?, "A sign")?.computed()),
            Form::Unary(_, operand) => match value(operand)? {
                operand if operand.data_type.is_integer() => {
                    rules.bitwise(Operator::BitwiseXor, operand, Typed::constant(-1_i8))
                }
                operand if operand.data_type.is_null() => rules.cast(operand, &DataType::Int32),
                operand => bail!(TypeMismatch, "The operator ~ does not apply to {}.", operand.type_name()),
            },
            Form::Binary(left, operator, right) => {
                self.binary(self.left_operand(left, scope)?, operator, value(right)?)
            }
            Form::Chain("||", terms) => self.call_by_name("concat", values(terms)?),
            Form::Chain(word, terms) => {
                let terms = terms.iter().map(|term| operand(term, word));
                Ok(Typed::boolean(connect(connective(word), terms.collect::<Result<_>>()?)?))
            }
            Form::Not(negated) => Ok(Typed::boolean(!operand(negated, "NOT")?)),
            Form::IsNull { value: operand, is_negated } => {
                let test = if *is_negated { Expr::is_not_null } else { Expr::is_null };
                Ok(Typed::boolean(test(value(operand)?.expr)))
            }
            Form::Is(operand, None) => Ok(Typed::boolean(self.boolean(operand, "IS UNKNOWN", scope)?.is_null())),
            Form::Is(operand, Some(truth)) => self.binary(value(operand)?, "<=>", Typed::constant(*truth)),
            Form::Between(operands) => rules.between(value(&operands[0])?, value(&operands[1])?, value(&operands[2])?),
            Form::InList(operand, list) => rules.in_list(value(operand)?, values(list)?),
            Form::InQuery(operand, query) => self.in_subquery(operand, query, scope),
            Form::Exists(query) => self.exists(query, scope),
            Form::Subquery(query) => self.scalar_subquery(query, scope),
            Form::Like(like) => self.like(like, scope),
            Form::Case { operand, branches, otherwise } => {
                self.case(operand.as_deref(), branches, otherwise.as_deref(), scope)
            }
            Form::Row(items) => self.structure(items, scope),
            Form::Call(call) => self.call_depth.during(|| self.call(call, scope)),
            Form::Lambda(..) => {
                bail!(InvalidStatement, "A lambda can be passed only to a function that takes one, such as transform.")
            }
        }
    }

    fn literal(&self, literal: &Literal) -> Result<Typed> {
        match literal {
            Literal::Null => Ok(Typed::constant(ScalarValue::Null)),
            Literal::Boolean(value) => Ok(Typed::constant(*value)),
            Literal::Number(text) => literal::number(text),
            Literal::Text(text) => Ok(Typed::string(text)),
            Literal::Hex(digits) => literal::binary(digits),
            Literal::Typed(type_name, text) => literal::typed(self.rules.get(), type_name, text),
        }
    }

    pub(super) fn name(&self, parts: &[Name], scope: &Scope) -> Result<Typed> {
        if let Some((value, used)) = scope.find(parts)? {
            return parts[used..].iter().try_fold(value, |value, field| self.rules.get().field(value, &field.text));
        }
        match BARE_FUNCTIONS.iter().find(|function| parts.len() == 1 && function.eq_ignore_ascii_case(&parts[0].text)) {
            Some(function) => self.call_by_name(function, Vec::new()),
            None => Err(scope.not_found(parts)),
        }
    }

    fn binary(&self, left: Typed, operator: &str, right: Typed) -> Result<Typed> {
        let rules = self.rules.get();
        match operator {
            "+" => rules.arithmetic(Arithmetic::Add, left, right),
            "-" => rules.arithmetic(Arithmetic::Subtract, left, right),
            "*" => rules.arithmetic(Arithmetic::Multiply, left, right),
            "/" => rules.arithmetic(Arithmetic::Divide, left, right),
            "div" => rules.arithmetic(Arithmetic::IntegralDivide, left, right),
            "%" => rules.arithmetic(Arithmetic::Remainder, left, right),
            "=" => rules.compare(left, Operator::Eq, right),
            "<" => rules.compare(left, Operator::Lt, right),
            "<=" => rules.compare(left, Operator::LtEq, right),
            ">" => rules.compare(left, Operator::Gt, right),
            ">=" => rules.compare(left, Operator::GtEq, right),
            "<=>" => rules.compare(left, Operator::IsNotDistinctFrom, right),
            "&" => rules.bitwise(Operator::BitwiseAnd, left, right),
            "|" => rules.bitwise(Operator::BitwiseOr, left, right),
            "^" => rules.bitwise(Operator::BitwiseXor, left, right),
            "<<" => self.call_by_name("shiftleft", vec![left, right]),
            ">>" => self.call_by_name("shiftright", vec![left, right]),
            ">>>" => self.call_by_name("shiftrightunsigned", vec![left, right]),
            other => bail!(Internal, "There is no operator {other}."),
        }
    }

    fn like(&self, like: &Like, scope: &Scope) -> Result<Typed> {
        let text = self.expression(&like.value, scope)?;
        let tests = like.patterns.iter().map(|pattern| {
            let text = if like.patterns.len() > 1 { text.repeat()? } else { text.clone() };
            let test = self.rules.get().like(text, self.expression(pattern, scope)?, like.escape, like.ignores_case)?;
            Ok(if like.is_negated { !test.expr } else { test.expr })
        });
        Ok(Typed::boolean(balance(connective(like.connective), tests.collect::<Result<_>>()?)))
    }

    fn case(
        &self,
        operand: Option<&tree::Expr>,
        branches: &[(tree::Expr, tree::Expr)],
        otherwise: Option<&tree::Expr>,
        scope: &Scope,
    ) -> Result<Typed> {
        let operand = operand.map(|operand| self.expression(operand, scope)).transpose()?;
        let (mut conditions, mut results) = (Vec::new(), Vec::new());
        for (condition, result) in branches {
            conditions.push(match &operand {
                Some(operand) => {
                    self.expressions.add(weigh(&operand.expr, |_| 1))?;
                    let operand = if branches.len() > 1 { operand.repeat()? } else { operand.clone() };
                    self.binary(operand, "=", self.expression(condition, scope)?)?.expr
                }
                None => self.typed_condition(condition, "WHEN", scope)?,
            });
            results.push(self.expression(result, scope)?);
        }
        results.push(otherwise.map_or(Ok(Typed::null()), |otherwise| self.expression(otherwise, scope))?);
        self.rules.get().case(conditions, results, "CASE")
    }
}
