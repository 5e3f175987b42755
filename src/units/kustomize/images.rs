//! What an entry of `images` does to the images that it names.

use serde_json::Value;

use super::selector::{Pattern, admits};

#[derive(Clone, Debug)]
pub struct ImageChange {
    /// Without one it is for no image.
    pub name: Option<Pattern>,
    pub new_name: Option<String>,
    pub new_tag: Option<String>,
    pub digest: Option<String>,
}

/// An image's name, and its tag and digest with the signs before them.
pub fn split_image(image: &str) -> (&str, &str) {
    // A colon before the first slash is that of a port.
    let start = image.find('/').unwrap_or(0);
    let end = image[start..].find([':', '@']).map_or(image.len(), |end| start + end);
    image.split_at(end)
}

impl ImageChange {
    /// Argo CD's form: `[OLD=]NAME[:TAG][@DIGEST]`.
    pub fn from_text(text: &str) -> Self {
        let (old, image) = text.split_once('=').map_or((None, text), |(old, new)| (Some(old), new));
        let (name, version) = split_image(image);
        Self {
            name: Some(Pattern::regular(old.unwrap_or(name))),
            new_name: old.map(|_| name.to_owned()).filter(|name| name != "*"),
            new_tag: version.strip_prefix(':').map(str::to_owned),
            digest: version.strip_prefix('@').map(str::to_owned),
        }
    }

    /// Returns how many images it names.
    pub fn apply(&self, node: &mut Value) -> usize {
        match node {
            Value::Array(items) => items.iter_mut().map(|item| self.apply(item)).sum(),
            Value::Object(map) => {
                let in_entry = |(key, value): (&String, &mut Value)| match value {
                    Value::String(image) if key == "image" => usize::from(self.change(image)),
                    _ => self.apply(value),
                };
                map.iter_mut().map(in_entry).sum()
            }
            _ => 0,
        }
    }

    /// Returns whether it names the image.
    fn change(&self, image: &mut String) -> bool {
        let (name, version) = split_image(image);
        let with_tag = image.split('@').next().unwrap_or(image);
        if self.name.is_none() || [name, with_tag, image].iter().all(|form| !admits(&self.name, form)) {
            return false;
        }
        let version = match (&self.new_tag, &self.digest) {
            (Some(tag), Some(digest)) => format!(":{tag}@{digest}"),
            (Some(tag), None) => format!(":{tag}"),
            (None, Some(digest)) => format!("@{digest}"),
            (None, None) => version.to_owned(),
        };
        *image = format!("{}{version}", self.new_name.as_deref().unwrap_or(name));
        true
    }
}
