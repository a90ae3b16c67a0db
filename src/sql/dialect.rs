//! Spark's expression grammar, as hooks into `sqlparser`.
//!
//! Forms that are only another spelling of a call, such as `EXTRACT(f FROM x)`, come out as calls.
//! A type or a typed literal comes out as a custom type that holds its text.

use sqlparser::ast::{
    BinaryOperator, CastKind, DataType, Expr, Function, FunctionArg, FunctionArgExpr, FunctionArgumentList,
    FunctionArguments, Ident, ObjectName, TypedString, UnaryOperator, Value,
};
use sqlparser::dialect::{Dialect, Precedence};
use sqlparser::keywords::Keyword;
use sqlparser::parser::{Parser, ParserError};
use sqlparser::tokenizer::Token;

use super::data_type;

type Parsed<T = Expr> = Result<T, ParserError>;

/// Words that start a clause, and so are an alias only after `AS`.
#[rustfmt::skip]
const CLAUSES: &[Keyword] = &[
    Keyword::CLUSTER, Keyword::DISTRIBUTE, Keyword::EXCEPT, Keyword::FROM, Keyword::GROUP, Keyword::HAVING,
    Keyword::INTERSECT, Keyword::LATERAL, Keyword::LIMIT, Keyword::MINUS, Keyword::OFFSET, Keyword::ORDER,
    Keyword::QUALIFY, Keyword::SELECT, Keyword::SORT, Keyword::UNION, Keyword::WHERE, Keyword::WINDOW,
];
#[rustfmt::skip]
const AFTER_TABLE: &[Keyword] = &[
    Keyword::ANTI, Keyword::CROSS, Keyword::FULL, Keyword::INNER, Keyword::JOIN, Keyword::LEFT, Keyword::NATURAL,
    Keyword::ON, Keyword::PIVOT, Keyword::RIGHT, Keyword::SEMI, Keyword::TABLESAMPLE, Keyword::UNPIVOT, Keyword::USING,
];
const INTERVAL_UNITS: &[&str] =
    &["year", "month", "week", "day", "hour", "minute", "second", "millisecond", "microsecond"];

#[derive(Debug)]
pub struct SparkDialect;

macro_rules! enable {
    ($($feature:ident),* $(,)?) => { $(fn $feature(&self) -> bool { true })* };
}

impl Dialect for SparkDialect {
    enable!(
        supports_cross_join_constraint,
        supports_cte_without_as,
        supports_filter_during_aggregation,
        supports_from_first_select,
        supports_group_by_expr,
        supports_group_by_with_modifier,
        supports_lambda_functions,
        supports_order_by_all,
        supports_parens_around_table_factor,
        supports_select_item_multi_column_alias,
        supports_select_wildcard_except,
        supports_table_sample_before_alias,
        supports_values_as_table_factor,
        supports_window_clause_named_window_reference,
    );

    fn is_identifier_start(&self, character: char) -> bool {
        self.is_identifier_part(character)
    }

    fn is_identifier_part(&self, character: char) -> bool {
        character.is_alphanumeric() || character == '_'
    }

    fn is_column_alias(&self, keyword: &Keyword, _: &mut Parser) -> bool {
        !CLAUSES.contains(keyword)
    }

    fn is_table_alias(&self, keyword: &Keyword, _: &mut Parser) -> bool {
        !CLAUSES.contains(keyword) && !AFTER_TABLE.contains(keyword)
    }

    fn prec_value(&self, precedence: Precedence) -> u8 {
        match precedence {
            Precedence::Period => 100,
            Precedence::DoubleColon | Precedence::AtTz | Precedence::Colon => 50,
            Precedence::MulDivModOp => 40,
            Precedence::PlusMinus => 30,
            Precedence::Ampersand => 23,
            Precedence::Caret | Precedence::Xor => 22,
            Precedence::Pipe => 21,
            Precedence::Eq | Precedence::PgOther => 20,
            Precedence::Between | Precedence::Like | Precedence::Is => 17,
            Precedence::UnaryNot => 15,
            Precedence::And => 10,
            Precedence::Or => 5,
        }
    }

