//! What language a text is in, decided once.

use super::templated::Templated;
use crate::rules::Prefilter;
use crate::syntax::action;
use crate::syntax::language::Syntax;
use crate::syntax::yaml::{self, Tree};
use crate::units::store::Text;

/// Past this size, the trees that are parsed to tell YAML from a template are not kept.
const MAX_KEPT: usize = 4 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Dialect {
    /// YAML or JSON. Any template's marks in it stand inside scalars.
    Yaml,
    Script,
    GoTemplate,
    /// YAML with `${NAME}` where no scalar can stand.
    Substituted,
    /// Jinja, ERB, Terraform and the like, which kubelift reads but does not evaluate.
    OtherTemplate,
}

impl Dialect {
    pub fn of(syntax: Syntax, text: &Text, prefilter: &Prefilter) -> Self {
        let source = text.as_str();
        if syntax == Syntax::Script {
            Self::Script
        } else if !action::has_mark(source) || is_yaml(text, prefilter) {
            Self::Yaml
        } else if is_other_language(source) {
            Self::OtherTemplate
        } else if source.contains("{{") {
            Self::GoTemplate
        } else {
            Self::Substituted
        }
    }

    /// Whether something other than Helm or a shell fills the text in.
    pub fn templated(self, source: &str) -> Templated {
        const OF_HELM: [&str; 7] = [
            ".Values",
            ".Release",
            ".Chart",
            ".Capabilities",
            ".Files",
            "include \"",
            "template \"",
        ];
        match self {
            Self::OtherTemplate => Templated::Yes,
            Self::GoTemplate if !OF_HELM.iter().any(|sign| source.contains(sign)) => Templated::Yes,
            Self::Yaml if source.contains("{{") && is_other_language(source) => Templated::Perhaps,
            Self::Script if is_script_template(source) => Templated::Yes,
            _ => Templated::No,
        }
    }
}

/// Whether each document that the rules are to see is YAML as it stands.
fn is_yaml(text: &Text, prefilter: &Prefilter) -> bool {
    let source = text.as_str();
    let is_plain = |tree: &Tree| !tree.has_bare_braces();
    let mut to_be_seen = yaml::documents(source).filter(|span| {
        let document = &source[span.clone()];
        action::has_mark(document) && prefilter.matches_document(document)
    });
    to_be_seen.all(|span| {
        if source.len() > MAX_KEPT {
            return text.open(&span).as_ref().is_ok_and(is_plain);
        }
        text.document_at(span.start)
            .is_some_and(|document| document.parsed().is_ok_and(is_plain))
    })
}

/// A script may hold Go templates for `docker` and `kubectl`, but those stand in quotes and have no lines to themselves.
fn is_script_template(source: &str) -> bool {
    // Only Terraform takes a blank after the brace.
    source.contains("${ ")
        || action::in_script(source).any(|action| {
            let starts_line = source[..action.span.start]
                .trim_end_matches([' ', '\t'])
                .ends_with('\n');
            let written = &source[action.span];
            !written.starts_with("{{") || starts_line && !action.is_value || is_other_language(written)
        })
}

/// Whether the text has marks that Go's templates lack, or `{{ name }}`, `{{ a.b | c("d") }}` and the like.
fn is_other_language(text: &str) -> bool {
    const GO_WORDS: [&str; 11] = [
        "end", "else", "now", "true", "false", "nil", "break", "continue", "uuidv4", "list", "dict",
    ];
    let is_bare_name = |action: &str| {
        let action = action.trim_start_matches(['-', ' ']);
        let rest = action.trim_start_matches(|character: char| character.is_alphanumeric() || character == '_');
        let name = &action[..action.len() - rest.len()];
        name.starts_with(char::is_alphabetic)
            && !GO_WORDS.contains(&name)
            && (rest.starts_with(['.', '[']) || rest.trim_start().starts_with(['|', '}']))
    };
    let has_statements = ["{%", "<%", "%{ ", "%{~"].iter().any(|mark| text.contains(mark));
    has_statements || text.split("{{").skip(1).any(is_bare_name)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::Term;

    #[test]
    fn marks_make_a_template_only_outside_scalars() {
        let prefilter = Prefilter::new(&[vec![Term::Key("name")]]);
        for (source, expected) in [
            ("name: web\n", Dialect::Yaml),
            ("name: \"{{ .Values.name }}\"\n", Dialect::Yaml),
            ("name: ${NAME}\n", Dialect::Yaml),
            ("name: {{ .Values.name }}\n", Dialect::GoTemplate),
            ("name: {{ name }}\n", Dialect::OtherTemplate),
            ("{% if a %}\nname: web\n{% endif %}\n", Dialect::OtherTemplate),
            ("name: web\n${LABELS}\n", Dialect::Substituted),
            ("#!/bin/sh\nname: web\n", Dialect::Script),
        ] {
            let text = Text::new(source.to_owned());
            assert_eq!(
                Dialect::of(Syntax::guess(source), &text, &prefilter),
                expected,
                "{source}"
            );
        }
    }
}
