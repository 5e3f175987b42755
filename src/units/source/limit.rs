//! How much is read of any one input.

use std::io::{self, Read};

/// The most that a file, a stream, or what an archive or a release record unpacks to may hold.
pub const SIZE_LIMIT: u64 = 256 << 20;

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
