//! Arguments written as words, `--a=b` or `--a b`, in a list or on a command line.

use super::{Argument, Change, flags, review};
use crate::catalog::{Component, GateSet};
use crate::rules::Context;
use crate::syntax::text::Span;

/// A word as it is written, quotes included, and where it starts.
pub struct Word<'w> {
    pub text: &'w str,
    pub span: Span,
    /// Whether `text` stands at `span` byte for byte.
    pub is_verbatim: bool,
}

pub fn unquoted(text: &str) -> &str {
    text.trim_matches(['"', '\''])
        .trim_start_matches("\\\"")
        .trim_end_matches('\\')
}

/// Flags that take a value and whose value is reviewed; of the removed ones, the passes say.
const WITH_VALUE: [&str; 8] = [
    "feature-gates",
    "cloud-provider",
    "enable-admission-plugins",
    "disable-admission-plugins",
    "admission-control",
    "controllers",
    "event-qps",
    "proxy-mode",
];

/// Reviews words. Returns, for each that changes, its index and its new text, or `None` if it goes.
///
/// With no component, they are kubeadm's. With `bare`, each word is one flag and needs no dashes, as k3s writes them.
pub fn check(
    cx: &mut Context,
    component: Option<Component>,
    words: &[Word],
    bare: bool,
) -> Vec<(usize, Option<String>)> {
    let (mut arguments, mut places) = (Vec::new(), Vec::new());
    for (index, word) in words.iter().enumerate() {
        let text = unquoted(word.text);
        if !bare && !text.starts_with("--") {
            continue;
        }
        let (name, value) = text
            .split_once('=')
            .map_or((text, None), |(name, value)| (name, Some(unquoted(value))));
        let mut argument = Argument::new(name, value, word.span.clone());
        let takes_value = WITH_VALUE.contains(&argument.name.as_str())
            || component
                .and_then(|component| flags::removal(cx.catalog, component, &argument.name))
                .is_some_and(|(_, flag)| !flag.boolean);
        let next = words
            .get(index + 1)
            .filter(|next| value.is_none() && takes_value && !bare && !unquoted(next.text).starts_with("--"));
        argument.value = argument.value.or(next.map(|next| unquoted(next.text).to_owned()));
        let holder = next.unwrap_or(word);
        let offset = argument.value.as_ref().and_then(|value| holder.text.rfind(value));
        argument.value_start = offset
            .filter(|_| holder.is_verbatim)
            .map(|offset| holder.span.start + offset);
        arguments.push(argument);
        places.push((
            index,
            index + usize::from(next.is_some()),
            name.trim_start_matches('-'),
            offset,
        ));
    }
    match component {
        Some(component) => review(cx, component, &mut arguments),
        None => flags::feature_gates(cx, GateSet::Kubeadm, &mut arguments),
    }
    let mut changes = Vec::new();
    for (argument, (first, last, written_name, offset)) in arguments.into_iter().zip(places) {
        match (argument.change, offset.zip(argument.value)) {
            (Change::Remove, _) => changes.extend((first..=last).map(|index| (index, None))),
            (Change::Rename(new), _) => changes.push((first, Some(words[first].text.replacen(written_name, &new, 1)))),
            (Change::Value(new), Some((offset, old))) => {
                let text = words[last].text;
                changes.push((
                    last,
                    Some(format!("{}{new}{}", &text[..offset], &text[offset + old.len()..])),
                ));
            }
            _ => {}
        }
    }
    changes
}
