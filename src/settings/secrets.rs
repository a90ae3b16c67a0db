//! Keeps passwords and keys out of logs, of records and of the answers to `SET`.
//!
//! A secret is a value whose key has a telling word in it. Text that does not parse is masked as well as can be, since
//! a mistyped statement is recorded too.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use regex::{Match, Regex};

use super::SessionSettings;

/// What Spark shows in place of a secret.
const MASK: &str = "*********(redacted)";
const SECRET_WORD: &str = "(?i-u:password|passwd|passphrase|pwd|secret|token|credential|authorization|signature\
    |(?:access|account|api|encryption|private)[._ -]?key|\\b(?:pass|sas|sig)\\b)";
/// A longer string is prose, and no option's key.
const LONGEST_KEY: usize = 200;
/// A shorter value would match words and figures that have nothing to do with it.
const SHORTEST_SECRET: usize = 4;
const MOST_SECRETS: usize = 64;

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

static SECRET_KEY: LazyLock<Regex> = LazyLock::new(|| pattern(SECRET_WORD));

/// Strings, quoted names, comments, words and single characters. What is never closed runs to the end.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let string = |quote: char| format!(r"[rR]{quote}[^{quote}]*{quote}?|{quote}(?:[^{quote}\\]|\\.)*{quote}?");
    pattern(&format!(r"(?s){}|{}|`[^`]*`?|--[^\n]*|/\*.*?(?:\*/|\z)|[A-Za-z0-9_.]+|\S", string('\''), string('"')))
});

/// A secret inside a value: in a URL, a connection string, JSON or a JAAS entry. The one group that matches is it.
static INNER_SECRET: LazyLock<Regex> = LazyLock::new(|| {
    let value = r#"\\?"([^"]*)|\\?'([^']*)|([^\s&;'"]+)"#;
    pattern(&format!(r#"{SECRET_WORD}[A-Za-z0-9_.-]*\\?["']?\s*[=:]\s*(?:{value})|://[^\s/:@]*:([^\s/]+)@"#))
});

pub fn mask_value<'a>(key: &str, value: &'a str) -> Cow<'a, str> {
    masked(value, in_setting(key, value))
}

pub fn mask_statement(statement: &str) -> Cow<'_, str> {
    masked(statement, in_statement(statement))
}

fn masked(text: &str, secrets: Vec<Range<usize>>) -> Cow<'_, str> {
    if secrets.is_empty() {
        return text.into();
    }
    let (mut out, mut kept_from) = (String::new(), 0);
    for secret in secrets {
        out.extend([&text[kept_from..secret.start], MASK]);
        kept_from = secret.end;
    }
    (out + &text[kept_from..]).into()
}

fn in_setting(key: &str, value: &str) -> Vec<Range<usize>> {
    if SECRET_KEY.is_match(key) {
        Vec::from_iter(Some(0..value.len()))
    } else {
        within(value, 0..value.len()).collect()
    }
}

fn within(text: &str, part: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let values =
        INNER_SECRET.captures_iter(&text[part.clone()]).filter_map(|found| found.iter().skip(1).flatten().next());
    values.filter(|value| !value.is_empty()).map(move |value| part.start + value.start()..part.start + value.end())
}

/// The quotes of a string token, and the `r` before them, are not its contents.
fn contents(token: &Match<'_>) -> Option<Range<usize>> {
    let opened = token.as_str().trim_start_matches(['r', 'R']).strip_prefix(['\'', '"'])?;
    Some(token.end() - opened.len()..token.end() - usize::from(opened.ends_with(['\'', '"'])))
}

