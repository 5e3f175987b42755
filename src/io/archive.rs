//! `.tgz` archives, unpacked in memory.

use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use flate2::read::GzDecoder;

use super::names;
use crate::units::source::{SIZE_LIMIT, too_large};

/// How deep archives inside archives are opened.
const MAX_NESTING: usize = 8;
const TAR_HEADER_SIZE: u64 = 512;

pub struct ArchivedFile {
    /// The archive's path, then the file's own.
    pub path: PathBuf,
    pub bytes: Vec<u8>,
}

/// The files of an archive that a walk would take.
pub fn unpack(path: &Path, bytes: &[u8]) -> io::Result<Vec<ArchivedFile>> {
    let mut unpacker = Unpacker {
        members: Vec::new(),
        bytes_left: SIZE_LIMIT,
    };
    match unpacker.unpack(path, bytes, 0) {
        Ok(()) => Ok(unpacker.members),
        Err(error) if error.kind() == io::ErrorKind::FileTooLarge => {
            Err(io::Error::other("it unpacks to more than the limit of 256 MiB"))
        }
        Err(error) => Err(io::Error::other(format!("the archive is damaged: {error}"))),
    }
}

struct Unpacker {
    members: Vec<ArchivedFile>,
    /// One limit holds for an archive and all those inside it.
    bytes_left: u64,
}

impl Unpacker {
    fn unpack(&mut self, path: &Path, bytes: &[u8], depth: usize) -> io::Result<()> {
        // This bound stops headers, which no entry's size counts, from going on for ever.
        let mut archive = tar::Archive::new(GzDecoder::new(bytes).take(SIZE_LIMIT));
        for entry in archive.entries()? {
            let mut entry = entry?;
            let size = entry.size().saturating_add(TAR_HEADER_SIZE);
            self.bytes_left = self.bytes_left.checked_sub(size).ok_or_else(too_large)?;
            let inner = confined(&entry.path()?);
            if !entry.header().entry_type().is_file() || !(names::is_taken(&inner) || is_template(&inner)) {
                continue;
            }
            let mut member = ArchivedFile {
                path: path.join(&inner),
                bytes: Vec::new(),
            };
            entry.read_to_end(&mut member.bytes)?;
            if !names::is_archive(&inner) {
                self.members.push(member);
            } else if depth < MAX_NESTING {
                self.unpack(&member.path, &member.bytes, depth + 1)?;
            } else {
                return Err(io::Error::other("it holds archives too deep inside each other"));
            }
        }
        // Reading on to the end checks the archive's checksum.
        io::copy(&mut archive.into_inner(), &mut io::sink())?;
        Ok(())
    }
}

/// Whether a file of a packaged chart lies in `templates`, where Helm renders it whatever its name.
fn is_template(path: &Path) -> bool {
    let holds_charts = |folder: &Path| folder.as_os_str().is_empty() || folder.ends_with("charts");
    let mut folders = path.ancestors().skip(1).filter(|folder| folder.ends_with("templates"));
    folders.any(|templates| templates.ancestors().nth(2).is_some_and(holds_charts))
}

/// A path without the parts that could lead out of the archive.
fn confined(path: &Path) -> PathBuf {
    path.components()
        .filter(|part| matches!(part, Component::Normal(_)))
        .collect()
}
