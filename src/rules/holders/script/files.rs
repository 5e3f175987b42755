//! Arguments that a script writes to another file, or reads from one.

use hashbrown::{HashMap, HashSet};

use super::inspected;
use super::lists::Group;
use super::variables::Assignment;
use crate::catalog::Component;
use crate::rules::args::command::base_name;
use crate::rules::args::gate::GATES_FLAG;
use crate::rules::args::switches::awaits_value;
use crate::rules::args::variable_names::component_of_variable;
use crate::rules::context::Context;
use crate::rules::file::not_analysed;
use crate::syntax::shell::{Layer, Reading, Reference, WordId};
use crate::syntax::stand_in;

/// The commands whose output goes to MicroK8s's file of a component's arguments, each by its first word.
pub fn writers_of_arguments(layer: &Layer) -> HashMap<WordId, Component> {
    if !layer.text.contains("args/kube") {
        return HashMap::new();
    }
    let script = &layer.script;
    let outputs = script.redirections.iter().filter(|to| to.operator.contains('>'));
    let tees = script
        .commands
        .iter()
        .filter(|command| base_name(inspected::program_path(layer, command)) == "tee");
    let teed = tees.flat_map(|tee| tee.words.iter().map(|word| (tee.pipeline, *word)));
    let files = outputs.map(|to| (to.pipeline, to.word)).chain(teed);
    let components: HashMap<usize, Component> = files
        .filter_map(|(pipeline, word)| Some((pipeline, Component::named(layer.value(word).rsplit_once("args/")?.1)?)))
        .collect();
    let commands = script.commands.iter();
    commands
        .filter_map(|command| Some((layer.id(command.words[0]), *components.get(&command.pipeline)?)))
        .collect()
}

/// Warns of the first variable of flags or gates that the script leaves to a file that it sources. One that is named
/// after a component is reviewed in that file.
pub fn report_sourced(cx: &mut Context, reading: &Reading, starts: &[Group], assignments: &[Assignment]) {
    let top = reading.top();
    let mut programs = top.script.commands.iter().map(|command| top.value(command.words[0]));
    if starts.is_empty() || !programs.any(|program| [".", "source"].contains(&program)) {
        return;
    }
    let assigned: HashSet<&str> = assignments.iter().map(|one| one.name.as_str()).collect();
    for list in starts.iter().flat_map(|group| &group.lists) {
        let mut before = "";
        for &word in &list.words {
            let value = reading.value(word);
            let is_flags = value.chars().all(stand_in::is_unknown) && !awaits_value(before);
            let is_gates = before.ends_with(GATES_FLAG) || value.contains(GATES_FLAG);
            before = value;
            for unknown in reading.unknowns(word).filter(|_| is_flags || is_gates) {
                let Some(Reference { name, .. }) = Reference::at_start(&unknown.text) else {
                    continue;
                };
                let is_setting = name.starts_with(char::is_uppercase) && component_of_variable(name).is_none();
                if is_setting && !assigned.contains(name) {
                    let cause = format!("the arguments in `{name}` may come from a file that the script sources");
                    let finding = not_analysed::finding(cx.target(), "", unknown.span_in_file.start, &cause);
                    cx.report(finding);
                    return;
                }
            }
        }
    }
}