    /// Lists every infix operator, so that those of other dialects end the expression.
    fn get_next_precedence(&self, parser: &Parser) -> Option<Parsed<u8>> {
        let is_predicate = |ahead| {
            use Keyword::{BETWEEN, ILIKE, IN, LIKE, REGEXP, RLIKE};
            matches!(keyword_at(parser, ahead), IN | BETWEEN | LIKE | ILIKE | RLIKE | REGEXP)
        };
        let precedence = match (&parser.peek_token_ref().token, keyword_at(parser, 0)) {
            (Token::DoubleColon, _) => Precedence::DoubleColon,
            (Token::Mul | Token::Div | Token::Mod, _) | (_, Keyword::DIV) => Precedence::MulDivModOp,
            (Token::Plus | Token::Minus | Token::StringConcat, _) => Precedence::PlusMinus,
            (Token::Ampersand, _) => Precedence::Ampersand,
            (Token::Caret, _) => Precedence::Caret,
            (Token::Pipe, _) => Precedence::Pipe,
            (Token::Eq | Token::DoubleEq | Token::Neq | Token::Spaceship, _) => Precedence::Eq,
            (Token::Lt | Token::LtEq | Token::Gt | Token::GtEq, _) => Precedence::Eq,
            (_, Keyword::IS) => Precedence::Is,
            (_, Keyword::AND) => Precedence::And,
            (_, Keyword::OR) => Precedence::Or,
            (_, keyword) if is_predicate(usize::from(keyword == Keyword::NOT)) => Precedence::Like,
            _ => return Some(Ok(self.prec_unknown())),
        };
        Some(Ok(self.prec_value(precedence)))
    }

    fn parse_prefix(&self, parser: &mut Parser) -> Option<Parsed> {
        prefix(parser).transpose()
    }

    fn parse_infix(&self, parser: &mut Parser, left: &Expr, precedence: u8) -> Option<Parsed> {
        use Keyword::{DISTINCT, DIV, FROM, IS, NOT};
        if parser.consume_token(&Token::DoubleColon) {
            return Some(cast(parser, CastKind::Cast, left.clone()));
        }
        let combine: fn(Box<Expr>, Box<Expr>) -> Expr = if parser.parse_keyword(DIV) {
            |left, right| Expr::BinaryOp { left, op: BinaryOperator::MyIntegerDivide, right }
        } else if parser.parse_keywords(&[IS, DISTINCT, FROM]) {
            Expr::IsDistinctFrom
        } else if parser.parse_keywords(&[IS, NOT, DISTINCT, FROM]) {
            Expr::IsNotDistinctFrom
        } else {
            return None;
        };
        Some(parser.parse_subexpr(precedence).map(|right| combine(Box::new(left.clone()), Box::new(right))))
    }
}

fn keyword_at(parser: &Parser, ahead: usize) -> Keyword {
    match &parser.peek_nth_token_ref(ahead).token {
        Token::Word(word) => word.keyword,
        _ => Keyword::NoKeyword,
    }
}

