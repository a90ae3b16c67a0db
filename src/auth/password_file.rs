//! The password file: a line of `user:hash` for each user, with Argon2 hashes in the PHC format.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::{MetadataExt, fchown};
use std::path::Path;
use std::time::{Duration, Instant};

use argon2::password_hash::phc::PasswordHash;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};
use argon2::{Argon2, Params};
use parking_lot::Mutex;
use tokio::sync::Semaphore;
use tracing::warn;

use super::check_name;
use super::watched::Watched;
use crate::error::{Error, ErrorKind, Result, bail};

/// Each takes a core, and 19 MiB for a hash that `set_password` made.
const CHECKS_AT_ONCE: usize = 2;
const MOST_KIB_FOR_A_CHECK: u32 = 256 << 10;
const USUAL_CHECK_TIME: Duration = Duration::from_millis(25);

pub(super) struct PasswordFile {
    hashes: Watched<HashMap<String, String>>,
    checks: Semaphore,
    last_check_time: Mutex<Duration>,
}

impl PasswordFile {
    pub fn open(path: &Path) -> Result<Self> {
        let (hashes, checks) = (Watched::open(path, parse)?, Semaphore::new(CHECKS_AT_ONCE));
        Ok(Self { hashes, checks, last_check_time: Mutex::new(USUAL_CHECK_TIME) })
    }

    pub fn hash_of(&self, user: &str) -> Result<Option<String>> {
        Ok(self.hashes.current()?.get(user).cloned())
    }

    pub async fn verify(&self, password: String, hash: Option<String>) -> Result<()> {
        let Some(hash) = hash else {
            // As slow as a real check, but with no work: made-up names must not crowd out real ones.
            let time = *self.last_check_time.lock();
            tokio::time::sleep(time).await;
            bail!(Unauthenticated, "The password file has no such user.");
        };
        let (start, _permit) = (Instant::now(), self.checks.acquire().await);
        let check = move || Argon2::default().verify_password(password.as_bytes(), hash.as_str());
        let verdict = tokio::task::spawn_blocking(check).await.map_err(|cause| Error::io("check a password", cause))?;
        *self.last_check_time.lock() = start.elapsed();
        verdict.map_err(|_| ErrorKind::Unauthenticated.error("The password is wrong."))
    }
}

/// A bad line shuts out only its own user.
fn parse(bytes: &[u8]) -> Result<HashMap<String, String>, String> {
    let is_usable = |hash: &str| {
        let hash = PasswordHash::new(hash).ok().filter(|it| it.algorithm.as_str().starts_with("argon2"));
        hash.and_then(|hash| Params::try_from(&hash).ok()).is_some_and(|it| it.m_cost() <= MOST_KIB_FOR_A_CHECK)
    };
    let (mut hashes, mut faults) = (HashMap::new(), Vec::new());
    for (line, number) in String::from_utf8_lossy(bytes).lines().map(str::trim).zip(1..) {
        match line.split_once(':') {
            _ if line.is_empty() || line.starts_with('#') => {}
            Some((user, hash)) if is_usable(hash) => drop(hashes.insert(user.to_owned(), hash.to_owned())),
            _ => faults
                .push(format!("line {number} is not a user and an Argon2 hash, as `tailgate passwd` writes them.")),
        }
    }
    if hashes.is_empty() && !faults.is_empty() {
        return Err(faults.swap_remove(0));
    }
    faults.iter().for_each(|fault| warn!("in the password file, {fault}"));
    Ok(hashes)
}

/// Adds the user, or replaces their password. Makes the file if there is none.
pub fn set_password(path: &Path, user: &str, password: &str) -> Result<()> {
    check_name(user)?;
    if user.is_empty() || user.contains(':') || user.starts_with('#') || user.trim() != user {
        bail!(InvalidValue, "{user:?} cannot be a name: it is empty, has a colon, or has # or a space at its edge.");
    }
    if password.is_empty() {
        bail!(InvalidValue, "The password is empty.");
    }
    let hash = Argon2::default().hash_password(password.as_bytes()).map_err(|it| Error::io("hash the password", it))?;
    replace_line(path, user, Some(&format!("{user}:{hash}")))
}

pub fn remove_user(path: &Path, user: &str) -> Result<()> {
    replace_line(path, user, None)
}

fn replace_line(path: &Path, user: &str, new_line: Option<&str>) -> Result<()> {
    let failed = |cause| Error::io(format!("change {}", path.display()), cause);
    let real = path.canonicalize().or_else(|_| std::path::absolute(path)).map_err(failed)?;
    let folder_path = real.parent().unwrap_or(&real);
    // The lock is the folder's, because the file is replaced.
    let folder = File::open(folder_path).and_then(|folder| folder.lock().map(|()| folder)).map_err(failed)?;
    let old = match fs::read_to_string(&real) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => String::new(),
        old => old.map_err(failed)?,
    };
    parse(old.as_bytes()).map_err(|fault| ErrorKind::InvalidValue.error(format!("{}: {fault}", path.display())))?;
    let (theirs, others): (Vec<_>, Vec<_>) =
        old.lines().partition(|line| line.trim().split_once(':').is_some_and(|(name, _)| name == user));
    if theirs.is_empty() && new_line.is_none() {
        bail!(InvalidValue, "{} has no user {user:?}.", path.display());
    }
    let text = String::from_iter(others.into_iter().chain(new_line).flat_map(|line| [line, "\n"]));
    let write = || {
        // Only its owner can read a temporary file.
        let mut file = tempfile::NamedTempFile::new_in(folder_path)?;
        if let Ok(old) = fs::metadata(&real) {
            // Or a change made as root would take the file from the server's user.
            fchown(&file, Some(old.uid()), None)?;
        }
        file.write_all(text.as_bytes())?;
        file.as_file().sync_all()?;
        file.persist(&real)?;
        folder.sync_all()
    };
    write().map_err(failed)
}
