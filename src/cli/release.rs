//! `kubelift release`.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::args::{Connection, Format, ReleaseCommand, Releases};
use super::config::Options;
use super::console::Console;
use super::status::{CommandError, Status};
use crate::app::results::Mode;
use crate::catalog::Catalog;
use crate::engine::Profile;
use crate::finding::Severity;
use crate::release::Release;
use crate::release::backup::{self, Backup};
use crate::release::cluster::{Cluster, ClusterError};
use crate::release::record::Store;
use crate::release::repair::{Repair, Repairer};
use crate::report::{self, terminal::printable, words::count};
use crate::settings::Settings;

impl From<io::Error> for CommandError {
    fn from(error: io::Error) -> Self {
        Self::Output {
            error,
            status: Status::Clean,
        }
    }
}

fn connect(connection: &Connection) -> Result<Cluster, String> {
    let context = connection.kube_context.as_deref().filter(|context| !context.is_empty());
    Cluster::connect(
        connection.kubeconfig.as_deref(),
        context,
        Duration::from_secs(connection.timeout.max(1)),
    )
}

pub fn run(command: ReleaseCommand, catalog: &Catalog, console: &mut Console) -> Result<Status, CommandError> {
    let (arguments, mode) = match command {
        ReleaseCommand::Check(arguments) => (arguments, Mode::Check),
        ReleaseCommand::Diff(arguments) => (arguments, Mode::Diff),
        ReleaseCommand::Fix(arguments) => (arguments, Mode::Fix),
        ReleaseCommand::Restore { backup, connection } => return restore(&backup, &connection, console),
    };
    if mode == Mode::Fix && arguments.names.is_empty() && !arguments.all && !arguments.all_namespaces {
        return Err("`release fix` needs the names of releases, `--all` or `-A`"
            .to_owned()
            .into());
    }
    if !matches!(arguments.common.format, Format::Text | Format::Json) {
        return Err("`release` prints text or json".to_owned().into());
    }
    let mut settings = Settings {
        target_is_chosen: false,
        unsafe_fixes: arguments.allow_group_change,
        ..Settings::new(catalog.newest_kubernetes())
    };
    Options::of_common_flags(&arguments.common).apply(catalog, &mut settings)?;
    let mut cluster = connect(&arguments.connection)?;
    let (version, server) = cluster
        .discover()
        .map_err(|error| format!("cannot reach {}: {error}", cluster.name))?;
    let (version, server) = (
        version.ok_or_else(|| format!("{} does not say which Kubernetes it is", cluster.name))?,
        Arc::new(server),
    );
    settings.target = if settings.target_is_chosen {
        settings.target.max(version)
    } else {
        version
    };
    settings.server = Some(server.clone());
    let profile = Profile::new(catalog, settings);
    let repairer = Repairer {
        catalog,
        profile: &profile,
        server: &server,
        drop_missing_kinds: arguments.drop_missing_kinds,
        reset_status: arguments.reset_status,
    };
    announce(
        console,
        &format!(
            "{} {}, Kubernetes {version}.",
            if mode == Mode::Fix {
                "Changing Helm's records in"
            } else {
                "Reading Helm's records in"
            },
            cluster.name
        ),
    )?;
    let mut session = Session {
        arguments: &arguments,
        mode,
        cluster: &cluster,
        repairer,
        console,
        json: None,
        tally: Tally::default(),
        began: Instant::now(),
    };
    session.run().map_err(|error| CommandError::Output {
        error,
        status: session.status(),
    })?;
    Ok(session.status())
}

fn announce(console: &mut Console, line: &str) -> io::Result<()> {
    writeln!(console.err.writer, "{}", printable(line)).and_then(|()| console.err.writer.flush())
}

#[derive(Default)]
struct Tally {
    read: usize,
    blocked: usize,
    repaired: usize,
    worst: Option<Severity>,
    has_problems: bool,
}

/// A release that is in the backup, and the `resourceVersion` of each of its records there.
struct Saved {
    store: Store,
    namespace: String,
    name: String,
    versions: Vec<String>,
}

fn resource_versions(release: &Release) -> Vec<String> {
    release
        .revisions
        .iter()
        .map(|stored| stored.metadata("resourceVersion").to_owned())
        .collect()
}

struct Session<'s, 'c> {
    arguments: &'s Releases,
    mode: Mode,
    cluster: &'s Cluster,
    repairer: Repairer<'s>,
    console: &'s mut Console<'c>,
    json: Option<report::release::Json>,
    tally: Tally,
    began: Instant,
}

