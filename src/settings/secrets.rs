//! Keeps passwords and keys out of logs and of the answers to `SET`.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

use super::SessionSettings;

/// What Spark shows in place of a secret.
const MASK: &str = "*********(redacted)";
const SECRET_WORD: &str = "(?i-u:password|passwd|secret|token|credential|(?:access|account|api|private)[._-]?key)";

/// A shorter value would match words and figures that have nothing to do with it.
const SHORTEST_SECRET: usize = 4;
const MOST_SECRETS: usize = 64;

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

/// The secret values that one statement holds, or takes from its session's variables. They can come up again with no
/// key beside them, in its plan and its errors.
#[derive(Debug, Default)]
pub struct Secrets(Vec<String>);

impl Secrets {
    pub fn of(statement: &str, settings: &SessionSettings) -> Self {
        let variables = statement.contains("${").then(|| settings.given()).into_iter().flatten();
        let substituted = variables
            .flat_map(|(key, value)| SECRET_KEY.is_match(key).then_some(value).into_iter().chain(values_in(value)));
        let values = substituted.chain(values_in(statement)).filter(|value| value.len() >= SHORTEST_SECRET);
        let mut values = Vec::from_iter(values.take(MOST_SECRETS).map(String::from));
        // One may be a part of another.
        values.sort_by_key(|value| std::cmp::Reverse(value.len()));
        Self(values)
    }

    pub fn hide(&self, text: String) -> String {
        self.0.iter().fold(text, |text, secret| text.replace(secret, MASK))
    }
}

fn values_in(text: &str) -> impl Iterator<Item = &str> {
    let pairs = SECRET_KEY.is_match(text).then(|| SECRET_PAIR.captures_iter(text)).into_iter().flatten();
    pairs.filter_map(|pair| {
        let key = pair.iter().skip(1).flatten().next()?;
        Some(text[key.end()..pair.get(0)?.end()].trim_matches(['\'', '"', ';', ' ', '\n']))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_secret_is_hidden_away_from_its_key() {
        let mut settings = SessionSettings::default();
        settings.set("hivevar:db.password", "hunter2").unwrap();
        settings.set("url", "jdbc:x://h?token=abcdef").unwrap();
        let hidden = |statement| Secrets::of(statement, &settings).hide("hunter2 abcdef swordfish".into());
        assert_eq!(hidden("SELECT '${db.password}'").replace(MASK, "*"), "* * swordfish");
        assert_eq!(hidden("SELECT 1 WHERE secret = 'swordfish'").replace(MASK, "*"), "hunter2 abcdef *");
    }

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
