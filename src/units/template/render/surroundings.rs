//! What an expression can reach during a walk: variables, values and named templates.

use std::rc::Rc;

use super::renderer::{Gap, Mode, Renderer};
use crate::catalog::Version;
use crate::diagnostic::FileId;
use crate::rules::Stability;
use crate::syntax::gotmpl::{self, Expr, Node};
use crate::units::template::evaluate::{Surroundings, resolved, use_whole};
use crate::units::template::frame::{Binding, Body, Frame, Variable};
use crate::units::template::functions::MAX_TEXT;
use crate::units::template::projector::{Call, Included, stability_by_name};
use crate::units::template::record::{ObjectCall, Read, Trace, Usage};
use crate::units::template::value::{Data, Dependence, Path, Value};

/// Named templates may include each other without end.
const MAX_INCLUDE_DEPTH: usize = 12;
pub const MAX_INCLUDES: usize = 2000;

impl<'r, 's> Renderer<'r, 's> {
    /// Counts an include, and says whether the limits let it be followed.
    fn may_go_deeper(&mut self) -> bool {
        self.includes += 1;
        if self.includes >= MAX_INCLUDES {
            self.gap.get_or_insert(Gap::TooManyIncludes { site: self.site.start });
            self.expose_values();
        }
        let may = self.depth < MAX_INCLUDE_DEPTH && self.includes < MAX_INCLUDES;
        self.cuts += usize::from(!may);
        may
    }

    fn render_named(&mut self, name: &str, dot: Value, passes_dot: bool) -> Option<Included> {
        let named = self.projector.library.named(name)?;
        if named.is_object() {
            self.trace()?.object_calls.push(ObjectCall {
                name: name.to_owned(),
                dot,
            });
            return None;
        }
        if !self.may_go_deeper() {
            return None;
        }
        let mut frame = Frame::new(named.body, dot);
        frame.is_portable = passes_dot;
        let caller = std::mem::replace(&mut self.frame, frame);
        let blocks = std::mem::take(&mut self.blocks);
        let last_assignment = self.last_assignment;
        self.depth += 1;
        let ((), trace) = self.apart(Self::body);
        self.depth -= 1;
        self.last_assignment = last_assignment;
        let frame = std::mem::replace(&mut self.frame, caller);
        Some(Included {
            value: if frame.output.text.len() > MAX_TEXT {
                Data::Unknown.depending(frame.depends)
            } else {
                frame.into_value()
            },
            blocks: std::mem::replace(&mut self.blocks, blocks),
            trace,
        })
    }

    /// The strings that may be part of a text for `tpl`: those of the values that went into it, in the whole stack.
    fn strings_behind(&self, text: &Value, own: &Trace) -> Vec<&'s str> {
        let (Some(values), Mode::Trace(all)) = (self.projector.values, &self.mode) else {
            return Vec::new();
        };
        // A variable's reads were made where it was assigned.
        let is_from_variable = own.reads.is_empty() && text.depends.on_values;
        let reads = if is_from_variable { &all.reads } else { &own.reads };
        let used = reads.iter().filter(|read| read.usage == Usage::Used);
        let mut strings: Vec<&str> = used
            .flat_map(|read| values.strings_at(self.projector.library.store, &read.path))
            .collect();
        strings.sort_unstable();
        strings.dedup();
        strings
    }

    /// Traces a text as `tpl` evaluates it, and says how stable its result is.
    fn trace_text(&mut self, source: &str, dot: &Value) -> Stability {
        let template = gotmpl::parse(source);
        let nodes = match &template {
            Ok(template) if template.body.iter().all(|node| matches!(node, Node::Text(_))) => return Stability::Stable,
            Ok(template) if self.may_go_deeper() => &template.body,
            // One action may open in one string and close in the next.
            _ => return use_whole(self, dot).and(Dependence::UNSEEN).stability,
        };
        let frame = Frame::new(
            Body {
                file: self.file(),
                source,
                nodes,
            },
            dot.clone(),
        );
        let mut inner = Renderer {
            depth: self.depth + 1,
            includes: self.includes,
            ..Renderer::new(self.projector, frame, Mode::Trace(Trace::default()))
        };
        inner.body();
        self.includes = inner.includes;
        self.cuts += inner.cuts;
        if let Some(trace) = inner.trace() {
            // Its actions stand in no file.
            trace.facts.clear();
            self.absorb(Some(trace));
        }
        inner.frame.depends.stability
    }
}

