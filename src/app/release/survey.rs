//! Reads the releases that were asked for, and works out each one's repair.

use std::collections::BTreeSet;

use http::StatusCode;
use rayon::prelude::*;

use super::observer::{Activity, Reporter};
use crate::io::cluster::{Cluster, ClusterError, records};
use crate::release::outcome::Repair;
use crate::release::repair::Repairer;
use crate::release::stored::{Driver, Release};

/// Which releases a run is about.
pub struct Selection {
    /// Empty for all.
    pub names: BTreeSet<String>,
    /// `None` for the context's.
    pub namespace: Option<String>,
    pub all_namespaces: bool,
    /// The value of `HELM_DRIVER`.
    pub helm_driver: String,
}

/// Takes a release and its repair.
type Visitor<'v> = dyn FnMut(&mut Reporter, &Release, Repair) + 'v;

pub(super) struct Survey<'s> {
    pub cluster: &'s Cluster,
    pub repairer: &'s Repairer<'s>,
    pub selection: &'s Selection,
}

impl Survey<'_> {
    pub fn run(&self, reporter: &mut Reporter, visit: &mut Visitor) {
        if self.selection.helm_driver == "sql" {
            reporter.problem("HELM_DRIVER is sql, and kubelift only reads the records in Secrets and ConfigMaps");
        }
        if self.selection.names.is_empty() {
            return self.list(None, reporter, visit);
        }
        for name in &self.selection.names {
            self.list(Some(name), reporter, visit);
        }
    }

    /// `None` for all namespaces.
    fn namespace(&self) -> Option<&str> {
        if self.selection.all_namespaces {
            return None;
        }
        Some(self.selection.namespace.as_ref().unwrap_or(&self.cluster.namespace))
    }

    fn list(&self, name: Option<&str>, reporter: &mut Reporter, visit: &mut Visitor) {
        let mut found = 0;
        let mut is_complete = true;
        for driver in Driver::ALL {
            for page in records::list(self.cluster, driver, self.namespace(), name) {
                match page {
                    Ok(releases) => {
                        self.visit_page(&releases, reporter, visit);
                        found += releases.len();
                        reporter.observer.progress(Activity::Reading, found);
                    }
                    Err(error) if self.may_skip(driver, &error) => {
                        reporter.tell(|observer| observer.driver_skipped(driver))
                    }
                    Err(error) => {
                        is_complete = false;
                        let place = self.namespace().unwrap_or("all namespaces");
                        reporter.problem(&format!("cannot list the {} of {place}: {error}", driver.resource()));
                    }
                }
            }
        }
        if let Some(name) = name
            && found == 0
            && is_complete
        {
            let place = self.namespace().unwrap_or("any namespace");
            reporter.problem(&format!("there is no release `{name}` in {place}"));
        }
    }

    fn visit_page(&self, releases: &[Release], reporter: &mut Reporter, visit: &mut Visitor) {
        let repairer = self.repairer;
        let repairs: Vec<Repair> = releases.par_iter().map(|release| repairer.release(release)).collect();
        for (release, repair) in releases.iter().zip(repairs) {
            visit(reporter, release, repair);
        }
    }

    /// Someone who keeps releases with one driver need not be allowed to list the other's objects.
    fn may_skip(&self, driver: Driver, error: &ClusterError) -> bool {
        let driver_in_use = if self.selection.helm_driver.starts_with("configmap") {
            Driver::ConfigMaps
        } else {
            Driver::Secrets
        };
        driver != driver_in_use && error.has_status(StatusCode::FORBIDDEN)
    }
}
