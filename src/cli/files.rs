//! `check`, `diff`, `fix` and `plan`.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use super::args::{Files, Format};
use super::config::{self, Configuration, Layer};
use super::{Console, Failure, Output, Status, progress};
use crate::catalog::Catalog;
use crate::files::{self, Scan, Workspace};
use crate::report::{self, plan::Plan};
use crate::run::{self, Mode, Report};
use crate::settings::Settings;

const NEEDS_TARGET: &str = "`fix` needs a target, since a guess could write an API that your cluster lacks.\n\
    Pass `--target 1.34`, or put `target = \"1.34\"` in kubelift.toml. `kubectl version` shows what the cluster runs.";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Task {
    Report { mode: Mode, statistics: bool },
    Plan,
}

impl Task {
    /// The work that it takes: some formats show the fixes even of a check.
    fn mode(self, format: Format) -> Mode {
        match self {
            Self::Report { mode: Mode::Check, .. } if matches!(format, Format::Sarif | Format::Markdown) => Mode::Diff,
            Self::Report { mode, .. } => mode,
            Self::Plan => Mode::Check,
        }
    }
}

pub fn run(
    arguments: &Files,
    task: Task,
    mut migrations: BTreeSet<PathBuf>,
    console: &mut Console,
) -> Result<Status, Failure> {
    let is_stream = arguments.paths.iter().any(|path| path == Path::new("-"));
    if is_stream && arguments.paths.len() > 1 {
        return Err("`-` cannot be combined with other paths".to_owned().into());
    }
    let paths = if arguments.paths.is_empty() || is_stream {
        vec![".".into()]
    } else {
        arguments.paths.clone()
    };
    let (mode, counter) = (task.mode(arguments.common.format), AtomicUsize::new(0));
    // A configuration file met on the way can name migration files, and the run then starts over with them.
    loop {
        let catalog = config::load_catalog(&migrations)?;
        let configuration = Configuration::new(&catalog, Layer::of_flags(arguments));
        let (workspace, problems) = Workspace::new(&catalog, &configuration, &counter, &paths);
        workspace.roots.iter().for_each(|root| configuration.visit(root));
        if configuration.verdict(&mut migrations)? {
            continue;
        }
        let mut scan = progress::showing(console.terminal.as_deref_mut(), "Files read", &counter, || {
            if is_stream { Scan::default() } else { workspace.scan() }
        });
        let first_root = workspace.roots.first().unwrap_or(&workspace.directory);
        let usual = workspace
            .source(if first_root.is_dir() {
                first_root.join("-")
            } else {
                first_root.clone()
            })
            .profile;
        if configuration.verdict(&mut migrations)? {
            continue;
        }
        let wanted: Vec<&Settings> = scan
            .sources
            .iter()
            .filter(|source| source.is_wanted)
            .map(|source| &source.profile.settings)
            .collect();
        if mode == Mode::Fix
            && !(if wanted.is_empty() {
                usual.settings.target_is_chosen || !is_stream && !scan.sources.is_empty()
            } else {
                wanted.iter().all(|settings| settings.target_is_chosen)
            })
        {
            return Err(NEEDS_TARGET.to_owned().into());
        }
        let from = wanted
            .iter()
            .copied()
            .chain([&usual.settings])
            .filter_map(|settings| settings.from)
            .min();
        if task == Task::Plan && from.is_none() {
            return Err("`plan` needs the version that runs today: pass `--from 1.30`, or put `from = \"1.30\"` in kubelift.toml".to_owned().into());
        }
        scan.problems.extend(problems);
        counter.store(0, Ordering::Relaxed);
        let mut report = if is_stream {
            let mut bytes = Vec::new();
            files::read_limited(&mut *console.input, &mut bytes)
                .map_err(|error| format!("cannot read standard input: {error}"))?;
            run::stream(&workspace, bytes, mode)
        } else {
            progress::showing(console.terminal.as_deref_mut(), "Files analysed", &counter, || {
                run::files(&workspace, scan, mode)
            })
        };
        if report.targets.is_empty() {
            report.targets.insert(usual.settings.target);
        }
        let status = arguments.common.status(
            report.findings().map(|finding| finding.severity).max(),
            !report.problems.is_empty(),
        );
        let written = match (task, from) {
            (Task::Report { mode, statistics }, _) => write(
                console,
                &catalog,
                &report,
                arguments.common.format,
                mode,
                statistics,
                is_stream,
            ),
            (Task::Plan, from) => {
                let target = report.targets.last().copied().unwrap_or(usual.settings.target);
                let plan = Plan::new(
                    &catalog,
                    &report,
                    from.unwrap_or(target),
                    target,
                    &arguments.paths.iter().map(|path| shell_word(path)).collect::<String>(),
                );
                match arguments.common.format {
                    Format::Text | Format::Markdown => {
                        plan.write(console.out.writer, arguments.common.format == Format::Markdown)
                    }
                    Format::Json => plan.write_json(console.out.writer),
                    Format::Sarif | Format::Github => {
                        return Err("`plan` prints text, json or markdown".to_owned().into());
                    }
                }
            }
        };
        let told = report.problems.iter().try_for_each(|problem| console.complain(problem));
        // The process is about to end, and freeing these one piece at a time would only delay that.
        drop(configuration);
        std::mem::forget((report, catalog));
        return written
            .and(told)
            .map(|()| status)
            .map_err(|error| Failure::Output(error, status));
    }
}

/// A path as the next word of a command.
fn shell_word(path: &Path) -> String {
    let text = path.to_string_lossy();
    if text.chars().all(|c| c.is_alphanumeric() || "/._-".contains(c)) {
        format!(" {text}")
    } else {
        format!(" '{}'", text.replace('\'', "'\\''"))
    }
}

fn write(
    console: &mut Console,
    catalog: &Catalog,
    report: &Report,
    format: Format,
    mode: Mode,
    statistics: bool,
    is_stream: bool,
) -> io::Result<()> {
    // A comment holds its own diff. Otherwise a patch or a stream takes standard output, and the findings step aside.
    let findings: &mut Output = match mode {
        Mode::Diff if format != Format::Markdown => {
            report::diff::write(console.out.writer, report, console.out.coloured)?;
            console.out.writer.flush()?;
            &mut console.err
        }
        Mode::Fix if is_stream => {
            report
                .files
                .iter()
                .try_for_each(|file| console.out.writer.write_all(&file.bytes()))?;
            &mut console.err
        }
        _ => &mut console.out,
    };
    let out = &mut *findings.writer;
    match format {
        Format::Json if statistics => report::json::write_statistics(out, report),
        _ if statistics => {
            report::text::statistics(out, report).and_then(|()| report::text::write_summary(out, report, mode))
        }
        Format::Text => report::text::write(out, report, mode, findings.coloured),
        Format::Json => report::json::write(out, report),
        Format::Sarif => report::sarif::write(out, catalog, report, mode),
        Format::Github => report::github::write(out, report, mode),
        Format::Markdown => report::markdown::write(out, report, mode),
    }
}
