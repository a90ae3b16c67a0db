//! The prompt: line editing, and a history that lasts.

use rustyline::error::ReadlineError;
use rustyline::{Behavior, Config, DefaultEditor};

use super::runner::{Runner, Stop};
use crate::error::{Error, Result};
use crate::settings::mask_statement;
use crate::sql::split_statement;

const HISTORY_FILE: &str = ".tailgate_history";
const HISTORY_ENTRIES: usize = 1000;
const HELP: &str =
    "End a statement with a semicolon. SHOW TABLES; lists the tables. Ctrl-C cancels, and Ctrl-D leaves.";

/// The inner error is why the conversation could not go on.
pub(super) fn converse(runner: &mut Runner) -> Result<Result<(), Stop>> {
    let failed = |cause| Error::io("read from the terminal", cause);
    let config = Config::builder().behavior(Behavior::PreferTerm).max_history_size(HISTORY_ENTRIES).map_err(failed)?;
    let mut editor = DefaultEditor::with_config(config.build()).map_err(failed)?;
    // There is no history before the first use, and none is kept where it cannot be written.
    let history = std::env::home_dir().map(|home| home.join(HISTORY_FILE));
    history.as_ref().map(|file| editor.load_history(file));
    eprintln!("{HELP}");

    let mut text = String::new();
    loop {
        match editor.readline(if text.is_empty() { "tailgate> " } else { "       -> " }) {
            Ok(line) if text.is_empty() && is_one_of(&line, &["quit", "exit", "\\q", "!quit", "!q"]) => break,
            Ok(line) if text.is_empty() && is_one_of(&line, &["help", "?", "\\?"]) => eprintln!("{HELP}"),
            Ok(line) => text += &(line + "\n"),
            Err(ReadlineError::Interrupted) => text.clear(),
            Err(ReadlineError::Eof) => break,
            Err(cause) => return Err(failed(cause)),
        }
        if is_whole(&text) {
            let script = std::mem::take(&mut text);
            editor.add_history_entry(mask_statement(script.trim())).map_err(failed)?;
            history.as_ref().map(|file| editor.append_history(file));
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
    let splits = std::iter::successors(Some(split_statement(text)), |split| split.rest.map(split_statement));
    splits.last().is_some_and(|last| last.is_blank)
}
