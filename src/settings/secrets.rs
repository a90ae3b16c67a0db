//! Keeps passwords and keys out of logs and of the answers to `SET`.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

/// What Spark shows in place of a secret.
const MASK: &str = "*********(redacted)";
const SECRET_WORD: &str = "(?i-u:password|passwd|secret|token|credential|(?:access|account|api|private)[._-]?key)";

static SECRET_KEY: LazyLock<Regex> = LazyLock::new(|| Regex::new(SECRET_WORD).expect("the pattern is valid"));

/// A secret's key, captured, and then its value: the rest of a `SET`, a quoted option, a number, or part of a URL.
static SECRET_PAIR: LazyLock<Regex> = LazyLock::new(|| {
    let set = format!(r"\A((?s:\s|/\*.*?\*/|--[^\n]*\n)*(?i-u:set\b)[^=]*{SECRET_WORD}[^=]*=\s*)(?s:.+)");
    let quoted = r#"(?s:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")"#;
    let option = format!(r#"({SECRET_WORD}[A-Za-z0-9_.-]*['"`]?(?:\s*=\s*|\s+)){quoted}"#);
    let bare = format!(r#"({SECRET_WORD}['"`]?\s*=?\s*)(?-u:\b)[0-9][0-9A-Za-z.]*|({SECRET_WORD}=)[^\s&;,)'"]+"#);
    Regex::new(&format!("{set}|{option}|{bare}")).expect("the pattern is valid")
});

pub fn mask_value<'a>(key: &str, value: &'a str) -> Cow<'a, str> {
    if SECRET_KEY.is_match(key) { MASK.into() } else { mask_statement(value) }
}

pub fn mask_statement(statement: &str) -> Cow<'_, str> {
    if !SECRET_KEY.is_match(statement) {
        return statement.into();
    }
    SECRET_PAIR.replace_all(statement, format!("${{1}}${{2}}${{3}}${{4}}{MASK}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn secrets_are_masked_and_the_rest_is_kept() {
        let cases = [
            ("/* x */ SET fs.s3a.secret.key = a b'c", "/* x */ SET fs.s3a.secret.key = *"),
            (
                "OPTIONS (user 'ana', PASSWORD 'it\\'s', 'api.key'=\"k\")",
                "OPTIONS (user 'ana', PASSWORD *, 'api.key'=*)",
            ),
            ("SET`my password`=hunter2", "SET`my password`=*"),
            ("SET url=jdbc:x://h?password=hunter2&ssl=true", "SET url=jdbc:x://h?password=*&ssl=true"),
            ("DBPROPERTIES (password = 123456, a = 1)", "DBPROPERTIES (password = *, a = 1)"),
            ("SELECT token1 FROM a JOIN b ON a.token = b.token", "SELECT token1 FROM a JOIN b ON a.token = b.token"),
            ("SELECT token, 'a' FROM secrets", "SELECT token, 'a' FROM secrets"),
        ];
        for (statement, expected) in cases {
            assert_eq!(mask_statement(statement).replace(MASK, "*"), expected);
        }
    }
}
