//! How a request fails.

use std::error::Error;

use http::StatusCode;

#[derive(Debug, thiserror::Error)]
pub enum ClusterError {
    #[error("the server did not accept the login, which may have expired")]
    Unauthorized,
    #[error("{message}")]
    Refused { status: StatusCode, message: String },
    /// No usable answer came, so the request may have been carried out.
    #[error("{0}")]
    Unreachable(String),
}

impl ClusterError {
    pub fn has_status(&self, expected: StatusCode) -> bool {
        matches!(self, Self::Refused { status, .. } if *status == expected)
    }
}

/// An error and its causes. Each is cut where it would start to quote a file or a plugin's output.
pub fn describe(error: &(dyn Error + 'static)) -> String {
    let mut parts: Vec<String> = Vec::new();
    for cause in std::iter::successors(Some(error), |error| (*error).source()) {
        let text = cause.to_string();
        let first_line = text.lines().next().unwrap_or_default();
        let part = first_line.split(": Output {").next().unwrap_or_default();
        if !parts.iter().any(|earlier| earlier.contains(part)) {
            parts.push(part.to_owned());
        }
    }
    parts
        .join(": ")
        .split(' ')
        .map(without_login)
        .collect::<Vec<_>>()
        .join(" ")
}

/// A word without the `user:password@` of a URL in it.
fn without_login(word: &str) -> String {
    if let Some((scheme, rest)) = word.split_once("://")
        && let Some((_, place)) = rest.rsplit_once('@')
    {
        return format!("{scheme}://{place}");
    }
    word.to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_login_in_a_url_is_left_out() {
        let error = std::io::Error::other("proxy ftp://bob:hunter@2@127.0.0.1:1/ is of no use to bob@home");
        assert_eq!(describe(&error), "proxy ftp://127.0.0.1:1/ is of no use to bob@home");
    }
}
