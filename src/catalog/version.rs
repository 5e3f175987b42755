//! Release numbers of Kubernetes and of add-ons. Only the minor matters: patch releases remove nothing.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize, Serializer};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(try_from = "String")]
pub struct Version {
    pub major: u16,
    pub minor: u16,
}

impl Version {
    /// Kubernetes 1.`minor`.
    pub const fn kubernetes(minor: u16) -> Self {
        Self { major: 1, minor }
    }

    pub fn previous(self) -> Self {
        Self {
            minor: self.minor.saturating_sub(1),
            ..self
        }
    }

    pub fn next(self) -> Self {
        Self {
            minor: self.minor.saturating_add(1),
            ..self
        }
    }

    /// Every minor from this one to `last`.
    pub fn through(self, last: Self) -> impl DoubleEndedIterator<Item = Self> {
        (self.minor..=last.minor).map(move |minor| Self { minor, ..self })
    }
}

impl FromStr for Version {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let bare = text.trim().trim_start_matches(['v', 'V']);
        let core = bare.split(['-', '+']).next().unwrap_or_default();
        let numbers: Result<Vec<u16>, _> = core.split('.').map(str::parse).collect();
        match numbers.as_deref() {
            Ok(&[major, minor] | &[major, minor, _]) => Ok(Self { major, minor }),
            _ => Err(format!("`{text}` is not a version; write one like 1.34 or v1.34.3")),
        }
    }
}

impl TryFrom<String> for Version {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.major, self.minor)
    }
}

impl Serialize for Version {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_versions_as_providers_print_them() {
        for text in ["1.34", "v1.34.3-eks-1", "1.34.0+k3s1", "1.34+"] {
            assert_eq!(text.parse(), Ok(Version::kubernetes(34)), "{text}");
        }
        for text in ["1", "1,34", "1.x", "1.34.1.2", ""] {
            assert!(text.parse::<Version>().is_err(), "{text}");
        }
    }
}