impl<'c> Session<'_, 'c> {
    fn status(&self) -> Status {
        if self.tally.has_problems {
            Status::Failed
        } else {
            Status::of_findings(self.tally.worst, &self.arguments.common)
        }
    }

    fn out(&mut self) -> &mut (dyn io::Write + 'c) {
        if self.mode == Mode::Diff {
            self.console.err.writer
        } else {
            self.console.out.writer
        }
    }

    fn problem(&mut self, message: &str) -> io::Result<()> {
        self.tally.has_problems = true;
        self.console.complain(message)
    }

    fn run(&mut self) -> io::Result<()> {
        let (cluster, target) = (self.cluster, self.repairer.profile.settings.target);
        if self.arguments.common.format == Format::Json {
            self.json = Some(report::release::Json::open(self.out(), &cluster.name, target)?);
        }
        let (mut backup, mut saved) = (None, Vec::new());
        self.survey(&mut |session, release, repair| match session.mode == Mode::Fix
            && !repair.summary.repaired.is_empty()
        {
            true => session.save(&mut backup, &mut saved, release),
            false => session.tell(repair),
        })?;
        let mut path = None;
        match backup.map(|backup| backup.and_then(Backup::finish)) {
            Some(Ok(finished)) => {
                announce(
                    self.console,
                    &format!("Backup: {}. `kubelift release restore` takes it.", finished.display()),
                )?;
                path = Some(finished);
                // A closed pipe must not stop the repair half way.
                saved.iter().map(|saved| self.repair(saved)).fold(Ok(()), Result::and)?;
            }
            Some(Err(error)) => self.problem(&format!("cannot write the backup, so nothing was changed: {error}"))?,
            None => {}
        }
        if let Some(json) = self.json.take() {
            return json.close(self.out(), path.as_deref());
        }
        let Tally {
            read,
            blocked,
            repaired,
            ..
        } = self.tally;
        let done = if self.mode == Mode::Fix {
            "repaired"
        } else {
            "to repair"
        };
        let advice = match (read, repaired) {
            (0, _) => {
                " That is no all-clear: Argo CD keeps no records, and a release is only seen in its own namespace."
            }
            (_, 1..) => " The charts need converting too: `kubelift fix`.",
            _ => "",
        };
        writeln!(
            self.out(),
            "Target: Kubernetes {target}. Read {}: {repaired} {done}, {blocked} blocked.{advice}",
            count(read, "release")
        )
    }

    /// Reads the releases that were asked for, and works out each one's repair.
    fn survey(&mut self, each: &mut dyn FnMut(&mut Self, &Release, Repair) -> io::Result<()>) -> io::Result<()> {
        let (arguments, cluster) = (self.arguments, self.cluster);
        let namespace = arguments
            .namespace
            .as_deref()
            .filter(|namespace| !namespace.is_empty())
            .unwrap_or(&cluster.namespace);
        let namespace = (!arguments.all_namespaces).then_some(namespace);
        let driver = std::env::var("HELM_DRIVER").unwrap_or_default();
        if driver == "sql" {
            self.problem("HELM_DRIVER is sql, and kubelift only reads the records in Secrets and ConfigMaps")?;
        }
        let mut names: Vec<Option<&str>> = arguments.names.iter().map(|name| Some(name.as_str())).collect();
        names.sort_unstable();
        names.dedup();
        for name in if names.is_empty() { vec![None] } else { names } {
            let (mut found, mut outcome, mut is_complete) = (0, Ok(()), true);
            for store in Store::ALL {
                let listed = cluster.releases(store, namespace, name, &mut |page| {
                    let repairs: Vec<Repair> = page.par_iter().map(|release| self.repairer.release(release)).collect();
                    found += page.len();
                    page.iter().zip(repairs).for_each(|(release, repair)| {
                        outcome = std::mem::replace(&mut outcome, Ok(())).and_then(|()| each(self, release, repair))
                    });
                    self.progress("Releases read", found);
                });
                match listed {
                    // Someone who keeps releases in one store need not be allowed to list the other.
                    Err(ClusterError::Refused(http::StatusCode::FORBIDDEN, _))
                        if (store == Store::ConfigMaps) != driver.starts_with("configmap") =>
                    {
                        announce(
                            self.console,
                            &format!(
                                "{}s may not be listed, so releases kept in them were not read.",
                                store.kind()
                            ),
                        )?;
                    }
                    Err(error) => {
                        is_complete = false;
                        self.problem(&format!(
                            "cannot list the {} of {}: {error}",
                            store.resource(),
                            namespace.unwrap_or("all namespaces")
                        ))?;
                    }
                    Ok(()) => {}
                }
            }
            outcome?;
            if let Some(name) = name.filter(|_| found == 0 && is_complete) {
                self.problem(&format!(
                    "there is no release `{name}` in {}",
                    namespace.unwrap_or("any namespace")
                ))?;
            }
        }
        Ok(())
    }

    fn progress(&mut self, label: &str, done: usize) {
        if let Some(terminal) = self
            .console
            .terminal
            .as_mut()
            .filter(|_| self.began.elapsed() > Duration::from_secs(1))
        {
            // The cursor goes back, so that the next line of output overwrites this one.
            let _ = write!(terminal, "\x1b[K{label}: {done}\r");
        }
    }

    fn save(
        &mut self,
        backup: &mut Option<io::Result<Backup>>,
        saved: &mut Vec<Saved>,
        release: &Release,
    ) -> io::Result<()> {
        let folder = || -> io::Result<PathBuf> {
            self.arguments
                .backup_dir
                .clone()
                .or_else(backup::default_folder)
                .ok_or_else(|| io::Error::other("there is no home folder; pass --backup-dir"))
        };
        let file = backup.take().unwrap_or_else(|| Backup::create(&folder()?));
        *backup = Some(file.and_then(|mut file| file.add(release).map(|()| file)));
        let store = release.revisions.first().map_or(Store::Secrets, |stored| stored.store);
        saved.push(Saved {
            store,
            namespace: release.namespace.clone(),
            name: release.name.clone(),
            versions: resource_versions(release),
        });
        Ok(())
    }

    /// Reads a saved release again, so that memory holds one at a time, and writes its repair.
    fn repair(&mut self, saved: &Saved) -> io::Result<()> {
        self.progress("Releases repaired", self.tally.repaired);
        let release = match self.cluster.release(saved.store, &saved.namespace, &saved.name) {
            Ok(Some(release)) if resource_versions(&release) == saved.versions => release,
            Ok(_) => {
                return self.problem(&format!(
                    "{}/{}: something else changed it meanwhile, so it is left as it is; run again",
                    saved.namespace, saved.name
                ));
            }
            Err(error) => return self.problem(&format!("{}/{}: {error}", saved.namespace, saved.name)),
        };
        let mut repair = self.repairer.release(&release);
        let outcome = self
            .confirm_objects(&release, &repair)
            .and_then(|()| repair.writes(&release))
            .and_then(|writes| self.cluster.replace_all(&release, &writes));
        match outcome {
            Ok(()) => repair.summary.blocked.retain(|blocked| !blocked.repairable_now),
            Err(problem) => repair.summary.problems.push(problem),
        }
        self.tell(repair)
    }

    fn confirm_objects(&self, release: &Release, repair: &Repair) -> Result<(), String> {
        for object in repair.objects_to_confirm() {
            if !self
                .cluster
                .exists(&object, &release.namespace)
                .map_err(|error| format!("cannot look up {}: {error}", object.describe()))?
            {
                return Err(format!(
                    "{} is gone, so the uninstall got under way: repair without --reset-status, and finish it",
                    object.describe()
                ));
            }
        }
        Ok(())
    }

    fn tell(&mut self, mut repair: Repair) -> io::Result<()> {
        let has_failed = !repair.summary.problems.is_empty();
        if has_failed {
            repair.summary.repaired.clear();
            repair
                .summary
                .blocked
                .iter_mut()
                .for_each(|blocked| blocked.repairable_now = false);
        }
        // What failed to be written is told as a check would tell it.
        let (mode, summary) = (if has_failed { Mode::Check } else { self.mode }, &repair.summary);
        let findings = repair
            .revisions
            .iter()
            .flat_map(|revision| &revision.parts)
            .flat_map(|part| &part.findings);
        let worst = findings
            .filter(|finding| mode != Mode::Fix || !finding.applied)
            .map(|finding| finding.severity)
            .max();
        let is_blocked = !summary.blocked.is_empty();
        self.tally.worst = self
            .tally
            .worst
            .max(worst)
            .max(is_blocked.then_some(Severity::Error))
            .max(summary.advice.first().map(|_| Severity::Warning));
        self.tally.read += 1;
        self.tally.blocked += usize::from(is_blocked);
        self.tally.repaired += usize::from(!summary.repaired.is_empty());
        summary
            .problems
            .iter()
            .try_for_each(|problem| self.problem(&format!("{}/{}: {problem}", summary.namespace, summary.name)))?;
        if self.mode == Mode::Diff && !has_failed {
            report::release::diff(self.console.out.writer, &repair, self.console.out.colour)?;
        }
        let (target, mut json) = (self.repairer.profile.settings.target, self.json.take());
        let told = match &mut json {
            Some(json) => json.add(self.out(), &repair, mode),
            None => report::release::text(self.out(), &repair, mode, target),
        };
        self.json = json;
        told
    }
}

fn restore(path: &Path, connection: &Connection, console: &mut Console) -> Result<Status, CommandError> {
    let releases = backup::read(path).map_err(|why| format!("cannot read the backup {}: {why}", path.display()))?;
    let cluster = connect(connection)?;
    announce(console, &format!("Restoring Helm's records in {}.", cluster.name))?;
    let mut status = Status::Clean;
    for saved in &releases {
        let store = saved.revisions.first().map_or(Store::Secrets, |stored| stored.store);
        let live = cluster
            .release(store, &saved.namespace, &saved.name)
            .map_err(|error| error.to_string())
            .and_then(|live| live.ok_or("the release is no longer there".to_owned()));
        match live.and_then(|live| {
            backup::restoration(saved, &live)
                .and_then(|writes| cluster.replace_all(&live, &writes).map(|()| writes.len()))
        }) {
            Ok(written) => writeln!(
                console.out.writer,
                "{}: restored {}.",
                printable(&saved.label()),
                count(written, "revision")
            )?,
            Err(problem) => {
                status = Status::Failed;
                console.complain(&format!("{}: {problem}", saved.label()))?;
            }
        }
    }
    Ok(status)
}
