//! Texts that must not be edited.

const SOPS: &str = "The file is encrypted with SOPS, and any edit would break its signature: decrypt it, fix it, and encrypt it again.";
const OTHER_LANGUAGE: &str = "kubelift does not edit this template language.";

/// Why a file must not be edited, if its text shows a reason.
pub fn reason_in(text: &str) -> Option<&'static str> {
    let has = |needle: &str| text.contains(needle);
    if has("ENC[AES256_GCM,") && has("sops") {
        return Some(SOPS);
    }
    let is_ytt = has("#@") && (has("#@ ") || has("#@overlay") || has("#@data/"));
    is_ytt.then_some(OTHER_LANGUAGE)
}
