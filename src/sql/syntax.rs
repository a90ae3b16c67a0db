//! Tokens to the syntax tree of one query.

use sqlparser::ast::Query;
use sqlparser::keywords::Keyword;
use sqlparser::tokenizer::{Token, TokenWithSpan};

use super::lexer::{parser, place};
use super::limits;
use crate::error::{Error, Result, bail};

pub fn parse_query(mut tokens: Vec<TokenWithSpan>) -> Result<Box<Query>> {
    demote_qualified_keywords(&mut tokens);
    check_size(&tokens)?;
    let mut parser = parser(expand_shorthands(tokens));
    let query = match parser.parse_query() {
        Ok(query) => query,
        Err(error) => return Err(subquery_error(&parser.into_tokens()).unwrap_or_else(|| error.into())),
    };
    let mut is_ended = false;
    while parser.consume_token(&Token::SemiColon) {
        is_ended = true;
    }
    let next = parser.peek_token_ref();
    match next.token {
        Token::EOF => Ok(query),
        _ if is_ended => bail!(Syntax, "A second statement starts at {}. Send one at a time.", place(next.span.start)),
        _ => Ok(parser.expected_ref("the end of the query", next)?),
    }
}

fn keyword(token: Option<&TokenWithSpan>) -> Keyword {
    match token.map(|token| &token.token) {
        Some(Token::Word(word)) => word.keyword,
        _ => Keyword::NoKeyword,
    }
}

fn starts_query(token: Option<&TokenWithSpan>) -> bool {
    matches!(keyword(token), Keyword::SELECT | Keyword::WITH | Keyword::FROM | Keyword::VALUES | Keyword::TABLE)
}

/// Beside a dot, any word is a name.
fn demote_qualified_keywords(tokens: &mut [TokenWithSpan]) {
    for at in 1..tokens.len() {
        if let [TokenWithSpan { token: Token::Word(word), .. }, TokenWithSpan { token: Token::Period, .. }]
        | [TokenWithSpan { token: Token::Period, .. }, TokenWithSpan { token: Token::Word(word), .. }] =
            &mut tokens[at - 1..=at]
        {
            word.keyword = Keyword::NoKeyword;
        }
    }
}

/// What lies between one pair of parentheses. Each operator there puts the tree one level deeper.
#[derive(Clone, Copy, Default)]
struct Level {
    operators: usize,
    connectives: usize,
    set_operators: usize,
    /// The most operators, and the most chained terms, above any one leaf that was read.
    deepest: (usize, usize),
    deepest_inside: (usize, usize),
    /// How often the parser may read this level, as it tries a query first at each `(`.
    readings: usize,
}

/// The parser limits its own recursion, but builds chains in a loop. Dropping those recurses.
fn check_size(tokens: &[TokenWithSpan]) -> Result<()> {
    use Keyword::{AND, BETWEEN, DIV, ELSE, EXCEPT, ILIKE, IN, INTERSECT, IS, LIKE, MINUS, OR, THEN, UNION, WHEN};
    let (mut level, mut enclosing) = (Level { readings: 1, ..Level::default() }, Vec::new());
    let (mut opened_in_a_row, mut work) = (0, 0_usize);
    for (at, token) in tokens.iter().enumerate() {
        opened_in_a_row = if token.token == Token::LParen { opened_in_a_row + 1 } else { 0 };
        match (&token.token, keyword(Some(token))) {
            (Token::LParen | Token::LBracket, _) => {
                let ways = if starts_query(tokens.get(at + 1)) { opened_in_a_row.max(1) } else { 1 };
                enclosing.push(level);
                level = Level { readings: level.readings.saturating_mul(ways), ..Level::default() };
                limits::DEPTH.check(enclosing.len())?;
            }
            (Token::RParen | Token::RBracket, _) => {
                let inside = level.deepest;
                level = enclosing.pop().unwrap_or(level);
                level.deepest_inside = (level.deepest_inside.0.max(inside.0), level.deepest_inside.1.max(inside.1));
            }
            (Token::Comma, _) | (_, WHEN | THEN | ELSE) => (level.operators, level.connectives) = (0, 0),
            (_, AND | OR) => (level.operators, level.connectives) = (0, level.connectives + 1),
            (_, UNION | EXCEPT | INTERSECT | MINUS) => {
                (level.operators, level.connectives, level.set_operators) = (0, 0, level.set_operators + 1);
            }
            (_, Keyword::JOIN) => level.operators = 0,
            (_, IS | IN | BETWEEN | LIKE | ILIKE | DIV | Keyword::RLIKE | Keyword::REGEXP) => level.operators += 1,
            (_, Keyword::PIVOT | Keyword::UNPIVOT) => level.operators += 1,
            (Token::Word(_) | Token::Number(..) | Token::SingleQuotedString(_), _) => {}
            _ => level.operators += 1,
        }
        level.deepest.0 = level.deepest.0.max(level.deepest_inside.0 + level.operators);
        level.deepest.1 = level.deepest.1.max(level.deepest_inside.1 + level.connectives + level.set_operators);
        work = work.saturating_add(level.readings);
        limits::DEPTH.check(level.deepest.0 / 2)?;
        limits::CHAIN.check(level.deepest.1)?;
        limits::BACKTRACKING.check(work)?;
    }
    Ok(())
}

