//! Replaces the files of a unit: all are staged before the first is renamed into place.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use tempfile::TempPath;

pub struct Replacement<'r> {
    pub path: &'r Path,
    /// The bytes that were read. If the file holds others by now, it is left alone.
    pub old: &'r [u8],
    pub new: &'r [u8],
}

fn stage(replacement: &Replacement) -> io::Result<TempPath> {
    let metadata = fs::symlink_metadata(replacement.path)?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    if metadata.permissions().readonly() {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
    }
    let folder = replacement.path.parent().unwrap_or(Path::new("."));
    // Helm renders every file in `templates` but those that start with `_` or `.`, so one left behind does no harm.
    let mut staged = tempfile::Builder::new()
        .prefix(".kubelift-")
        .suffix(".tmp")
        .tempfile_in(folder)?;
    staged.as_file_mut().write_all(replacement.new)?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        // Only root may give a file away; anyone else ends up owning it, as after any editor's save.
        let _ = std::os::unix::fs::fchown(staged.as_file(), Some(metadata.uid()), Some(metadata.gid()));
    }
    staged.as_file().set_permissions(metadata.permissions())?;
    Ok(staged.into_temp_path())
}

fn is_unchanged(replacement: &Replacement) -> io::Result<()> {
    let mut file = io::BufReader::with_capacity(1 << 14, fs::File::open(replacement.path)?);
    let mut rest = replacement.old;
    loop {
        let chunk = io::BufRead::fill_buf(&mut file)?;
        let length = chunk.len();
        match rest.strip_prefix(chunk) {
            Some([]) if length == 0 => return Ok(()),
            Some(tail) if length > 0 => rest = tail,
            _ => return Err(io::Error::other("it changed while kubelift was running; run again")),
        }
        io::BufRead::consume(&mut file, length);
    }
}

/// Renames in the order given. On failure, returns the index of the file at fault.
pub fn replace_all(replacements: &[Replacement]) -> Result<(), (usize, io::Error)> {
    let numbered = || replacements.iter().enumerate();
    let staged = numbered()
        .map(|(index, replacement)| stage(replacement).map_err(|error| (index, error)))
        .collect::<Result<Vec<_>, _>>()?;
    numbered().try_for_each(|(index, replacement)| is_unchanged(replacement).map_err(|error| (index, error)))?;
    numbered().zip(staged).try_for_each(|((index, replacement), staged)| {
        staged
            .persist(replacement.path)
            .map_err(|failure| (index, failure.error))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_changed_since_it_was_read_stops_its_whole_unit() {
        let folder = tempfile::tempdir().unwrap();
        let (a, b) = (folder.path().join("a"), folder.path().join("b"));
        fs::write(&a, "old").unwrap();
        for edited in ["old and more", "ol", "new", ""] {
            fs::write(&b, edited).unwrap();
            let outcome = replace_all(&[&a, &b].map(|path| Replacement {
                path,
                old: b"old",
                new: b"fixed",
            }));
            assert_eq!(outcome.unwrap_err().0, 1);
            assert_eq!([&a, &b].map(|path| fs::read_to_string(path).unwrap()), ["old", edited]);
            assert_eq!(
                fs::read_dir(folder.path()).unwrap().count(),
                2,
                "no staged file is left"
            );
        }
    }
}
