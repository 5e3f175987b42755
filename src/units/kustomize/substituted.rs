//! An `apiVersion` that Flux fills in after the build, from `postBuild.substitute`.

use hashbrown::HashSet;

use super::files::KustomizeFiles;
use super::layer::Substitutions;
use super::model::Model;
use crate::diagnostic::{Diagnostic, Objections};
use crate::rules::convert::Route;
use crate::units::store::Store;

/// `None` if some variable has neither a value nor a default.
fn filled(written: &str, values: &Substitutions) -> Option<String> {
    let mut pieces = written.split("${");
    let mut text = pieces.next()?.to_owned();
    for piece in pieces {
        let (inside, after) = piece.split_once('}')?;
        let with_default = [":=", ":-", "="].into_iter().find_map(|sign| inside.split_once(sign));
        let (name, default) = with_default.map_or((inside, None), |(name, default)| (name, Some(default)));
        text.extend([values.get(name).map(String::as_str).or(default)?, after]);
    }
    Some(text)
}

/// One for each object that some build gives an old version in this way.
pub fn old_versions(files: &KustomizeFiles, model: &Model, store: &Store, objections: &Objections) -> Vec<Diagnostic> {
    let mut told = HashSet::new();
    let mut diagnostics = Vec::new();
    for layer in model.layer_ids().filter(|id| !model[*id].substitutions.is_empty()) {
        for built in model.build_of(layer) {
            let resource = &model[built.resource];
            let (object, file) = (&resource.object, resource.version.file);
            // A version that the object names itself, as a default, has its finding already.
            if let Some(api) = filled(&object.api, &model[layer].substitutions).filter(|api| !object.api.contains(api))
                && Route::find(files.target(file), &api, &object.kind).is_some()
                && files.is_wanted(file)
                && told.insert(built.resource)
            {
                let cause = format!("its version is filled in by {}", files.name(model[layer].file));
                let named = format!("{api} {}", object.kind);
                let reviewer = files.reviewer(store, file, objections);
                diagnostics.extend(reviewer.not_analysed(&named, resource.version.offset, &cause));
            }
        }
    }
    diagnostics
}
