//! Bytes to text and back. As in Kubernetes' own parser, a byte order mark decides; without one it is UTF-8.

use std::borrow::Cow;

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};

use super::Content;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Encoding {
    #[default]
    Utf8,
    Utf8WithMark,
    Utf16Le,
    Utf16Be,
}

impl Encoding {
    pub fn encode(self, text: &str) -> Cow<'_, [u8]> {
        let units = || "\u{FEFF}".encode_utf16().chain(text.encode_utf16());
        match self {
            Self::Utf8 => text.as_bytes().into(),
            Self::Utf8WithMark => ["\u{FEFF}", text].concat().into_bytes().into(),
            Self::Utf16Le => units().flat_map(u16::to_le_bytes).collect(),
            Self::Utf16Be => units().flat_map(u16::to_be_bytes).collect(),
        }
    }
}

/// The text of some bytes, without copying them if they are plain UTF-8.
pub(super) fn peek(bytes: &[u8]) -> Cow<'_, str> {
    UTF_8.decode(bytes).0
}

impl Content {
    pub fn decode(bytes: Vec<u8>) -> Self {
        let encoding = match encoding_rs::Encoding::for_bom(&bytes) {
            Some((found, _)) if found == UTF_16LE => Encoding::Utf16Le,
            Some((found, _)) if found == UTF_16BE => Encoding::Utf16Be,
            Some(_) => Encoding::Utf8WithMark,
            None => Encoding::Utf8,
        };
        let (text, _, is_malformed) = UTF_8.decode(&bytes);
        let text = match text {
            Cow::Borrowed(_) if encoding == Encoding::Utf8 => String::from_utf8(bytes).unwrap_or_default(),
            other => other.into_owned(),
        };
        let malformed_at = is_malformed
            .then(|| text.find(char::REPLACEMENT_CHARACTER))
            .flatten()
            .or_else(|| memchr::memchr(0, text.as_bytes()));
        Self {
            text,
            encoding,
            malformed_at,
        }
    }
}
