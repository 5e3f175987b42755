//! The statuses in which a release gets stuck.

pub const DEPLOYED: &str = "deployed";
pub const UNINSTALLING: &str = "uninstalling";
pub const UNINSTALLED: &str = "uninstalled";
const FAILED: &str = "failed";

pub fn is_pending(status: &str) -> bool {
    status.starts_with("pending-")
}

/// What a stuck status becomes. A release has one deployed revision at most.
pub fn freed(status: &str, has_deployed: bool) -> Option<&'static str> {
    if status == UNINSTALLING && !has_deployed {
        Some(DEPLOYED)
    } else if status == UNINSTALLING || is_pending(status) {
        Some(FAILED)
    } else {
        None
    }
}

/// Whether freeing a release can turn one status into the other.
pub fn can_be_freed_to(old: &str, new: &str) -> bool {
    [true, false]
        .into_iter()
        .any(|has_deployed| freed(old, has_deployed) == Some(new))
}
