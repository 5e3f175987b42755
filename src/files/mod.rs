//! Finding, reading and replacing files.

mod archive;
mod encoding;
mod walk;
mod write;

use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

pub use encoding::Encoding;
pub use walk::{Profiles, Scan, Workspace};
pub use write::{Replacement, replace_all};

use crate::engine::{Profile, Syntax};

/// The most that a file, a stream, or what an archive or a release record unpacks to may hold.
pub const SIZE_LIMIT: u64 = 256 << 20;

pub fn too_large() -> io::Error {
    io::Error::new(io::ErrorKind::FileTooLarge, "it is larger than the limit of 256 MiB")
}

/// Appends all of `reader` to `buffer`, unless that makes it larger than the limit.
pub fn read_limited(reader: impl Read, buffer: &mut Vec<u8>) -> io::Result<()> {
    reader
        .take((SIZE_LIMIT + 1).saturating_sub(buffer.len() as u64))
        .read_to_end(buffer)?;
    if buffer.len() as u64 > SIZE_LIMIT {
        Err(too_large())
    } else {
        Ok(())
    }
}

/// Reads a file into `buffer`. Only one that is not small is asked for its size.
fn read_file(path: &Path, buffer: &mut Vec<u8>) -> io::Result<()> {
    const SMALL: usize = 1 << 16;
    let mut file = std::fs::File::open(path)?;
    buffer.clear();
    buffer.reserve(SMALL);
    if file.by_ref().take(SMALL as u64).read_to_end(buffer)? < SMALL {
        return Ok(());
    }
    let size = file.metadata()?.len();
    if size > SIZE_LIMIT {
        return Err(too_large());
    }
    buffer.reserve_exact((size as usize + 1).saturating_sub(SMALL));
    read_limited(file, buffer)
}

/// A file's text, and how to turn it back into bytes.
#[derive(Clone, Debug, Default)]
pub struct Content {
    pub text: String,
    pub encoding: Encoding,
    /// Where the bytes stop being text. `text` then has replacement characters, and must not be written.
    pub malformed_at: Option<usize>,
}

impl Content {
    /// Reads a regular file. Anything else, such as a FIFO, could block for ever.
    pub fn read(path: &Path) -> io::Result<Self> {
        if !path.metadata()?.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        let mut bytes = Vec::new();
        read_file(path, &mut bytes)?;
        bytes.shrink_to_fit();
        Ok(Self::decode(bytes))
    }
}

/// One file that a run knows of.
#[derive(Clone, Debug)]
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
    /// Why it must not be changed.
    pub frozen: Option<&'static str>,
    /// The versions that its objects name, but for Kubernetes' own.
    pub custom_versions: Vec<Box<str>>,
}

impl Source {
    pub fn name(&self) -> &str {
        self.path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
    }

    pub fn load(&mut self) -> io::Result<&Content> {
        match &mut self.content {
            Some(content) => Ok(content),
            empty => Ok(empty.insert(Content::read(&self.path)?)),
        }
    }

    pub fn text(&self) -> &str {
        self.content.as_ref().map_or("", |content| &content.text)
    }

    pub fn names_version(&self, prefix: &str) -> bool {
        self.custom_versions.iter().any(|version| version.starts_with(prefix))
    }

    pub fn syntax(&self, text: &str) -> Syntax {
        match self.name().rsplit('.').next() {
            Some("yaml" | "yml" | "json" | "kyaml") => Syntax::Yaml,
            Some("sh" | "bash" | "service" | "env") => Syntax::Script,
            _ => Syntax::guess(text),
        }
    }
}

/// Resolves `.` and `..` without asking the file system.
pub fn normalized(path: &Path) -> PathBuf {
    let mut result = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => drop(result.pop()),
            other => result.push(other),
        }
    }
    result
}

/// The path with symlinks resolved, without the prefix that Windows puts before such a path.
pub fn resolved(path: &Path) -> io::Result<PathBuf> {
    let path = path.canonicalize()?;
    Ok(path
        .to_str()
        .and_then(|text| text.strip_prefix(r"\\?\"))
        .filter(|rest| !rest.starts_with("UNC"))
        .map_or_else(|| path.clone(), PathBuf::from))
}
