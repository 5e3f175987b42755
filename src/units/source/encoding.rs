//! Bytes to text, and back.

use std::borrow::Cow;
use std::sync::Arc;

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};

use crate::units::store::Text;

const BYTE_ORDER_MARK: &str = "\u{FEFF}";

/// As in Kubernetes' own parser, a byte order mark decides; without one it is UTF-8.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Charset {
    #[default]
    Utf8,
    Utf8WithMark,
    Utf16Le,
    Utf16Be,
}

impl Charset {
    fn of(bytes: &[u8]) -> Self {
        match encoding_rs::Encoding::for_bom(bytes) {
            Some((found, _)) if found == UTF_16LE => Self::Utf16Le,
            Some((found, _)) if found == UTF_16BE => Self::Utf16Be,
            Some(_) => Self::Utf8WithMark,
            None => Self::Utf8,
        }
    }
}

/// How a text is saved. The default is as it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Encoding {
    charset: Charset,
    /// Each line ends in a bare CR, which the text has as LF.
    pub has_cr_lines: bool,
}

impl Encoding {
    pub fn encode(self, text: &str) -> Cow<'_, [u8]> {
        if self.has_cr_lines {
            let as_it_is = Self {
                has_cr_lines: false,
                ..self
            };
            return as_it_is.encode(&text.replace('\n', "\r")).into_owned().into();
        }
        let utf16 = || BYTE_ORDER_MARK.encode_utf16().chain(text.encode_utf16());
        match self.charset {
            Charset::Utf8 => text.as_bytes().into(),
            Charset::Utf8WithMark => [BYTE_ORDER_MARK, text].concat().into_bytes().into(),
            Charset::Utf16Le => utf16().flat_map(u16::to_le_bytes).collect(),
            Charset::Utf16Be => utf16().flat_map(u16::to_be_bytes).collect(),
        }
    }
}

fn has_cr_lines(text: &str) -> bool {
    memchr::memchr(b'\n', text.as_bytes()).is_none() && memchr::memchr(b'\r', text.as_bytes()).is_some()
}

/// The text of some bytes, without copying them if they are plain UTF-8.
pub fn text_of(bytes: &[u8]) -> Cow<'_, str> {
    let (text, _, _) = UTF_8.decode(bytes);
    if has_cr_lines(&text) {
        return text.replace('\r', "\n").into();
    }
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
        let charset = Charset::of(&bytes);
        let (text, _, is_malformed) = UTF_8.decode(&bytes);
        let encoding = Encoding {
            charset,
            has_cr_lines: has_cr_lines(&text),
        };
        let text = match text {
            _ if encoding.has_cr_lines => text.replace('\r', "\n"),
            Cow::Borrowed(_) if charset == Charset::Utf8 => String::from_utf8(bytes).unwrap_or_default(),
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
