//! The one place that decides what a user may do with a database, and with the files that belong to one.
//!
//! Files belong to the database of the innermost table that can be written and holds them. The rest of the folder
//! `<name>.db` in the warehouse belongs to that database, and all other files to `default`.
//!
//! Invariant: a refusal reads the same whether or not the database, the table or the path exists.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::definition::DEFAULT_DATABASE;
use super::disk;
use super::listing::Listing;
use crate::auth::Identity;
use crate::error::{Result, bail};
use crate::paths::Paths;
use crate::settings::{Right, Rights};
use crate::store::Store;

#[derive(Clone, Debug)]
pub struct Guard {
    pub paths: Arc<Paths>,
    store: Store,
    /// Whether any right is given. If not, it does not matter whose a file is.
    has_owners: bool,
    /// `None` has every right.
    user: Option<Arc<(Identity, Arc<Rights>)>>,
}

/// The folders that tables have, with their databases. Of two with the same folder, the first has it.
struct Claims(Vec<(PathBuf, String)>);

impl Guard {
    pub fn open(paths: Arc<Paths>, store: Store) -> Self {
        Self { paths, store, has_owners: false, user: None }
    }

    pub fn for_user(&self, identity: &Identity, rights: &Arc<Rights>) -> Self {
        let has_owners = rights.are_given();
        let user = (has_owners && !identity.is_admin).then(|| Arc::new((identity.clone(), Arc::clone(rights))));
        Self { has_owners, user, ..self.clone() }
    }

    pub fn allows(&self, right: Right, database: &str) -> bool {
        self.user.as_deref().is_none_or(|(user, rights)| rights.grant(right, database, &user.name, &user.groups))
    }

    /// `database` is in lower case.
    pub fn check(&self, right: Right, database: &str) -> Result<()> {
        if !self.allows(right, database) {
            let (user, name, key) = (self.name(), right.name(), right.key(database));
            bail!(NotAllowed, "Permission denied: {user} may not {name} the database {database}. {key} grants that.");
        }
        Ok(())
    }

    /// For real paths that are read as they are, with no table of their own.
    pub async fn check_paths(&self, paths: &[PathBuf]) -> Result<()> {
        let Some(claims) = self.claims(paths).await? else { return Ok(()) };
        for real in paths {
            let owner = claims.holding(real).map_or_else(|| self.folder_owner(real), str::to_owned);
            self.check_owners(Right::Read, real, claims.inside(real).chain([owner.as_str()]))?;
        }
        Ok(())
    }

    /// A link can lead anywhere, and gives no right to what is there.
    pub async fn check_links(&self, listing: &Listing) -> Result<()> {
        if self.user.is_none() || listing.links.is_empty() {
            return Ok(());
        }
        self.check_paths(&listing.links.iter().map(|link| self.paths.resolve(link)).collect::<Result<Vec<_>>>()?).await
    }

    /// For each use of an external table, whose files may be another table's too.
    pub async fn check_location(&self, right: Right, real: &Path) -> Result<()> {
        let Some(claims) = self.claims(&[real.to_owned()]).await? else { return Ok(()) };
        self.check_owners(right, real, claims.inside(real).chain(claims.holding(real)))
    }

    /// Where it can be written, a new table takes the folder for its database, and can then delete what is in it.
    pub async fn check_new_location(&self, database: &str, real: &Path) -> Result<()> {
        let paths = [real.to_owned()];
        if !self.has_owners || self.paths.writable(real).is_err() {
            return self.check_paths(&paths).await;
        }
        let Some(claims) = self.claims(&paths).await? else { return Ok(()) };
        // Not even for an administrator, or replacing one of the two tables would hand its rows to the other.
        if claims.inside(real).chain(claims.holding(real)).any(|owner| owner != database) {
            bail!(NotAllowed, "Permission denied: {} overlaps a table of another database.", real.display());
        }
        let is_root = real.parent().is_none_or(|parent| self.paths.writable(parent).is_err());
        match claims.holding(real) {
            Some(_) => Ok(()),
            None if real.starts_with(self.paths.warehouse()) => {
                self.check_owners(Right::Write, real, [self.folder_owner(real).as_str()])
            }
            None if disk::is_empty(real) && !is_root => Ok(()),
            None => self.check_owners(Right::Write, real, [DEFAULT_DATABASE]),
        }
    }

    fn check_owners<'a>(&self, right: Right, real: &Path, owners: impl IntoIterator<Item = &'a str>) -> Result<()> {
        // A write's files are nobody's until it commits.
        let is_staged =
            self.user.is_some() && real.iter().any(|it| it.as_encoded_bytes().starts_with(disk::STAGING.as_bytes()));
        if is_staged || !owners.into_iter().all(|database| self.allows(right, database)) {
            let (user, right, path) = (self.name(), right.name(), real.display());
            bail!(NotAllowed, "Permission denied: {path} has files of a database that {user} may not {right}.");
        }
        Ok(())
    }

    /// Those that may matter to `paths`. `None` if no right is given.
    async fn claims(&self, paths: &[PathBuf]) -> Result<Option<Claims>> {
        if !self.has_owners {
            return Ok(None);
        }
        let (warehouse, mut claims) = (self.paths.warehouse(), Vec::new());
        if paths.iter().any(|real| self.paths.overlaps_writable(real)) {
            for (database, location, is_managed) in self.store.table_locations().await? {
                // An external table's location is stored as it was written, with its links.
                let location = warehouse.join(location);
                let folder = if is_managed { Some(location) } else { self.paths.writable(&location).ok() };
                claims.extend(folder.map(|folder| (folder, database)));
            }
        }
        if paths.iter().any(|real| warehouse.starts_with(real)) {
            let names = self.store.databases().await?.into_iter().map(|database| database.name);
            claims.extend(names.map(|name| (warehouse.join(format!("{name}.db")), name)));
        }
        Ok(Some(Claims(claims)))
    }

    fn folder_owner(&self, real: &Path) -> String {
        let first = real.strip_prefix(self.paths.warehouse()).ok().and_then(|rest| rest.iter().next()?.to_str());
        first.and_then(|folder| folder.strip_suffix(".db")).unwrap_or(DEFAULT_DATABASE).to_lowercase()
    }

    fn name(&self) -> &str {
        self.user.as_deref().map_or("", |(user, _)| &user.name)
    }
}

impl Claims {
    fn holding(&self, real: &Path) -> Option<&str> {
        let holders = self.0.iter().rev().filter(|(folder, _)| real.starts_with(folder));
        holders.max_by_key(|(folder, _)| folder.as_os_str().len()).map(|(_, database)| database.as_str())
    }

    fn inside<'a>(&'a self, real: &'a Path) -> impl Iterator<Item = &'a str> {
        let mut seen = HashSet::from([real]);
        let inside = self.0.iter().filter(move |(folder, _)| folder.starts_with(real) && seen.insert(folder));
        inside.map(|(_, database)| database.as_str())
    }
}
