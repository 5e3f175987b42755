//! What one entry or object says of the chart that it deploys.

use std::path::{Path, PathBuf};

use super::excerpt::{Excerpt, Page};
use super::given::Tie;
use super::origin::Origin;
use super::parameters::{self, Syntax};
use crate::syntax::yaml::Id;

/// Where values are.
#[derive(Clone)]
pub enum Values {
    Here(Excerpt),
    /// With the keys of the lists in which they set something.
    Parameters(Excerpt, Vec<Vec<String>>),
    /// It may have wildcards.
    File(PathBuf),
    /// A generator makes an immutable object of it.
    ImmutableFile(PathBuf),
    /// From the chart's folder.
    FileOfChart(String),
    /// Under a key of a ConfigMap or a Secret.
    Stored(Stored),
}

#[derive(Clone, PartialEq, Eq)]
pub struct Stored {
    pub object: ObjectName,
    pub key: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ObjectName {
    pub kind: String,
    pub name: String,
}

pub struct Deployment {
    /// The file that says so.
    pub path: PathBuf,
    /// By which a patch picks it.
    pub object: Option<ObjectName>,
    /// The other objects that say where its chart is.
    pub sources: Vec<ObjectName>,
    /// The folders of the tree's charts that its path stands for.
    pub charts: Vec<PathBuf>,
    pub origin: Origin,
    pub tie: Tie,
    pub waits_for_version: bool,
    pub values: Vec<Values>,
}

impl Deployment {
    pub fn new(path: &Path, charts: Vec<PathBuf>, values: Vec<Values>) -> Self {
        Self {
            path: path.to_owned(),
            object: None,
            sources: Vec::new(),
            charts,
            origin: Origin::Tree,
            tie: Tie::Sure,
            waits_for_version: false,
            values,
        }
    }

    /// Whether it is known which chart gets its values.
    pub fn is_settled(&self) -> bool {
        self.origin == Origin::Elsewhere || self.origin == Origin::Tree && !self.charts.is_empty()
    }
}

/// Values that an overlay adds to a HelmRelease or an Application.
pub struct Patch {
    pub path: PathBuf,
    pub kind: String,
    /// `None` if it picks by anything else.
    pub name: Option<String>,
    pub values: Vec<Values>,
}

impl Values {
    pub fn at(page: Page, holder: Id, key: &str) -> Option<Self> {
        page.values(page.tree.get(holder, key)?).map(Self::Here)
    }

    pub fn of_parameters(page: Page, holder: Id, key: &str, syntax: Syntax) -> Option<Self> {
        let list = page.tree.get(holder, key)?;
        Some(Self::Parameters(
            page.parameters(list, syntax)?,
            parameters::lists(page.tree, list),
        ))
    }
}
