//! The prompt: line editing, and a history that lasts, but for what has a secret in it.

use rustyline::error::ReadlineError;
use rustyline::history::{FileHistory, History};
use rustyline::{Behavior, Config, DefaultEditor};

use super::runner::{Runner, Stop};
use crate::error::{Error, Result};
use crate::settings::mask_statement;
use crate::sql::{Split, split_statement};

const HISTORY_FILE: &str = ".tailgate_history";
const HISTORY_ENTRIES: usize = 1000;
const HELP: &str =
    "End a statement with a semicolon. SHOW TABLES; lists the tables. Ctrl-C cancels, and Ctrl-D leaves.";

/// The inner error is why the conversation could not go on.
pub(super) fn converse(runner: &mut Runner) -> Result<Result<(), Stop>> {
    let failed = |cause| Error::io("read from the terminal", cause);
    let config = Config::builder().behavior(Behavior::PreferTerm).max_history_size(HISTORY_ENTRIES);
    let config = config.map_err(failed)?.build();
    let mut editor = DefaultEditor::with_config(config.clone()).map_err(failed)?;
    // There is no history before the first use, and none is kept where it cannot be written.
    let history = std::env::home_dir().map(|home| home.join(HISTORY_FILE));
    history.as_ref().map(|file| editor.load_history(file));
    tell!("{HELP}");

    let mut text = String::new();
    loop {
        match editor.readline(if text.is_empty() { "tailgate> " } else { "       -> " }) {
            Ok(line) if text.is_empty() && is_one_of(&line, &["quit", "exit", "\\q", "!quit", "!q"]) => break,
            Ok(line) if text.is_empty() && is_one_of(&line, &["help", "?", "\\?"]) => tell!("{HELP}"),
            Ok(line) => text += &(line + "\n"),
            Err(ReadlineError::Interrupted) => text.clear(),
            Err(ReadlineError::Eof) => break,
            Err(cause) => return Err(failed(cause)),
        }
        if is_whole(&text) {
            let script = std::mem::take(&mut text);
            editor.add_history_entry(script.trim()).map_err(failed)?;
            if statements(&script).all(|split| mask_statement(split.statement) == split.statement) {
                let mut entry = FileHistory::with_config(&config);
                history.as_ref().map(|file| entry.add(script.trim()).and_then(|_| entry.append(file)));
            }
            if let Some(stop) = runner.run_script(&script).err().filter(Stop::is_final) {
                return Ok(Err(stop));
            }
        }
    }
    Ok(Ok(()))
}

fn is_one_of(line: &str, words: &[&str]) -> bool {
    words.iter().any(|word| line.trim().trim_end_matches(';').eq_ignore_ascii_case(word))
}

/// Whether nothing but blanks follows its last semicolon.
fn is_whole(text: &str) -> bool {
    statements(text).last().is_some_and(|last| last.is_blank)
}

fn statements(script: &str) -> impl Iterator<Item = Split<'_>> {
    std::iter::successors(Some(split_statement(script)), |split| split.rest.map(split_statement))
}
