//! The files of a run as they are held in memory. Nothing here touches the file system.

use std::borrow::Cow;
use std::io::{self, Read};
use std::path::PathBuf;
use std::sync::Arc;

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};

use super::profile::Profile;
use super::store::Text;
use crate::catalog::Catalog;
use crate::diagnostic::{Diagnostic, FileId, Objections, Policy, Proposal, Reason, Suppressions};
use crate::rules::{self, Definitions, Scope, not_analysed};
use crate::settings::Target;

/// The most that a file, a stream, or what an archive or a release record unpacks to may hold.
pub const SIZE_LIMIT: u64 = 256 << 20;

const BYTE_ORDER_MARK: &str = "\u{FEFF}";

pub fn too_large() -> io::Error {
    io::Error::new(io::ErrorKind::FileTooLarge, "it is larger than the limit of 256 MiB")
}

/// Appends all of `reader` to `buffer`, unless that makes it larger than the limit.
pub fn read_limited(reader: impl Read, buffer: &mut Vec<u8>) -> io::Result<()> {
    let room = (SIZE_LIMIT + 1).saturating_sub(buffer.len() as u64);
    reader.take(room).read_to_end(buffer)?;
    if buffer.len() as u64 > SIZE_LIMIT {
        return Err(too_large());
    }
    Ok(())
}

/// As in Kubernetes' own parser, a byte order mark decides; without one it is UTF-8.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Encoding {
    #[default]
    Utf8,
    Utf8WithMark,
    Utf16Le,
    Utf16Be,
}

impl Encoding {
    fn of(bytes: &[u8]) -> Self {
        match encoding_rs::Encoding::for_bom(bytes) {
            Some((found, _)) if found == UTF_16LE => Self::Utf16Le,
            Some((found, _)) if found == UTF_16BE => Self::Utf16Be,
            Some(_) => Self::Utf8WithMark,
            None => Self::Utf8,
        }
    }

    pub fn encode(self, text: &str) -> Cow<'_, [u8]> {
        let utf16 = || BYTE_ORDER_MARK.encode_utf16().chain(text.encode_utf16());
        match self {
            Self::Utf8 => text.as_bytes().into(),
            Self::Utf8WithMark => [BYTE_ORDER_MARK, text].concat().into_bytes().into(),
            Self::Utf16Le => utf16().flat_map(u16::to_le_bytes).collect(),
            Self::Utf16Be => utf16().flat_map(u16::to_be_bytes).collect(),
        }
    }
}

/// The text of some bytes, without copying them if they are plain UTF-8.
pub fn text_of(bytes: &[u8]) -> Cow<'_, str> {
    let (text, _, _) = UTF_8.decode(bytes);
    text
}

/// Whether decoding and encoding again would not give these bytes back.
pub fn is_malformed(bytes: &[u8]) -> bool {
    let (_, _, is_malformed) = UTF_8.decode(bytes);
    is_malformed
}

/// A file's text, and how to turn it back into bytes.
#[derive(Clone, Default)]
pub struct Content {
    pub text: Arc<Text>,
    pub encoding: Encoding,
    /// Where the bytes stop being text. `text` then has replacement characters, and must not be written.
    pub malformed_at: Option<usize>,
}

impl Content {
    pub fn decode(bytes: Vec<u8>) -> Self {
        let encoding = Encoding::of(&bytes);
        let (text, _, is_malformed) = UTF_8.decode(&bytes);
        let text = match text {
            Cow::Borrowed(_) if encoding == Encoding::Utf8 => String::from_utf8(bytes).unwrap_or_default(),
            other => other.into_owned(),
        };
        let first_replacement = if is_malformed {
            text.find(char::REPLACEMENT_CHARACTER)
        } else {
            None
        };
        let malformed_at = first_replacement.or_else(|| memchr::memchr(0, text.as_bytes()));
        Self {
            text: Text::new(text),
            encoding,
            malformed_at,
        }
    }
}

/// One file that a run knows of.
#[derive(Clone)]
pub struct Source {
    /// Absolute, with symlinks resolved. A file in an archive has the archive's path, then its own.
    pub path: PathBuf,
    pub profile: Arc<Profile>,
    /// Kept if a rule could match; otherwise read when a unit needs it.
    pub content: Option<Content>,
    /// The user asked about it. Other files are only context.
    pub is_wanted: bool,
    /// A rule could match it.
    pub matches: bool,
    /// Why it must not be changed, whatever it holds. Units ask [`Self::why_frozen`].
    pub frozen: Option<&'static str>,
    /// The versions that its objects name, but for Kubernetes' own.
    pub custom_versions: Vec<Box<str>>,
}

impl Source {
    pub fn name(&self) -> &str {
        self.path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
    }

    pub fn text(&self) -> &str {
        self.content.as_ref().map_or("", |content| content.text.as_str())
    }

    pub fn encoding(&self) -> Encoding {
        self.content.as_ref().map_or(Encoding::Utf8, |content| content.encoding)
    }

    pub fn malformed_at(&self) -> Option<usize> {
        self.content.as_ref()?.malformed_at
    }

    /// Why it must not be changed. Its content must be loaded.
    pub fn why_frozen(&self) -> Option<&'static str> {
        self.frozen.or_else(|| self.content.as_ref()?.text.why_frozen())
    }

    /// What holds for each of its documents, whichever unit reads it.
    pub fn scope(&self) -> Scope {
        Scope {
            holds_static_pods: rules::is_static_pod_path(&self.path.to_string_lossy()),
            limit: self.why_frozen().map(Reason::manual),
            ..Scope::default()
        }
    }

    pub fn names_version(&self, prefix: &str) -> bool {
        self.custom_versions.iter().any(|version| version.starts_with(prefix))
    }

    /// What its unit reads. Bytes that are not text are read as nothing.
    pub fn readable_text(&self) -> Arc<Text> {
        match &self.content {
            Some(content) if content.malformed_at.is_none() => content.text.clone(),
            _ => Arc::default(),
        }
    }

    /// Whether a rule could find something in `text`, which is this file's as it was read or as a fix has left it.
    pub fn may_have_findings(&self, text: &Text, definitions: &Definitions) -> bool {
        let is_as_read = self
            .content
            .as_ref()
            .is_some_and(|content| std::ptr::eq(&*content.text, text));
        if is_as_read && self.is_wanted {
            return self.matches || self.profile.prefilter.is_off() || self.uses_doubted_version(definitions);
        }
        self.profile.prefilter.admits(text.as_str()) || definitions.is_named_in(text.as_str())
    }

    pub fn uses_doubted_version(&self, definitions: &Definitions) -> bool {
        self.custom_versions.iter().any(|api| definitions.doubts(api))
    }

    /// The diagnostic of a file that is not text.
    pub fn why_unreadable(&self, catalog: &Catalog, file: FileId) -> Option<Diagnostic> {
        let offset = self.malformed_at()?;
        let cause = if self.text()[offset..].starts_with('\0') {
            "it is a binary file, or UTF-16 without a byte order mark"
        } else {
            "it is not valid UTF-8; save it as UTF-8"
        };
        let settings = &self.profile.settings;
        let finding = not_analysed::finding(Target { catalog, settings }, self.text(), offset, cause);
        let policy = Policy {
            file,
            settings,
            suppressions: &Suppressions::default(),
            objections: &Objections::default(),
            outer: None,
        };
        policy.decide(finding, Proposal::none(), None)
    }
}
