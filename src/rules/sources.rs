//! Pages that several rules cite.

pub const DEPRECATION_GUIDE: &str = "https://kubernetes.io/docs/reference/using-api/deprecation-guide/";
pub const FEATURE_GATES: &str = "https://kubernetes.io/docs/reference/command-line-tools-reference/feature-gates/";
pub const RELEASE_NOTES_1_33: &str =
    "https://github.com/kubernetes/sig-release/blob/master/releases/release-1.33/release-notes/release-notes-draft.md";
pub const RELEASE_NOTES_1_34: &str =
    "https://github.com/kubernetes/sig-release/blob/master/releases/release-1.34/release-notes/release-notes-draft.md";
pub const RELEASE_NOTES_1_36: &str =
    "https://github.com/kubernetes/sig-release/blob/master/releases/release-1.36/release-notes/release-notes-draft.md";
pub const RELEASE_NOTES_1_37: &str =
    "https://github.com/kubernetes/sig-release/blob/master/releases/release-1.37/release-notes/release-notes-draft.md";
pub const OPENAPI: &str = "https://github.com/kubernetes/kubernetes/tree/master/api/openapi-spec";
pub const FIELD_VALIDATION: &str = "https://kubernetes.io/docs/reference/using-api/api-concepts/#field-validation";