impl Surroundings for Renderer<'_, '_> {
    fn file(&self) -> FileId {
        self.frame.body.file
    }

    fn is_tracing(&self) -> bool {
        matches!(self.mode, Mode::Trace(_))
    }

    fn binding(&self, expr: &Expr) -> Binding {
        match expr {
            Expr::Variable(name) => self
                .frame
                .variable(name)
                .map(|variable| variable.binding)
                .unwrap_or_default(),
            _ => self.frame.dot_binding,
        }
    }

    fn expose_values(&mut self) {
        if self.is_tracing() {
            self.look_up(&Path::of_values(&[]), Usage::Used);
        }
    }

    fn hashed(&mut self, expr: &Expr) -> Value {
        let (value, mut trace) = self.apart(|renderer| resolved(renderer, expr, Usage::Used));
        if let Some(trace) = &mut trace {
            // A checksum of all the values is meant to change with any of them.
            trace.reads.retain(|read| !read.path.is_empty());
        }
        self.absorb(trace.as_ref());
        value
    }

    fn tpl(&mut self, text: &Expr, dot: Value) -> Value {
        let (text, trace) = self.apart(|renderer| resolved(renderer, text, Usage::Used));
        let known = text.data.known();
        let mut depends = text.depends;
        if let Some(trace) = &trace {
            let strings = self.strings_behind(&text, trace);
            for source in strings.into_iter().chain(known.as_deref()) {
                depends.add_stability(self.trace_text(source, &dot));
            }
            if text.depends.on_files {
                depends = depends.and(use_whole(self, &dot)).and(Dependence::UNSEEN);
            }
        }
        self.absorb(trace.as_ref());
        let is_plain =
            |known: &str| gotmpl::parse(known).is_ok_and(|template| matches!(template.body[..], [Node::Text(_)]));
        if known.as_deref().is_some_and(is_plain) {
            text.data.clone().depending(depends)
        } else {
            Data::Unknown.depending(depends)
        }
    }

    fn kubernetes(&self) -> Version {
        self.projector.target.settings.target
    }

    fn dot(&mut self) -> Value {
        self.frame.dot.clone()
    }

    fn variable(&mut self, name: &str) -> Value {
        let Some(Variable { value, assigned_at, .. }) = self.frame.variable(name) else {
            return Data::Unknown.depending(Dependence::UNSEEN);
        };
        self.last_assignment = self.last_assignment.max(Some(*assigned_at));
        value.clone()
    }

    fn look_up(&mut self, path: &Path, usage: Usage) -> Value {
        let mut value = self.projector.look_up(path);
        if self.is_deciding
            && let Some(old_version) = self.projector.old_version_of_later_item(path)
        {
            let site = self.site.start;
            self.gap.get_or_insert(Gap::ItemsDiffer { site, old_version });
        }
        if let Mode::Trace(trace) = &mut self.mode {
            value.depends.stability = stability_by_name(path.keys());
            if let Some(path) = path.in_values() {
                trace.reads.insert(Read {
                    path,
                    usage,
                    site: self.site.clone(),
                });
            }
        }
        value
    }

    fn has_api(&self, name: &str) -> Value {
        self.projector.has_api(name)
    }

    fn include(&mut self, name: &str, dot: Value, passes_dot: bool) -> Option<Value> {
        let includes = &self.projector.memory.includes;
        let call = match &dot.data {
            Data::Path(path) if dot.depends == Dependence::default() => Some(Call {
                name: name.into(),
                dot: path.clone(),
                passes_dot,
                is_traced: self.is_tracing(),
            }),
            _ => None,
        };
        let known = call.as_ref().and_then(|call| includes.borrow().get(call).cloned());
        let included = match known {
            Some(included) => included,
            None => {
                let cuts = self.cuts;
                let included = Rc::new(self.render_named(name, dot, passes_dot)?);
                if let Some(call) = call
                    && self.cuts == cuts
                {
                    includes.borrow_mut().insert(call, included.clone());
                }
                included
            }
        };
        self.blocks.extend(&included.blocks);
        self.absorb(included.trace.as_ref());
        Some(included.value.clone())
    }
}
