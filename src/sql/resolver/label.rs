//! The name of a result column that has no alias, written as Spark writes it for the common forms.

use std::fmt::{self, Display, Formatter};

use sqlparser::ast::{
    AccessExpr, BinaryOperator, CastKind, DataType, Expr, FunctionArg, FunctionArgExpr, FunctionArguments, Value,
};

pub fn label(expr: &Expr) -> String {
    match expr {
        Expr::Nested(inner) => label(inner),
        Expr::Cast { expr: inner, .. } if is_column_under_casts(inner) => label(inner),
        _ => own_name(expr).map_or_else(|| Label(expr).to_string(), str::to_owned),
    }
}

/// The name of a column or a field, as the query spells it.
pub fn own_name(expr: &Expr) -> Option<&str> {
    match expr {
        Expr::Identifier(name) => Some(&name.value),
        Expr::CompoundIdentifier(parts) => Some(&parts.last()?.value),
        Expr::CompoundFieldAccess { access_chain, .. } => match access_chain.last()? {
            AccessExpr::Dot(field) => own_name(field),
            AccessExpr::Subscript(_) => None,
        },
        Expr::Nested(inner) => own_name(inner),
        _ => None,
    }
}

fn is_column_under_casts(expr: &Expr) -> bool {
    match expr {
        Expr::Cast { expr, .. } | Expr::Nested(expr) => is_column_under_casts(expr),
        _ => own_name(expr).is_some(),
    }
}

struct Label<'a>(&'a Expr);

impl Display for Label<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if let Some(name) = own_name(self.0) {
            return f.write_str(name);
        }
        match self.0 {
            Expr::Nested(inner) => Label(inner).fmt(f),
            Expr::Value(literal) => match &literal.value {
                Value::SingleQuotedString(text) => f.write_str(text),
                Value::Number(text, _) => f.write_str(text.trim_end_matches(|last: char| last.is_ascii_alphabetic())),
                other => other.fmt(f),
            },
            Expr::BinaryOp { left, op, right } => match op {
                BinaryOperator::StringConcat => write!(f, "concat({}, {})", Label(left), Label(right)),
                BinaryOperator::NotEq => write!(f, "(NOT ({} = {}))", Label(left), Label(right)),
                BinaryOperator::MyIntegerDivide => write!(f, "({} div {})", Label(left), Label(right)),
                _ => write!(f, "({} {op} {})", Label(left), Label(right)),
            },
            Expr::UnaryOp { op, expr } => write!(f, "({op} {})", Label(expr)),
            Expr::IsNull(expr) => write!(f, "({} IS NULL)", Label(expr)),
            Expr::IsNotNull(expr) => write!(f, "({} IS NOT NULL)", Label(expr)),
            Expr::Cast { kind, expr, data_type: DataType::Custom(_, words), .. } => {
                let prefix = if *kind == CastKind::TryCast { "TRY_" } else { "" };
                write!(f, "{prefix}CAST({} AS {})", Label(expr), words.concat().to_uppercase())
            }
            Expr::Subquery(_) => f.write_str("scalarsubquery()"),
            Expr::Function(call) => {
                let FunctionArguments::List(list) = &call.args else { return call.fmt(f) };
                write!(f, "{}(", call.name.to_string().to_lowercase())?;
                list.duplicate_treatment.iter().try_for_each(|distinct| write!(f, "{distinct} "))?;
                for (at, argument) in list.args.iter().enumerate() {
                    f.write_str(if at == 0 { "" } else { ", " })?;
                    match argument {
                        FunctionArg::Unnamed(FunctionArgExpr::Expr(expr)) => Label(expr).fmt(f)?,
                        FunctionArg::Unnamed(FunctionArgExpr::Wildcard) => f.write_str("1")?,
                        other => other.fmt(f)?,
                    }
                }
                f.write_str(")")?;
                call.filter.iter().try_for_each(|filter| write!(f, " FILTER (WHERE {})", Label(filter)))?;
                call.over.iter().try_for_each(|window| write!(f, " OVER {window}"))
            }
            other => other.fmt(f),
        }
    }
}
