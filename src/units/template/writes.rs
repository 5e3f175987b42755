//! What an arm or a named template writes by itself, read from its syntax tree.

use crate::syntax::gotmpl::{Expr, Node};
use crate::syntax::text;

/// A key that starts a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WrittenKey<'s> {
    pub column: usize,
    pub key: &'s str,
}

impl<'s> WrittenKey<'s> {
    /// The key of a line of YAML, if it has one.
    pub fn of_line(line: &'s str) -> Option<Self> {
        let column = text::indentation(line).len();
        let (key, _) = line[column..].split_once(':')?;
        Some(Self { column, key })
    }
}

/// Whether some arm of these nodes writes this key.
pub fn writes_key(source: &str, nodes: &[Node], wanted: WrittenKey) -> bool {
    nodes.iter().any(|node| match node {
        Node::Text(span) => {
            // A trim marker takes the first line's indentation from the output, but not from the source.
            let margin = source[..span.start].trim_end_matches(' ');
            let starts_line = margin.is_empty() || margin.ends_with('\n');
            let start = if starts_line { margin.len() } else { span.start };
            let mut lines = source[start..span.end].lines().skip(usize::from(!starts_line));
            lines.any(|line| WrittenKey::of_line(line) == Some(wanted))
        }
        Node::Block(block) => block.arms.iter().any(|arm| writes_key(source, &arm.body, wanted)),
        _ => false,
    })
}

/// Whether these nodes write a whole object.
pub fn writes_object(source: &str, nodes: &[Node]) -> bool {
    ["apiVersion", "kind"]
        .into_iter()
        .all(|key| writes_key(source, nodes, WrittenKey { column: 0, key }))
}

/// Whether some arm of these nodes prints more than blanks.
pub fn prints_anything(source: &str, nodes: &[Node]) -> bool {
    nodes.iter().any(|node| match node {
        Node::Text(span) => !source[span.clone()].trim().is_empty(),
        Node::Print(print) => !matches!(print.expr, Expr::Call("fail" | "set" | "unset", _)),
        Node::Block(block) => block.arms.iter().any(|arm| prints_anything(source, &arm.body)),
        Node::Assign(_) | Node::Silent => false,
    })
}

/// What these nodes print, if that is always the same. Nodes that fail print nothing.
pub fn constant_output(source: &str, nodes: &[Node]) -> Option<String> {
    let mut output = String::new();
    for node in nodes {
        match node {
            Node::Text(span) => output.push_str(&source[span.clone()]),
            Node::Print(print) => match &print.expr {
                Expr::String(text, _) => output.push_str(text),
                Expr::Call("print" | "printf", arguments) => {
                    let [Expr::String(text, _)] = &arguments[..] else {
                        return None;
                    };
                    output.push_str(text);
                }
                Expr::Call("fail", _) => {}
                _ => return None,
            },
            // A comment would be lost with its arm.
            Node::Assign(_) | Node::Block(_) | Node::Silent => return None,
        }
    }
    Some(output)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::gotmpl::parse;

    #[test]
    fn keys_are_read_from_text_and_never_from_actions_or_comments() {
        let source =
            "{{ if .a -}}\n  selector: a\n{{ else }}name: b\n{{/*\nkind: C\n*/}}{{ print `\nrole: d` }}{{ end }}";
        let body = parse(source).unwrap().body;
        let writes = |column, key| writes_key(source, &body, WrittenKey { column, key });
        assert!(writes(2, "selector"));
        assert!(!writes(0, "selector") && !writes(0, "name") && !writes(0, "kind") && !writes(0, "role"));
    }
}