/// `None` leaves parentheses and lambdas to `sqlparser`.
fn prefix(parser: &mut Parser) -> Parsed<Option<Expr>> {
    let [first, second] = parser.peek_tokens_ref();
    if first.token == Token::LParen || second.token == Token::Arrow {
        return Ok(None);
    }
    let first = parser.next_token();
    let value = |value: Value| Expr::Value(value.with_span(first.span));
    Ok(Some(match (&first.token, &parser.peek_token_ref().token) {
        // The sign belongs to the number, so that -2147483648 is an INT.
        (Token::Minus, Token::Number(digits, _)) => {
            let number = value(Value::Number(format!("-{digits}"), false));
            parser.advance_token();
            number
        }
        (Token::Number(digits, _), _) => value(Value::Number(digits.clone(), false)),
        (Token::SingleQuotedString(text), _) => value(Value::SingleQuotedString(text.clone())),
        (Token::HexStringLiteral(digits), _) => value(Value::HexStringLiteral(digits.clone())),
        (Token::Minus, _) => unary(parser, UnaryOperator::Minus, Precedence::MulDivModOp)?,
        (Token::Plus, _) => unary(parser, UnaryOperator::Plus, Precedence::MulDivModOp)?,
        (Token::Tilde, _) => unary(parser, UnaryOperator::BitwiseNot, Precedence::MulDivModOp)?,
        (Token::ExclamationMark, _) => unary(parser, UnaryOperator::Not, Precedence::UnaryNot)?,
        (Token::Word(word), _) => match word.keyword {
            Keyword::NULL => value(Value::Null),
            Keyword::TRUE | Keyword::FALSE => value(Value::Boolean(word.keyword == Keyword::TRUE)),
            Keyword::NOT => unary(parser, UnaryOperator::Not, Precedence::UnaryNot)?,
            Keyword::CASE => parser.parse_case_expr()?,
            Keyword::SELECT | Keyword::FROM | Keyword::WHERE | Keyword::AS | Keyword::IS | Keyword::THEN => {
                return parser.expected_ref("an expression", &first);
            }
            keyword => after_name(parser, word.to_ident(first.span), keyword)?,
        },
        _ => return parser.expected_ref("an expression", &first),
    }))
}

fn unary(parser: &mut Parser, op: UnaryOperator, precedence: Precedence) -> Parsed {
    Ok(Expr::UnaryOp { op, expr: Box::new(parser.parse_subexpr(SparkDialect.prec_value(precedence))?) })
}

fn after_name(parser: &mut Parser, name: Ident, keyword: Keyword) -> Parsed {
    let text = match &parser.peek_token_ref().token {
        Token::LParen => return after_function_name(parser, name, keyword),
        _ if keyword == Keyword::INTERVAL => interval_text(parser),
        Token::SingleQuotedString(_) => Some(parser.parse_literal_string()?),
        _ => None,
    };
    let Some(text) = text else { return Ok(Expr::Identifier(name)) };
    let value = Value::SingleQuotedString(text).with_span(name.span);
    let data_type = DataType::Custom(vec![name].into(), Vec::new());
    Ok(Expr::TypedString(TypedString { data_type, value, uses_odbc_syntax: false }))
}

/// What follows `INTERVAL`, without its quotes: `1 day -2 hours`, or `1-2 year to month`.
fn interval_text(parser: &mut Parser) -> Option<String> {
    let unit = |token: &Token| match token {
        Token::Word(word) => {
            let name = word.value.to_ascii_lowercase();
            INTERVAL_UNITS.contains(&name.strip_suffix('s').unwrap_or(&name)).then_some(name)
        }
        _ => None,
    };
    let mut parts = Vec::new();
    loop {
        let sign = &parser.peek_token_ref().token;
        let signs = usize::from(matches!(sign, Token::Minus | Token::Plus));
        let (Token::Number(amount, _) | Token::SingleQuotedString(amount)) = &parser.peek_nth_token_ref(signs).token
        else {
            break;
        };
        let Some(unit) = unit(&parser.peek_nth_token_ref(signs + 1).token) else { break };
        parts.push(format!("{}{amount} {unit}", if *sign == Token::Minus { "-" } else { "" }));
        (0..signs + 2).for_each(|_| parser.advance_token());
        if parser.parse_keyword(Keyword::TO) {
            parts.push(format!("to {}", parser.next_token()));
        }
    }
    match parser.peek_token_ref().token {
        _ if !parts.is_empty() => Some(parts.join(" ")),
        Token::SingleQuotedString(_) => parser.parse_literal_string().ok(),
        _ => None,
    }
}

