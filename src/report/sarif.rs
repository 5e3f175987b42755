//! `--format sarif`: SARIF 2.1.0, with each rule's help and each fix.

use std::collections::{BTreeSet, HashMap};
use std::io::{self, Write};

use rayon::prelude::*;
use serde_json::{Value, json};

use super::{Located, diff, json as json_format, located, summary};
use crate::catalog::Catalog;
use crate::rules::docs;
use crate::run::{Mode, Report};
use crate::syntax::text::{self, Locator, Span};
use crate::syntax::yaml;

fn uri(name: &str) -> String {
    let encode = |byte: u8| {
        if byte.is_ascii_alphanumeric() || b"/-_.~".contains(&byte) {
            char::from(byte).to_string()
        } else {
            format!("%{byte:02X}")
        }
    };
    let scheme = if name.starts_with('/') { "file://" } else { "" };
    scheme.to_owned() + &name.bytes().map(encode).collect::<String>()
}

/// For each document of a file that changes: its span, and its replacements.
fn replacements(old: &str, new: &str) -> Vec<(Span, Vec<Value>)> {
    let (mut locator, mut edits) = (Locator::new(old), text::differences(old, new).into_iter().peekable());
    let mut replacement = |edit: text::Edit| {
        let (start, end) = (locator.locate(edit.span.start), locator.locate(edit.span.end));
        json!({"deletedRegion": {"startLine": start.0, "startColumn": start.1, "endLine": end.0, "endColumn": end.1}, "insertedContent": {"text": edit.text}})
    };
    let mut of_document = |span: &Span| {
        std::iter::from_fn(|| {
            edits.next_if(|edit| edit.span.start <= span.end && (edit.span.start < span.end || edit.span.is_empty()))
        })
        .map(&mut replacement)
        .collect::<Vec<_>>()
    };
    yaml::documents(old)
        .map(|span| (of_document(&span), span))
        .filter(|(own, _)| !own.is_empty())
        .map(|(own, span)| (span, own))
        .collect()
}

pub fn write(out: &mut dyn Write, catalog: &Catalog, report: &Report, mode: Mode) -> io::Result<()> {
    let used: BTreeSet<&str> = report.findings().map(|finding| finding.rule.as_str()).collect();
    let rules: Vec<docs::Rule> = docs::all(catalog)
        .into_iter()
        .filter(|rule| used.contains(rule.id.as_str()))
        .collect();
    let mut changes: HashMap<&str, _> = diff::patched(report)
        .collect::<Vec<_>>()
        .into_par_iter()
        .map(|(file, new)| (file.name.as_str(), replacements(&file.text, new)))
        .collect();
    let result = |Located {
                      file,
                      finding,
                      line,
                      column,
                  }: Located| {
        let location = json!({"uri": uri(&file.name)});
        let mut result = json!({
            "ruleId": finding.rule,
            "level": finding.severity.word(),
            "message": {"text": finding.message.replace('[', "\\[").replace(']', "\\]")},
            "locations": [{"physicalLocation": {"artifactLocation": location, "region": {"startLine": line, "startColumn": column}}}],
            "properties": {"fix": finding.fix},
        });
        // A document's fixes are one change, so its first finding carries them all. One that spans files has
        // no place here: applying a part of it would break the rest.
        let documents = changes
            .get_mut(file.name.as_str())
            .filter(|_| finding.applied && !file.changes_with_others);
        let own = documents.and_then(|documents| {
            let index = documents.partition_point(|(span, _)| span.end <= finding.span.start);
            documents
                .get_mut(index)
                .filter(|(span, own)| span.contains(&finding.span.start) && !own.is_empty())
        });
        if let Some((_, own)) = own {
            let change = json!({"artifactLocation": location, "replacements": std::mem::take(own)});
            result["fixes"] = json!([{"description": {"text": "Migrate this document"}, "artifactChanges": [change]}]);
        }
        result
    };
    let describe = |rule: &docs::Rule| {
        let mut described = json!({"id": rule.id, "shortDescription": {"text": rule.summary}, "help": {"text": rule.details.join("\n\n")}});
        rule.sources
            .first()
            .filter(|source| source.starts_with("https://"))
            .into_iter()
            .for_each(|source| described["helpUri"] = json!(source));
        described
    };
    let notifications = summary::sentences(report, mode)
        .into_iter()
        .map(|text| ("note", text))
        .chain(report.problems.iter().map(|problem| ("error", problem.clone())));
    let mut document = json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {"name": "kubelift", "version": env!("CARGO_PKG_VERSION"), "rules": rules.iter().map(describe).collect::<Vec<_>>()}},
            "columnKind": "unicodeCodePoints",
            "invocations": [{
                "executionSuccessful": report.problems.is_empty(),
                "toolExecutionNotifications": notifications.map(|(level, text)| json!({"level": level, "message": {"text": text}})).collect::<Vec<_>>(),
            }],
        }],
    });
    document["runs"][0]["results"] = located(report).map(result).collect();
    json_format::line(out, &document)
}
