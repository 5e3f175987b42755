//! `rules` and `explain`.

use super::args::Format;
use super::console::Console;
use super::status::{CommandError, Status};
use crate::catalog::Catalog;
use crate::rules::docs;
use crate::{app, report};

pub fn list(catalog: &Catalog, format: Format, console: &mut Console) -> Result<Status, CommandError> {
    let out = &mut *console.out.writer;
    let written = match format {
        Format::Text => report::rules::write_list(out, &docs::all(catalog)),
        Format::Json => report::rules::write_json(out, &docs::all(catalog)),
        Format::Markdown => report::rules::write_reference(out, &app::explain::explain_all(catalog)),
        Format::Sarif | Format::Github => return Err("`rules` prints text, json or markdown".into()),
    };
    Status::Clean.once_written(written)
}

pub fn explain(catalog: &Catalog, selector: &str, console: &mut Console) -> Result<Status, CommandError> {
    let explanations = app::explain::explain(catalog, selector)?;
    Status::Clean.once_written(report::rules::write_explanations(console.out.writer, &explanations))
}