fn after_function_name(parser: &mut Parser, name: Ident, keyword: Keyword) -> Parsed {
    use Keyword::{CAST, EXISTS, EXTRACT, FROM, POSITION, SELECT, STRUCT, SUBSTR, SUBSTRING, TRIM, TRY_CAST, WITH};
    let is_query = matches!(keyword_at(parser, 1), SELECT | WITH | FROM | Keyword::VALUES);
    let inside: fn(&mut Parser, Ident) -> Parsed = match keyword {
        EXISTS if is_query || parser.peek_nth_token_ref(1).token == Token::LParen => {
            return parser.parse_exists_expr(false);
        }
        CAST => |parser, _| cast_call(parser, CastKind::Cast),
        TRY_CAST => |parser, _| cast_call(parser, CastKind::TryCast),
        EXTRACT if keyword_at(parser, 2) == FROM => |parser, name| {
            let field = Expr::value(Value::SingleQuotedString(parser.parse_identifier()?.value));
            parser.expect_keyword_is(FROM)?;
            Ok(call(name, vec![field, parser.parse_expr()?]))
        },
        POSITION => |parser, name| separated_call(parser, name, &[Keyword::IN]),
        SUBSTR | SUBSTRING => |parser, name| separated_call(parser, name, &[FROM, Keyword::FOR]),
        TRIM => trim_call,
        STRUCT if parser.peek_nth_token_ref(1).token != Token::Mul => {
            |parser, name| Ok(call(name, parser.parse_comma_separated(struct_field)?))
        }
        _ => return parser.parse_function(vec![name].into()),
    };
    parser.expect_token(&Token::LParen)?;
    let call = inside(parser, name)?;
    parser.expect_token(&Token::RParen)?;
    Ok(call)
}

fn cast_call(parser: &mut Parser, kind: CastKind) -> Parsed {
    let value = parser.parse_expr()?;
    parser.expect_keyword_is(Keyword::AS)?;
    cast(parser, kind, value)
}

fn cast(parser: &mut Parser, kind: CastKind, value: Expr) -> Parsed {
    let start = parser.index();
    data_type::parse(parser).map_err(|error| ParserError::ParserError(error.message().to_owned()))?;
    let words = (start..parser.index()).map(|index| match &parser.token_at(index).token {
        Token::Word(word) if word.quote_style.is_some() => Ident::with_quote('`', &word.value).to_string(),
        Token::SingleQuotedString(_comment) => "''".to_owned(),
        other => other.to_string(),
    });
    let data_type = DataType::Custom(ObjectName(Vec::new()), words.collect());
    Ok(Expr::Cast { kind, expr: Box::new(value), data_type, array: false, format: None })
}

/// Arguments with either commas or the given keywords between them.
fn separated_call(parser: &mut Parser, name: Ident, keywords: &[Keyword]) -> Parsed {
    let operand = |parser: &mut Parser| parser.parse_subexpr(SparkDialect.prec_value(Precedence::Like));
    let mut arguments = vec![operand(parser)?];
    let mut keywords = keywords.iter();
    while keywords.next().is_some_and(|keyword| parser.parse_keyword(*keyword)) || parser.consume_token(&Token::Comma) {
        arguments.push(operand(parser)?);
    }
    Ok(call(name, arguments))
}

fn trim_call(parser: &mut Parser, mut name: Ident) -> Parsed {
    match parser.parse_one_of_keywords(&[Keyword::BOTH, Keyword::LEADING, Keyword::TRAILING]) {
        Some(Keyword::LEADING) => name.value = "ltrim".into(),
        Some(Keyword::TRAILING) => name.value = "rtrim".into(),
        _ => {}
    }
    let _without_characters = parser.parse_keyword(Keyword::FROM);
    separated_call(parser, name, &[Keyword::FROM])
}

fn struct_field(parser: &mut Parser) -> Parsed {
    let expr = parser.parse_expr()?;
    if !parser.parse_keyword(Keyword::AS) {
        return Ok(expr);
    }
    Ok(Expr::Named { expr: Box::new(expr), name: parser.parse_identifier()? })
}

fn call(name: Ident, arguments: Vec<Expr>) -> Expr {
    let args = arguments.into_iter().map(|argument| FunctionArg::Unnamed(FunctionArgExpr::Expr(argument))).collect();
    Expr::Function(Function {
        name: vec![name].into(),
        uses_odbc_syntax: false,
        parameters: FunctionArguments::None,
        args: FunctionArguments::List(FunctionArgumentList { duplicate_treatment: None, args, clauses: Vec::new() }),
        filter: None,
        null_treatment: None,
        over: None,
        within_group: Vec::new(),
    })
}
