//! Packaged charts, unpacked in memory.

use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use flate2::read::GzDecoder;

use super::{SIZE_LIMIT, walk};

/// Subcharts are packaged inside their parents.
const MAX_NESTING: usize = 8;

/// The files of a packaged chart that a walk would take, each with its path below the archive's.
/// Nothing, if the archive is not a chart.
pub fn unpack(path: &Path, bytes: &[u8]) -> io::Result<Vec<(PathBuf, Vec<u8>)>> {
    let (mut files, mut allowance) = (Vec::new(), SIZE_LIMIT);
    let outcome = unpack_into(path, bytes, &mut files, &mut allowance, 0);
    let is_chart = files
        .iter()
        .any(|(file, _)| file.ends_with("Chart.yaml") && file.parent().and_then(Path::parent) == Some(path));
    match outcome {
        Err(error) if error.kind() == io::ErrorKind::FileTooLarge => {
            Err(io::Error::other("it unpacks to more than the limit of 256 MiB"))
        }
        Err(error) => Err(io::Error::other(format!("the archive is damaged: {error}"))),
        Ok(()) => Ok(if is_chart { files } else { Vec::new() }),
    }
}

fn unpack_into(
    path: &Path,
    bytes: &[u8],
    files: &mut Vec<(PathBuf, Vec<u8>)>,
    allowance: &mut u64,
    depth: usize,
) -> io::Result<()> {
    // The outer bound stops headers, which no entry's size counts, from going on for ever.
    let mut archive = tar::Archive::new(GzDecoder::new(bytes).take(SIZE_LIMIT));
    for entry in archive.entries()? {
        let mut entry = entry?;
        *allowance = allowance
            .checked_sub(entry.size().saturating_add(512))
            .ok_or_else(super::too_large)?;
        let inner: PathBuf = entry
            .path()?
            .components()
            .filter(|part| matches!(part, Component::Normal(_)))
            .collect();
        if !entry.header().entry_type().is_file() || !walk::is_taken(&inner) {
            continue;
        }
        let mut content = Vec::new();
        entry.read_to_end(&mut content)?;
        if !walk::is_archive(&inner) {
            files.push((path.join(inner), content));
        } else if depth < MAX_NESTING {
            unpack_into(&path.join(inner), &content, files, allowance, depth + 1)?;
        }
    }
    // Reading on to the end checks the archive's checksum.
    io::copy(&mut archive.into_inner(), &mut io::sink()).map(drop)
}
