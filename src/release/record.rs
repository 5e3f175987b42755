//! One revision as it is stored, and its payload. Only the strings that change are replaced: the rest of the
//! JSON holds users' values, with numbers that no round trip would keep.

use std::io::Write;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use crate::store;
use crate::syntax::text::Span;

/// What a Secret or a ConfigMap can hold.
const MAX_STORED: usize = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Store {
    Secrets,
    ConfigMaps,
}

impl Store {
    pub const ALL: [Self; 2] = [Self::Secrets, Self::ConfigMaps];

    pub fn resource(self) -> &'static str {
        if self == Self::Secrets { "secrets" } else { "configmaps" }
    }

    pub fn kind(self) -> &'static str {
        if self == Self::Secrets { "Secret" } else { "ConfigMap" }
    }
}

/// The Secret or ConfigMap of one revision.
#[derive(Clone, Debug)]
pub struct Stored {
    pub store: Store,
    pub object: Value,
}

fn unbase64(text: &[u8]) -> Result<Vec<u8>, String> {
    let is_break = |byte: &u8| matches!(byte, b'\n' | b'\r');
    let decoded = if memchr::memchr2(b'\n', b'\r', text).is_some() {
        STANDARD.decode(text.iter().filter(|byte| !is_break(byte)).copied().collect::<Vec<_>>())
    } else {
        STANDARD.decode(text)
    };
    decoded.map_err(|_| "it is not base64".to_owned())
}

impl Stored {
    pub fn metadata(&self, key: &str) -> &str {
        self.object["metadata"][key].as_str().unwrap_or_default()
    }

    pub fn label(&self, key: &str) -> &str {
        self.object["metadata"]["labels"][key].as_str().unwrap_or_default()
    }

    pub fn revision(&self) -> u64 {
        self.label("version").parse().unwrap_or(0)
    }

    pub fn payload(&self) -> &str {
        self.object["data"]["release"].as_str().unwrap_or_default()
    }

    /// The record's JSON. An error never quotes it.
    pub fn decode(&self) -> Result<String, String> {
        let mut bytes = unbase64(self.payload().as_bytes())?;
        if self.store == Store::Secrets {
            bytes = unbase64(&bytes)?;
        }
        if bytes.starts_with(&[0x1f, 0x8b]) {
            let packed = std::mem::take(&mut bytes);
            bytes.reserve(packed.len() * 8);
            store::read_limited(GzDecoder::new(&packed[..]), &mut bytes)
                .map_err(|error| format!("it does not unpack: {error}"))?;
        }
        String::from_utf8(bytes).map_err(|_| "it is not UTF-8".to_owned())
    }

    /// This object, with the payload and the status of another.
    pub fn with_contents_of(&self, other: &Self) -> Self {
        let mut new = self.clone();
        new.object["data"]["release"] = other.payload().into();
        new.object["metadata"]["labels"]["status"] = other.label("status").into();
        new
    }

    /// The same object holding `json`, once that has been read back from it.
    pub fn holding(&self, json: &str) -> Result<Self, String> {
        let mut packer = GzEncoder::new(Vec::new(), Compression::best());
        let packed = packer
            .write_all(json.as_bytes())
            .and_then(|()| packer.finish())
            .map_err(|error| error.to_string())?;
        let inner = STANDARD.encode(packed);
        if inner.len() > MAX_STORED {
            return Err(format!(
                "repaired, it would take {} bytes, and a record holds 1 MiB",
                inner.len()
            ));
        }
        let mut new = self.clone();
        new.object["data"]["release"] = if self.store == Store::Secrets {
            STANDARD.encode(inner)
        } else {
            inner
        }
        .into();
        let decoded = new
            .decode()
            .ok()
            .filter(|decoded| decoded == json && Record::parse(decoded).is_ok());
        decoded
            .map(|_| new)
            .ok_or_else(|| "the repaired record does not read back".to_owned())
    }
}

/// The parts of a record that matter here, each as a slice of its JSON.
#[derive(Deserialize)]
pub struct Record<'j> {
    #[serde(borrow)]
    pub info: Info<'j>,
    #[serde(borrow)]
    pub manifest: Option<&'j RawValue>,
    #[serde(borrow)]
    pub hooks: Option<&'j RawValue>,
    pub apply_method: Option<String>,
}

#[derive(Deserialize)]
pub struct Info<'j> {
    #[serde(borrow)]
    pub status: &'j RawValue,
    #[serde(borrow)]
    pub deleted: Option<&'j RawValue>,
}

#[derive(Deserialize)]
pub struct Hook<'j> {
    #[serde(borrow)]
    pub manifest: Option<&'j RawValue>,
    pub events: Option<Vec<String>>,
}

const NOT_A_RECORD: &str = "it is not the JSON of a Helm release";

impl<'j> Record<'j> {
    pub fn parse(json: &'j str) -> Result<Self, String> {
        serde_json::from_str(json).map_err(|_| NOT_A_RECORD.to_owned())
    }

    /// Each hook, with its JSON.
    pub fn hooks(&self) -> Result<Vec<(&'j RawValue, Hook<'j>)>, String> {
        let all: Vec<&RawValue> = self
            .hooks
            .map_or(Ok(Vec::new()), |hooks| serde_json::from_str(hooks.get()))
            .map_err(|_| NOT_A_RECORD)?;
        all.into_iter()
            .map(|raw| Ok((raw, serde_json::from_str(raw.get()).map_err(|_| NOT_A_RECORD)?)))
            .collect()
    }
}

/// The string that a piece of JSON holds.
pub fn string(raw: Option<&RawValue>) -> Result<String, String> {
    raw.map_or(Ok(String::new()), |raw| {
        serde_json::from_str(raw.get()).map_err(|_| NOT_A_RECORD.to_owned())
    })
}

/// Where a piece of `json` stands in it.
pub fn span_of(json: &str, piece: &RawValue) -> Span {
    let start = piece.get().as_ptr().addr() - json.as_ptr().addr();
    start..start + piece.get().len()
}
