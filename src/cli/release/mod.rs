//! `kubelift release`: turns its arguments into a request.

mod printer;

use std::path::Path;
use std::time::Duration;

use printer::ReleasePrinter;

use super::args::{Connection, Format, ReleaseCommand, Releases};
use super::config::Options;
use super::console::Console;
use super::status::{CommandError, Status};
use crate::app;
use crate::app::release::{ReleaseRequest, Selection};
use crate::app::results::Mode;
use crate::catalog::Catalog;
use crate::io::cluster::ConnectionOptions;
use crate::release::commands::ClusterChoice;
use crate::release::repair::{MissingKinds, RepairOptions};
use crate::settings::Settings;

pub fn run(command: ReleaseCommand, catalog: &Catalog, console: &mut Console) -> Result<Status, CommandError> {
    let (arguments, mode) = match command {
        ReleaseCommand::Check(arguments) => (arguments, Mode::Check),
        ReleaseCommand::Diff(arguments) => (arguments, Mode::Diff),
        ReleaseCommand::Fix(arguments) => (arguments, Mode::Fix),
        ReleaseCommand::Restore { backup, connection } => return restore(&backup, &connection, console),
    };
    if mode == Mode::Fix && arguments.names.is_empty() && !arguments.all && !arguments.all_namespaces {
        return Err("`release fix` needs the names of releases, `--all` or `-A`".into());
    }
    let format = arguments.common.format;
    if !matches!(format, Format::Text | Format::Json) {
        return Err("`release` prints text or json".into());
    }
    let request = request(&arguments, mode, catalog)?;
    let mut printer = ReleasePrinter::new(console, mode, format, request.settings.target);
    let outcome = app::release::run(catalog, &request, &mut printer)?;
    let status = if outcome.tally.has_problems {
        Status::Failed
    } else {
        Status::of_findings(outcome.tally.worst, &arguments.common)
    };
    status.once_written(outcome.observed)
}

fn restore(backup: &Path, connection: &Connection, console: &mut Console) -> Result<Status, CommandError> {
    let outcome = app::release::restore(backup, &connection_options(connection), console)?;
    let status = if outcome.tally.has_problems {
        Status::Failed
    } else {
        Status::Clean
    };
    status.once_written(outcome.observed)
}

fn request(arguments: &Releases, mode: Mode, catalog: &Catalog) -> Result<ReleaseRequest, String> {
    let mut settings = Settings {
        target_is_chosen: false,
        unsafe_fixes: arguments.allow_group_change,
        ..Settings::new(catalog.newest_kubernetes())
    };
    Options::of_common_flags(&arguments.common).apply(catalog, &mut settings)?;
    let missing_kinds = if arguments.drop_missing_kinds {
        MissingKinds::Drop
    } else {
        MissingKinds::Keep
    };
    let connection = connection_options(&arguments.connection);
    let cluster = ClusterChoice {
        kubeconfig: connection.kubeconfig.as_ref().map(|path| path.display().to_string()),
        context: connection.context.clone(),
    };
    Ok(ReleaseRequest {
        mode,
        connection,
        selection: Selection {
            names: arguments.names.iter().cloned().collect(),
            namespace: non_empty(arguments.namespace.as_deref()),
            all_namespaces: arguments.all_namespaces,
            helm_driver: std::env::var("HELM_DRIVER").unwrap_or_default(),
        },
        settings,
        options: RepairOptions {
            missing_kinds,
            reset_status: arguments.reset_status,
            cluster,
        },
        backup_folder: arguments.backup_dir.clone(),
    })
}

fn connection_options(connection: &Connection) -> ConnectionOptions {
    ConnectionOptions {
        kubeconfig: connection.kubeconfig.clone(),
        context: non_empty(connection.kube_context.as_deref()),
        timeout: Duration::from_secs(connection.timeout.max(1)),
    }
}

/// Helm sets its variables for a plugin even when they are empty.
fn non_empty(value: Option<&str>) -> Option<String> {
    value.filter(|value| !value.is_empty()).map(str::to_owned)
}