/// Spells out what `sqlparser` does not read: `TABLE t`, and `VALUES 1, 2` without parentheses.
fn expand_shorthands(tokens: Vec<TokenWithSpan>) -> Vec<TokenWithSpan> {
    let is_shorthand = |tokens: &[TokenWithSpan], at: usize| {
        use Keyword::{ALL, DISTINCT, EXCEPT, FROM, INTERSECT, JOIN, MINUS, UNION};
        let before = at.checked_sub(1).map(|before| &tokens[before]);
        let is_placed = || {
            before.is_none_or(|before| matches!(before.token, Token::LParen | Token::RParen))
                || matches!(keyword(before), FROM | JOIN | UNION | EXCEPT | INTERSECT | MINUS | ALL | DISTINCT)
        };
        match (keyword(tokens.get(at)), tokens.get(at + 1).map(|next| &next.token)) {
            (Keyword::TABLE, Some(Token::Word(_))) => is_placed() && !matches!(keyword(before), FROM | JOIN),
            (Keyword::VALUES, Some(Token::Minus)) => is_placed() && before.is_none_or(|b| b.token != Token::LParen),
            (Keyword::VALUES, Some(Token::Number(..) | Token::SingleQuotedString(_) | Token::Word(_))) => is_placed(),
            _ => false,
        }
    };
    let shorthands: Vec<usize> = (0..tokens.len()).filter(|&at| is_shorthand(&tokens, at)).collect();
    if shorthands.is_empty() {
        return tokens;
    }
    let (mut expanded, mut reader) = (Vec::new(), parser(tokens));
    while reader.peek_token_ref().token != Token::EOF {
        let is_shorthand = shorthands.binary_search(&reader.index()).is_ok();
        let token = reader.next_token();
        let spanned = |inserted| TokenWithSpan::new(inserted, token.span);
        if is_shorthand && keyword(Some(&token)) == Keyword::TABLE {
            expanded.extend([Token::make_keyword("SELECT"), Token::Mul, Token::make_keyword("FROM")].map(spanned));
            continue;
        }
        expanded.push(token.clone());
        let mut start = reader.index();
        while is_shorthand && reader.try_parse(|reader| reader.parse_expr()).is_ok() {
            let row = (start..reader.index()).map(|at| reader.token_at(at).clone());
            expanded.extend([spanned(Token::LParen)].into_iter().chain(row).chain([spanned(Token::RParen)]));
            if !reader.consume_token(&Token::Comma) {
                break;
            }
            expanded.push(spanned(Token::Comma));
            start = reader.index();
        }
    }
    expanded
}

/// When a subquery does not parse, the parser tries it as something else and reports that failure.
/// This finds the first subquery that fails on its own.
fn subquery_error(tokens: &[TokenWithSpan]) -> Option<Error> {
    let (mut starts, mut work) = (Vec::new(), 0);
    for (at, token) in tokens.iter().enumerate() {
        if token.token == Token::LParen {
            starts.push(at + 1);
        } else if token.token == Token::RParen {
            let inside = &tokens[starts.pop()?..=at];
            if matches!(keyword(inside.first()), Keyword::SELECT | Keyword::WITH) {
                work += inside.len();
                limits::TOKENS.check(work).ok()?;
                let mut parser = parser(inside.to_vec());
                if let Err(error) = parser.parse_query().and_then(|_| parser.expect_token(&Token::RParen)) {
                    return Some(error.into());
                }
            }
        }
    }
    None
}
