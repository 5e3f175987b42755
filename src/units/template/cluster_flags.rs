//! Flags that a chart stores in a map, with `set` or a merge, after a test of the cluster. No walk follows a change to
//! a map, and the template that stores one need not be the one that reads it. So they are followed by name, through
//! the syntax trees of all templates: a name too many only makes a warning of an error.

use hashbrown::{HashMap, HashSet};

use super::functions::{changes_its_map, is_merge};
use crate::diagnostic::{FileId, Position};
use crate::syntax::gotmpl::{Expr, Node, Template};
use crate::syntax::text::Span;

/// Something that can take its value from another.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Carrier {
    Cluster,
    /// Those of one file are not told apart.
    Variable(FileId, String),
    /// What a named template prints.
    Output(String),
    /// Whether a named template is included.
    Inclusion(String),
    /// An action, or whether the arm that it opens is taken.
    Action(Position),
    /// The value of a key in a `dict`.
    Entry(String),
    /// The value of a key that is stored in a map.
    Stored(Holder, String),
}

/// The map that a key is stored in.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Holder {
    /// The value of this key.
    Under(String),
    /// `.`, a variable or the like, which may be any map.
    Unnamed,
    /// Either.
    Any,
}

/// The arms, actions and named templates of each file whose output depends on such a flag.
pub fn flagged_parts(templates: &[(FileId, &Template)]) -> HashMap<FileId, Vec<Span>> {
    let mut flagged: HashMap<FileId, Vec<Span>> = HashMap::new();
    let defines = || templates.iter().flat_map(|(_, template)| &template.defines);
    let bodies = templates.iter().map(|(_, template)| &template.body);
    let stores = |expr: &Expr| matches!(expr, Expr::Call(name, _) if changes_its_map(name));
    let mut nodes = bodies.chain(defines().map(|define| &define.body)).flatten();
    if !nodes.any(|node| node.has_expr(&stores)) {
        return flagged;
    }
    let mut flows = Flows {
        defined: defines().map(|define| define.name.as_str()).collect(),
        ..Flows::default()
    };
    for &(file, template) in templates {
        flows.file = file;
        flows.add_nodes(&template.body, None, None);
        for define in &template.defines {
            let inclusion = Carrier::Inclusion(define.name.clone());
            flows.add_nodes(&define.body, None, Some(&define.name));
            flows.parts.push((inclusion, file, define.span.clone()));
        }
    }
    let from_cluster = flows.reached_from(vec![&Carrier::Cluster]);
    let flags = from_cluster
        .into_iter()
        .filter(|carrier| matches!(carrier, Carrier::Stored(..)));
    let from_flags = flows.reached_from(flags.collect());
    for (carrier, file, span) in &flows.parts {
        if from_flags.contains(carrier) {
            flagged.entry(*file).or_default().push(span.clone());
        }
    }
    flagged
}

pub fn reads_cluster(expr: &Expr) -> bool {
    match expr {
        Expr::Fields(_, fields) => fields.split('.').any(|key| key == "Capabilities"),
        Expr::String { text, .. } => text == "Capabilities",
        _ => false,
    }
}

#[derive(Default)]
struct Flows<'f> {
    defined: HashSet<&'f str>,
    /// The file at hand.
    file: FileId,
    /// What takes its value from each.
    takers: HashMap<Carrier, Vec<Carrier>>,
    /// The text that each decides.
    parts: Vec<(Carrier, FileId, Span)>,
}

