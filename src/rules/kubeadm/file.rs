//! What the documents of one kubeadm file must know of each other.

use super::kubernetes_version;
use crate::rules::convert::kinds::kubeadm::{TIMEOUT, changed_timeout};
use crate::rules::scope::KubeadmFile;
use crate::syntax::yaml::{self, Tree};

const CURRENT: &str = "kubeadm.k8s.io/v1beta4";
const TOGETHER: &str = "Another document of this kubeadm file cannot move, and they share a timeout.";

#[derive(Clone, Debug, Default)]
pub struct Siblings {
    pub kubeadm: KubeadmFile,
    pub tie: Option<SiblingTie>,
}

/// Documents that move together or not at all.
#[derive(Clone, Debug)]
pub struct SiblingTie {
    /// Where the value of each one's `apiVersion` starts.
    pub offsets: Vec<usize>,
    pub reason: &'static str,
}

impl Siblings {
    pub fn read(text: &str) -> Self {
        let holds = |word: &str| memchr::memmem::find(text.as_bytes(), word.as_bytes()).is_some();
        if !holds("ClusterConfiguration") || !holds(TIMEOUT) && !holds(kubernetes_version::KEY) {
            return Self::default();
        }
        let mut kubeadm = KubeadmFile::default();
        let mut offsets = Vec::new();
        for span in yaml::documents(text).filter(|span| !is_of_another_group(&text[span.clone()])) {
            let Ok(tree) = Tree::parse(&text[span.clone()]) else {
                continue;
            };
            let root = tree.root();
            let version = tree.get(root, "apiVersion");
            let api = version.and_then(|version| tree.str(version)).unwrap_or_default();
            if tree.str_at(root, "kind") == Some("ClusterConfiguration") {
                let written = tree.str_at(root, kubernetes_version::KEY);
                kubeadm.release = written.and_then(kubernetes_version::release_of);
            }
            // A document that has moved already takes no part.
            if api == CURRENT {
                continue;
            }
            match tree.str_at(root, "kind") {
                Some("InitConfiguration" | "JoinConfiguration") => kubeadm.has_node_configuration = true,
                Some("ClusterConfiguration") => {
                    kubeadm.control_plane_timeout = changed_timeout(&tree, root).map(str::to_owned);
                }
                _ => {}
            }
            if let Some(version) = version
                && api.starts_with("kubeadm.k8s.io/v1beta")
            {
                offsets.push(span.start + tree.span(version).start);
            }
        }
        let moves_timeout =
            !offsets.is_empty() && kubeadm.control_plane_timeout.is_some() && kubeadm.has_node_configuration;
        let tie = moves_timeout.then_some(SiblingTie {
            offsets,
            reason: TOGETHER,
        });
        Self { kubeadm, tie }
    }
}

/// Saves parsing what only mentions kubeadm's fields, as Cluster API's large definitions do.
fn is_of_another_group(document: &str) -> bool {
    let version = document.lines().find_map(|line| line.strip_prefix("apiVersion:"));
    version.is_some_and(|version| version.contains('/') && !version.contains("kubeadm.k8s.io/"))
}
