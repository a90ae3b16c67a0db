//! The history server: the monitor over archive folders, with no gateway.

use std::path::PathBuf;
use std::sync::{Arc, Weak};
use std::time::Duration;

use tokio::sync::mpsc;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

use super::entrance::Entrance;
use super::monitor::Monitor;
use crate::error::{Error, Result};
use crate::history::{Follower, History};
use crate::settings::Settings;
use crate::web::{self, Site};

/// Flink's.
const USUAL_PORT: u16 = 8082;
/// How long the start waits for the first look at every folder. After that it serves what has been read so far.
const FIRST_LOOK: Duration = Duration::from_secs(3);

pub struct HistoryServer {
    monitor: Monitor,
    site: Site,
}

impl HistoryServer {
    pub async fn start(settings: Settings, folders: Vec<PathBuf>) -> Result<Self> {
        super::prepare_process(&settings.server);
        let (entrance, settings) = (Entrance::new(&settings).await?, settings.server);
        let monitor = Monitor::listen(&entrance, &settings, USUAL_PORT)?;
        let (looking, mut all_have_looked) = mpsc::channel::<()>(1);
        let followers = Vec::from_iter(folders.into_iter().map(|it| Arc::new(Follower::new(it, std::env::temp_dir()))));
        for follower in &followers {
            // A thread for each, because a folder on a lost network can hang its reader.
            let (follower, looking, interval) =
                (Arc::downgrade(follower), looking.clone(), settings.history_interval.0);
            let thread = std::thread::Builder::new().name("tailgate-follow".into());
            thread.spawn(move || follow(&follower, looking, interval)).map_err(|it| Error::io("start a thread", it))?;
        }
        drop(looking);
        timeout(FIRST_LOOK, all_have_looked.recv()).await.ok();
        let (history, authenticator) = (History::of_archives(followers), entrance.authenticator);
        Ok(Self { monitor, site: Site { history, authenticator, gateway: None, settings } })
    }

    pub fn url(&self) -> &str {
        &self.monitor.url
    }

    pub async fn run(self, stop: CancellationToken) {
        web::serve(self.monitor.port, self.site, stop).await;
    }
}

/// Drops `looking` after the first look, and ends when the server has.
fn follow(follower: &Weak<Follower>, looking: mpsc::Sender<()>, interval: Duration) {
    let mut looking = Some(looking);
    while follower.upgrade().inspect(|follower| follower.catch_up()).is_some() {
        looking.take();
        std::thread::sleep(interval);
    }
}