impl Flows<'_> {
    fn link(&mut self, source: &Carrier, taker: Carrier) {
        self.takers.entry(source.clone()).or_default().push(taker);
    }

    /// `arm` is the one that holds the nodes, and `define` the named template.
    fn add_nodes(&mut self, nodes: &[Node], arm: Option<&Carrier>, define: Option<&str>) {
        for node in nodes {
            match node {
                Node::Print(print) => {
                    let action = self.add_action(print.span.start, Some(&print.expr), arm);
                    self.add_part(action, &print.span, define);
                }
                Node::Assign(assignment) => {
                    let action = self.add_action(assignment.offset, Some(&assignment.value), arm);
                    self.assign(&action, assignment.name);
                }
                Node::Block(block) => {
                    // An arm is only taken if those before it are not.
                    let mut before = arm.cloned();
                    for own in &block.arms {
                        let test = own.test.as_ref();
                        let action = self.add_action(own.head.start, test.map(|test| &test.expr), before.as_ref());
                        for name in test.iter().flat_map(|test| &test.variables) {
                            self.assign(&action, name);
                        }
                        self.add_nodes(&own.body, Some(&action), define);
                        self.add_part(action.clone(), &own.inside, define);
                        before = Some(action);
                    }
                }
                Node::Text(_) | Node::EndOfTurn | Node::Silent => {}
            }
        }
    }

    fn assign(&mut self, action: &Carrier, variable: &str) {
        if variable != "$_" {
            self.link(action, Carrier::Variable(self.file, variable.to_owned()));
        }
    }

    fn add_part(&mut self, action: Carrier, span: &Span, define: Option<&str>) {
        if let Some(name) = define {
            self.link(&action, Carrier::Output(name.to_owned()));
        }
        self.parts.push((action, self.file, span.clone()));
    }

    fn add_action(&mut self, offset: usize, expr: Option<&Expr>, arm: Option<&Carrier>) -> Carrier {
        let action = Carrier::Action(Position {
            file: self.file,
            offset,
        });
        if let Some(arm) = arm {
            self.link(arm, action.clone());
        }
        if let Some(expr) = expr {
            expr.each_part(&mut |part| {
                for source in self.read_by(part) {
                    self.link(&source, action.clone());
                }
                for taker in written_by(part) {
                    self.link(&action, taker);
                }
                if let (Some(arm), Some(name)) = (arm, part.included_name()) {
                    self.link(arm, Carrier::Inclusion(name.to_owned()));
                }
            });
        }
        action
    }

    /// What an expression reads itself, and not through its arguments.
    fn read_by(&self, expr: &Expr) -> Vec<Carrier> {
        if reads_cluster(expr) {
            return vec![Carrier::Cluster];
        }
        if let Some(name) = expr.included_name() {
            // A library that is not here is the usual place for tests of the cluster.
            if !self.defined.contains(name) {
                return vec![Carrier::Cluster];
            }
            return vec![Carrier::Output(name.to_owned())];
        }
        match expr {
            Expr::Variable(name) => vec![Carrier::Variable(self.file, (*name).to_owned())],
            Expr::Fields(_, fields) => {
                let mut sources = Vec::new();
                let mut holder = Holder::Any;
                for key in fields.split('.').skip(1) {
                    sources.extend(key_in(holder, key));
                    holder = Holder::Under(key.to_owned());
                }
                sources
            }
            Expr::Call("get" | "index" | "hasKey" | "dig" | "pluck", arguments) => {
                let keys = arguments.iter().filter_map(Expr::as_string);
                keys.flat_map(|key| key_in(Holder::Any, key)).collect()
            }
            _ => Vec::new(),
        }
    }

    fn reached_from<'c>(&'c self, mut pending: Vec<&'c Carrier>) -> HashSet<&'c Carrier> {
        let mut reached = HashSet::new();
        while let Some(carrier) = pending.pop() {
            if reached.insert(carrier) {
                pending.extend(self.takers.get(carrier).into_iter().flatten());
            }
        }
        reached
    }
}

/// All that can give its value to a key that is read.
fn key_in(holder: Holder, key: &str) -> [Carrier; 3] {
    [
        Carrier::Entry(key.to_owned()),
        Carrier::Stored(Holder::Unnamed, key.to_owned()),
        Carrier::Stored(holder, key.to_owned()),
    ]
}

/// The keys that an expression gives a value itself.
fn written_by(expr: &Expr) -> Vec<Carrier> {
    let Expr::Call(function, arguments) = expr else {
        return Vec::new();
    };
    let (map, keys) = match (*function, &arguments[..]) {
        ("dict", _) => return keys_of(expr).map(|key| Carrier::Entry(key.to_owned())).collect(),
        ("set" | "unset", [map, key, ..]) => (map, Vec::from_iter(key.as_string())),
        (_, [map, others @ ..]) if is_merge(function) => (map, others.iter().flat_map(keys_of).collect()),
        _ => return Vec::new(),
    };
    let holder = match map {
        // The walks follow a merge into a new map.
        Expr::Call("dict", _) => return Vec::new(),
        Expr::Fields(_, fields) => Holder::Under(fields.rsplit('.').next().unwrap_or_default().to_owned()),
        _ => Holder::Unnamed,
    };
    let stored = |key: &str| [holder.clone(), Holder::Any].map(|holder| Carrier::Stored(holder, key.to_owned()));
    keys.into_iter().flat_map(stored).collect()
}

/// The keys that are written out in a call of `dict`.
fn keys_of<'e>(expr: &'e Expr) -> impl Iterator<Item = &'e str> {
    let pairs = match expr {
        Expr::Call("dict", pairs) => &pairs[..],
        _ => &[],
    };
    pairs.iter().step_by(2).filter_map(Expr::as_string)
}
