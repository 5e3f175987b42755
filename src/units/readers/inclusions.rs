//! Templates that put a file's text among their own lines.

use super::fragments::{self, Sequel};
use super::index::{Readers, file_name};
use super::named_paths::paths_in;
use crate::syntax::text::{self, indentation};

const READER: &str = "A template";
/// How an action opens and closes in Jinja, Go, ERB and Terraform.
const BRACKETS: [(&str, &str); 4] = [("{%", "%}"), ("{{", "}}"), ("<%", "%>"), ("${", ")}")];
/// Helm's `.Files` is followed with the chart.
const SIGNS_OF_READING: [&str; 9] = [
    "lookup(",
    "query(",
    "file(",
    "file.Read",
    "readFile",
    "File.read",
    "IO.read",
    "get_file_str",
    "render",
];
/// These make another text of it.
const SIGNS_OF_EDITING: [&str; 6] = ["replace", "Replace", "combine", "merge", "sub(", " ~ "];

/// An action that names files.
struct Inclusion<'t> {
    /// Its line, up to where it opens.
    before: &'t str,
    action: &'t str,
    /// The rest of the text.
    after: &'t str,
}

impl<'t> Inclusion<'t> {
    fn in_line(text: &'t str, start: usize, line: &'t str) -> Option<Self> {
        let opened = BRACKETS
            .iter()
            .filter_map(|(open, close)| Some((line.find(open)?, close)));
        let (at, close) = opened.min()?;
        let action = &line[at..line[at..].rfind(close).map(|end| at + end + close.len())?];
        let is_statement = action.starts_with("{%") && (action.contains("include") || action.contains("import"));
        let reads = is_statement || SIGNS_OF_READING.iter().any(|sign| action.contains(sign));
        (reads && !line.trim_start().starts_with("{#")).then(|| Self {
            before: &line[..at],
            action,
            after: &text[start + at + action.len()..],
        })
    }

    fn paths(&self) -> impl Iterator<Item = &'t str> + use<'t> {
        let strings = self.action.split(['"', '\'']).skip(1);
        strings.flat_map(paths_in)
    }

    /// Whether lines follow that go on with the file's last document.
    fn is_extended(&self) -> bool {
        /// No more lines are searched for the next that prints something.
        const MAX_LINES: usize = 256;
        if self.action.contains("\\n") && !self.action.contains("---") || self.after.starts_with("\\n") {
            return !self.after.starts_with("\\n") || fragments::goes_on_after_line(self.after);
        }
        let starts_line = self.before.trim().is_empty();
        let mut lines = self.after.lines().skip(1).take(MAX_LINES);
        let next = lines.find(|line| !is_silent(line)).filter(|_| starts_line);
        // What is indented less is outside the string that holds the file, unless a statement is all that was indented.
        let is_inside = |line: &str| indentation(line).len() >= self.before.len() || self.action.starts_with("{%");
        next.is_some_and(|line| is_inside(line) && fragments::sequel(line) == Sequel::Lines)
    }
}

/// Whether a line is blank, a comment, or a statement that prints nothing.
fn is_silent(line: &str) -> bool {
    let line = line.trim();
    let is_between =
        |open: &str, close: &str| line.starts_with(open) && line.find(close) == Some(line.len() - close.len());
    let word = line.trim_start_matches(['{', '-', ' ']).split([' ', '}']).next();
    line.is_empty()
        || line.starts_with('#')
        || line.starts_with("{#")
        || is_between("{%", "%}") && !line.contains("include")
        || is_between("<%", "%>") && !line.starts_with("<%=")
        || is_between("%{", "}")
        || is_between("{{", "}}") && matches!(word, Some("if" | "else" | "end" | "range" | "with"))
}

fn inclusions(text: &str) -> impl Iterator<Item = Inclusion<'_>> {
    let lines = text::lines(text).filter(|(_, line)| line.contains(['"', '\'']));
    lines.filter_map(|(start, line)| Inclusion::in_line(text, start, line))
}

/// As they are written.
pub fn included_paths(text: &str) -> impl Iterator<Item = &str> {
    inclusions(text).flat_map(|inclusion| inclusion.paths())
}

impl Readers {
    /// Notes the files that Terraform fills in. Their variables may hold lines, or the release that a node runs.
    pub fn add_terraform_templates(&mut self, code: &str) {
        let calls = code
            .split("templatefile(")
            .skip(1)
            .filter_map(|rest| rest.split(',').next());
        let of_data = code.split("\"template_file\"").skip(1).filter_map(|rest| {
            let mut lines = rest.lines().map(str::trim_start);
            lines.find(|line| line.starts_with("template"))
        });
        for path in calls.chain(of_data).flat_map(paths_in) {
            self.inspect(&file_name(path), "Terraform's template");
        }
    }

    pub fn add_inclusions(&mut self, text: &str) {
        for inclusion in inclusions(text) {
            let action = inclusion.action;
            // What a variable is used for is not followed.
            let is_assigned = action.contains(" set ") || action.contains(":=") || action.contains("import");
            let is_edited = is_assigned || SIGNS_OF_EDITING.iter().any(|sign| action.contains(sign));
            let is_extended = inclusion.is_extended();
            for file in inclusion.paths().map(file_name) {
                if is_edited {
                    self.inspect(&file, READER);
                } else if is_extended {
                    self.extend(&file, READER);
                }
            }
        }
    }
}