/// In order, and apart from each other.
fn in_statement(text: &str) -> Vec<Range<usize>> {
    let mut secrets = Vec::new();
    if !SECRET_KEY.is_match(text) && !text.contains("://") {
        return secrets;
    }
    let (mut tokens, mut starts_statement) = (TOKEN.find_iter(text).peekable(), true);
    // The last token if it is a secret's key, and whether `=` has followed it.
    let mut key: Option<(Match<'_>, bool)> = None;
    while let Some(token) = tokens.next() {
        let word = token.as_str();
        if word.starts_with("--") || word.starts_with("/*") {
            secrets.extend(within(text, token.range()));
            continue;
        }
        if std::mem::replace(&mut starts_statement, word == ";") && word.eq_ignore_ascii_case("SET") {
            secrets.extend(in_set(text, token.end()));
            break;
        }
        let is_value = |(key, has_sign): (Match<'_>, bool)| {
            // A name after a name is a column, as in `a.token = b.token`.
            let is_bare = has_sign && contents(&key).is_some() && word.starts_with(char::is_alphanumeric);
            contents(&token).is_some() || is_bare || word.starts_with(|first: char| first.is_ascii_digit())
        };
        match key.take() {
            Some((name, _)) if matches!(word, "=" | ">" | ":") => key = Some((name, true)),
            Some(found) if is_value(found) => {
                // Strings in a row are one, and a doubled quote looks like that too.
                let last = std::iter::from_fn(|| tokens.next_if(|next| contents(next).is_some())).last();
                secrets.push(token.start()..last.unwrap_or(token).end());
            }
            _ => {
                secrets.extend(contents(&token).into_iter().flat_map(|part| within(text, part)));
                key = (word.len() <= LONGEST_KEY && SECRET_KEY.is_match(word)).then_some((token, false));
            }
        }
    }
    secrets
}

/// The value of a `SET` is the rest of the text, whatever is in it. `start` is where its key may begin.
fn in_set(text: &str, start: usize) -> Vec<Range<usize>> {
    let rest = &text[start..];
    let (key, value) =
        rest.split_once('=').or_else(|| rest.trim_start().split_once(char::is_whitespace)).unwrap_or_default();
    let value = text.len() - value.trim_start().len()..text.len();
    if SECRET_KEY.is_match(key) && !value.is_empty() {
        Vec::from_iter(Some(value))
    } else {
        within(text, value).collect()
    }
}

/// The secret values that one statement holds, or takes from its session's variables. They can come up again with no
/// key beside them, in its plan and its errors.
#[derive(Debug, Default)]
pub struct Secrets(Vec<String>);

impl Secrets {
    pub fn of(statement: &str, settings: &SessionSettings) -> Self {
        let own = in_statement(statement).into_iter().map(|secret| &statement[secret]);
        Self::new(own.chain(statement.contains("${").then(|| values_of(settings)).into_iter().flatten()))
    }

    pub(super) fn of_settings(settings: &SessionSettings) -> Self {
        Self::new(values_of(settings))
    }

    fn new<'a>(values: impl Iterator<Item = &'a str>) -> Self {
        let values = values.map(|value| value.trim_matches(['\'', '"', '\\', ';', ' ', '\n']));
        // A switch such as `token.enabled` has a secret's key, and no secret.
        let values = values.filter(|value| value.len() >= SHORTEST_SECRET && value.parse::<bool>().is_err());
        let mut values = Vec::from_iter(values.take(MOST_SECRETS).map(String::from));
        // One may be a part of another.
        values.sort_by_key(|value| std::cmp::Reverse(value.len()));
        Self(values)
    }

    pub fn hide(&self, text: String) -> String {
        // Not in the masks themselves, which a secret such as `****` would multiply.
        let hide = |text: String, secret: &String| {
            Vec::from_iter(text.split(MASK).map(|part| part.replace(secret, MASK))).join(MASK)
        };
        self.0.iter().fold(text, hide)
    }
}

fn values_of(settings: &SessionSettings) -> impl Iterator<Item = &str> {
    settings.given().flat_map(|(key, value)| in_setting(key, value).into_iter().map(|secret| &value[secret]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_secret_is_hidden_away_from_its_key() {
        let mut settings = SessionSettings::default();
        for (key, value) in [("hivevar:db.password", "hunter2"), ("url", "x://h?token=abcdef"), ("copy", "<hunter2>")] {
            settings.set(key, value).unwrap();
        }
        let hidden = |statement| Secrets::of(statement, &settings).hide("hunter2 abcdef swordfish".into());
        assert_eq!(hidden("SELECT '${db.password}'").replace(MASK, "*"), "* * swordfish");
        assert_eq!(hidden("SELECT 1 WHERE secret = 'swordfish'").replace(MASK, "*"), "hunter2 abcdef *");
        assert_eq!(settings.shown()["copy"].replace(MASK, "*"), "<*>");
    }

    /// What is between `«` and `»` is masked, and nothing else.
    #[test]
    fn secrets_are_masked_and_the_rest_is_kept() {
        let cases = [
            "/* x */ SET fs.s3a.secret.key = «a b'c»",
            "SET`my password`=«hunter2»",
            "SET my.password «hunter2»",
            "SET my.password",
            "SELECT 1; SET db.pwd = «hunter2»",
            "SET url=jdbc:x://h?password=«a,b»&ssl=true&secret_key=«c»&sig=«d»",
            "SET url=postgres://ana:«p@ss»@db:5432/x",
            r#"SET x={"user":"ana","password": "«a b»"}"#,
            r#"OPTIONS (user 'ana', PASSWORD «'it\'s'», 'api.key'=«"k"», passphrase «r'\'», pwd«'a'», 'access key' «'a''b' 'c'»)"#,
            "OPTIONS ('password' /* c */ = «'a'», 'password for db'=«bare», url 'mysql://ana:«b»@h/db')",
            "OPTIONS (url 'jdbc:x://h?password=', secret «'a'», c 'Server=h; Pwd = «b»;')",
            r#"OPTIONS ('jaas.config'='required password=\"«a\»";')"#,
            "DBPROPERTIES (password = «123456», a = 1) -- token: «abc»",
            "OPTIONS (password «'never closed»",
            "SELECT token1 FROM a JOIN b ON a.token = b.token",
            "SELECT token, 'a', 'my secret ' || name, 'http://h:80/a@b', passenger = 1 FROM secrets",
        ];
        for case in cases {
            let expected = pattern("«[^»]*»").replace_all(case, MASK);
            assert_eq!(mask_statement(&case.replace(['«', '»'], "")), expected);
        }
    }
}
