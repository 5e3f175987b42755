//! How a build of the edited tree can go wrong, and the words for it.

use super::compare::FieldPath;
use super::files::KustomizeFiles;
use super::run::Unknown;
use crate::diagnostic::{FileId, Reason};

pub enum Flaw {
    Unknown(Unknown),
    Fails,
    /// It fails before and after, or kubelift only thinks so.
    StillFails,
    LosesFollower,
    LosesImage,
    Unconvertible,
    Changes(FieldPath),
    /// The build and a fix of the base both change this field.
    Clashes(FieldPath),
    /// A replacement or a variable takes another value from it.
    IsRead,
    Refused(Reason),
}

impl Flaw {
    /// `layer` is the file whose build it is.
    pub fn reason(&self, files: &KustomizeFiles, layer: FileId) -> Reason {
        let name = files.name(layer);
        Reason::manual(match self {
            Self::Unknown(Unknown { file, what }) => {
                format!("kubelift cannot tell what {what} in {} does to it.", files.name(*file))
            }
            Self::Fails => format!("The patches of {name} would no longer apply."),
            Self::LosesFollower => format!("In the build of {name}, a patch or reference would lose its object."),
            Self::LosesImage => format!("In the build of {name}, `images` names its old image; change both by hand."),
            Self::Unconvertible => format!("What {name} makes of it cannot be converted."),
            Self::Changes(path) => format!(
                "In the build of {name}, `{}` would change; convert the object and that kustomization's patches by hand.",
                path.join(".")
            ),
            Self::IsRead => {
                format!("In the build of {name}, a replacement or a variable would take another value from it.")
            }
            Self::Refused(reason) => format!("{} That is in the build of {name}.", reason.text),
            Self::StillFails => format!("kubelift cannot apply the patches of {name} to it; check that it builds."),
            Self::Clashes(path) => format!(
                "The build of {name} changes `{}` too; change both by hand.",
                path.join(".")
            ),
        })
    }
}
