//! `kubelift rules` and `kubelift explain`, and the rule reference that is made from the same text.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::json::write_line;
use super::terminal::printable;
use crate::app::explain::Explanation;
use crate::rules::docs::Page;

pub fn write_list(out: &mut dyn Write, rules: &[Page]) -> io::Result<()> {
    let width = rules.iter().map(|rule| rule.id.len()).max().unwrap_or(0);
    for rule in rules {
        writeln!(out, "{:width$}  {}", printable(&rule.id), printable(&rule.summary))?;
    }
    Ok(())
}

pub fn write_json(out: &mut dyn Write, rules: &[Page]) -> io::Result<()> {
    let entry = |rule: &Page| json!({"id": rule.id, "summary": rule.summary});
    let entries: Vec<Value> = rules.iter().map(entry).collect();
    write_line(out, &entries)
}

pub fn write_reference(out: &mut dyn Write, explanations: &[Explanation]) -> io::Result<()> {
    writeln!(
        out,
        "# Rules\n\nMade by `kubelift rules --format markdown`. `kubelift explain RULE` prints one entry.\n"
    )?;
    write_explanations(out, explanations)
}

/// Writes Markdown, which reads well on a terminal too.
pub fn write_explanations(out: &mut dyn Write, explanations: &[Explanation]) -> io::Result<()> {
    for (index, explanation) in explanations.iter().enumerate() {
        if index > 0 {
            writeln!(out)?;
        }
        for line in page(explanation).lines() {
            writeln!(out, "{}", printable(line))?;
        }
    }
    Ok(())
}

fn page(explanation: &Explanation) -> String {
    let rule = &explanation.rule;
    let mut page = format!("## {}\n\n{}\n", rule.id, rule.summary);
    for paragraph in &rule.details {
        if *paragraph != rule.summary {
            page.push_str(&format!("\n{}\n", paragraph.trim_end()));
        }
    }
    if let Some(example) = &explanation.example {
        let block =
            |title: &str, text: &str| format!("\n{title}:\n\n```{}\n{}\n```\n", example.language, text.trim_end());
        if let Some(after) = &example.after {
            page.push_str(&block("Before", &example.before));
            page.push_str(&block("After", after));
        } else {
            page.push_str(&block("Example", &example.before));
        }
    }
    for source in &rule.sources {
        page.push_str(&format!("\nSource: <{source}>\n"));
    }
    page
}
