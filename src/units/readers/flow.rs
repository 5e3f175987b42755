//! Follows the texts that a script prints through its pipelines, functions and files.

use std::collections::BTreeMap;

use hashbrown::HashSet;

use super::index::{Change, Readers, file_name};
use super::programs::{self, Use};
use super::replacement::Replacement;
use super::terms;
use crate::rules::{self, Prelude, is_given_to_shell};
use crate::syntax::language::Syntax;
use crate::syntax::paths::base_name;
use crate::syntax::shell::{self, Command, HereDocument, Redirection, Reference, Role, Script};
use crate::syntax::stand_in;
use crate::syntax::text::Span;
use crate::units::draft::Fault;

const MAX_DEPTH: usize = 4;
/// No more files than these are followed through one pipeline.
const MAX_FILES: usize = 32;
const HERE_DOCUMENT: &str = "A here-document";
const GROUP: &str = "A group of commands";

/// A text, and what it is parsed into.
#[derive(Clone, Copy)]
pub struct Commands<'c> {
    pub text: &'c str,
    pub script: &'c Script,
    /// It may as well be a message, so a program that is not known is most likely none.
    pub may_be_prose: bool,
}

/// A here-document, or what `echo` is given.
pub struct Written {
    pub span: Span,
    name: String,
}

impl Written {
    pub fn fault(&self, readers: &Readers, change: Change) -> Option<Fault> {
        readers.of_file(&self.name, change)
    }

    /// `change` may be that of a longer text around this one.
    pub fn fault_of_replacements(&self, readers: &Readers, change: Change) -> Option<Fault> {
        readers.of_replacements(&self.name, change)
    }
}

#[derive(Default)]
struct Pipeline<'c> {
    commands: Vec<&'c Command>,
    here_documents: Vec<&'c HereDocument>,
    redirections: Vec<&'c Redirection>,
}

/// What runs through a pipeline.
#[derive(Default)]
struct Stream {
    /// The files and texts that it is made of.
    sources: Vec<String>,
    /// The last that the script spells out, and its name.
    text: Option<(String, String)>,
    /// The function whose output it is.
    call: Option<String>,
    /// Who put something into it.
    writer: String,
    is_consumed: bool,
    is_stored: bool,
    /// It holds something that the script does not spell out.
    is_opaque: bool,
}

struct Follower<'f> {
    readers: &'f mut Readers,
    commands: Commands<'f>,
    depth: usize,
    written: Vec<Written>,
    /// The files that are written to.
    targets: Vec<String>,
    functions: HashSet<&'f str>,
    /// The calls of those that print a manifest.
    printers: HashSet<String>,
    /// The function that was opened last.
    function: Option<&'f str>,
    /// The texts that have been printed since the last group was redirected.
    printed: Vec<String>,
    /// The text that the next thing to be printed would follow.
    last_printed: Option<String>,
}

impl Readers {
    /// Returns the texts that the commands print.
    pub fn add_commands(&mut self, commands: Commands) -> Vec<Written> {
        Follower::run(self, commands, 0).written
    }
}

impl<'f> Follower<'f> {
    fn run(readers: &'f mut Readers, commands: Commands<'f>, depth: usize) -> Self {
        let Commands { script, text, .. } = commands;
        let mut pipelines: BTreeMap<(usize, usize), Pipeline> = BTreeMap::new();
        for (index, command) in script.commands.iter().enumerate() {
            // Tests, arrays and the commands of a unit are in no pipeline.
            let alone = if command.pipeline == 0 { index } else { 0 };
            let pipeline = pipelines.entry((command.pipeline, alone)).or_default();
            pipeline.commands.push(command);
        }
        for here in &script.here_documents {
            if let Some(number) = here.pipeline {
                pipelines.entry((number, 0)).or_default().here_documents.push(here);
            }
        }
        for redirection in &script.redirections {
            let pipeline = pipelines.entry((redirection.pipeline, 0)).or_default();
            pipeline.redirections.push(redirection);
        }
        let is_version_test = |condition: Span| text.get(condition).is_some_and(rules::is_version_test);
        readers.tests_version |= script.conditions(text).into_iter().any(is_version_test);
        let references = text.match_indices("${");
        for reference in references.filter_map(|(at, _)| Reference::at_start(&text[at..])) {
            if reference.operation.starts_with(['/', '#', '%']) {
                let reader = format!("An expansion of `{}`", reference.name);
                readers.mention(terms::mentioned(reference.operation), &reader);
            }
        }
        let mut follower = Self {
            readers,
            commands,
            depth,
            written: Vec::new(),
            targets: Vec::new(),
            functions: HashSet::new(),
            printers: HashSet::new(),
            function: None,
            printed: Vec::new(),
            last_printed: None,
        };
        for pipeline in pipelines.values() {
            follower.pipeline(pipeline);
        }
        follower
    }

    fn value(&self, word: usize) -> &'f str {
        &self.commands.script.words[word].value.text
    }

    fn span(&self, word: usize) -> Span {
        self.commands.script.words[word].span.clone()
    }

    fn file(&self, word: usize) -> String {
        file_name(&self.commands.text[self.span(word)])
    }

    /// The text before a command, without the blanks.
    fn before(&self, command: &Command) -> &'f str {
        self.commands.text[..self.span(command.words[0]).start].trim_end()
    }

    fn pipeline(&mut self, pipeline: &Pipeline) {
        let mut stream = Stream::default();
        let before = pipeline.commands.first().map(|first| self.before(first));
        let follows_group = before.is_none_or(|before| before.ends_with('|') && !before.ends_with("||"));
        if follows_group && pipeline.here_documents.is_empty() {
            stream.sources = std::mem::take(&mut self.printed);
            stream.is_opaque = true;
            GROUP.clone_into(&mut stream.writer);
            self.last_printed = None;
        }
        for here in &pipeline.here_documents {
            let text = self.value(here.word);
            self.spell(&mut stream, here.body.clone(), text.to_owned(), HERE_DOCUMENT);
            if text.starts_with("#!") && Syntax::guess(text) == Syntax::Script {
                self.inner_script(text);
            }
        }
        for input in pipeline.redirections.iter().filter(|one| one.operator == "<") {
            let file = self.file(input.word);
            if pipeline.commands.is_empty() {
                self.readers.uses(&file).unknown_reader.get_or_insert(GROUP.to_owned());
            }
            stream.sources.push(file);
            stream.is_opaque = true;
        }
        for command in &pipeline.commands {
            self.command(command, &mut stream);
        }
        for output in pipeline.redirections.iter().filter(|one| one.operator != "<") {
            self.store(&mut stream, &self.file(output.word), output.operator.ends_with(">>"));
        }
        if stream.is_consumed {
            self.last_printed = None;
            return;
        }
        if stream.text.as_ref().is_some_and(|(text, _)| terms::is_fragment(text)) {
            self.readers.fragment_writer.get_or_insert(stream.writer.clone());
        }
        if !stream.is_stored {
            let is_captured = before.is_some_and(|before| before.ends_with("$(") || before.ends_with('`'));
            let variable = self.receiver(pipeline, before.filter(|_| is_captured));
            for source in stream.sources.iter().take(MAX_FILES) {
                variable.iter().for_each(|variable| self.readers.copy(source, variable));
            }
            self.print(stream, is_captured || variable.is_some());
        }
    }

    /// The variable that a pipeline's text goes into, by `read` or by the `NAME=$(` that `capture` ends with.
    fn receiver(&self, pipeline: &Pipeline, capture: Option<&str>) -> Option<String> {
        let name = match capture {
            Some(before) => {
                let target = before.trim_end_matches(['$', '(', '`', '"']).strip_suffix('=')?;
                target
                    .trim_end_matches('+')
                    .rsplit(|c: char| !c.is_ascii_alphanumeric() && c != '_')
                    .next()?
            }
            None => {
                let words = &pipeline.commands.last()?.words;
                words.iter().take(2).find(|word| self.value(**word) == "read")?;
                self.value(*words.last()?)
            }
        };
        Some(format!("${name}"))
    }

    /// Adds a text that the script spells out.
    fn spell(&mut self, stream: &mut Stream, span: Span, text: String, writer: &str) {
        let name = self.readers.name_text();
        self.written.push(Written {
            span,
            name: name.clone(),
        });
        for file in terms::checksummed(&text) {
            let uses = self.readers.uses(&file_name(file));
            uses.unknown_reader.get_or_insert("A checksum".to_owned());
        }
        stream.is_opaque |= text.trim_start().starts_with(stand_in::is_unknown) && !text.contains("apiVersion");
        stream.sources.push(name.clone());
        stream.text = Some((text, name));
        writer.clone_into(&mut stream.writer);
    }

    fn print(&mut self, stream: Stream, is_captured: bool) {
        if stream.is_opaque
            && !is_captured
            && let Some(last) = &self.last_printed
        {
            self.readers.uses(last).extender.get_or_insert(stream.writer);
        }
        if let Some(call) = stream.call.filter(|call| self.printers.contains(call)) {
            self.printed.push(call.clone());
            self.last_printed = Some(call);
        }
        let Some((text, name)) = stream.text else { return };
        self.readers.uses(&name).is_loose = true;
        if let Some(function) = self.function {
            self.readers.copy(&name, &format!("{function}()"));
            if text.contains("kind:") {
                self.printers.insert(format!("{function}()"));
            }
        }
        if !is_captured && !terms::continues_document(&text) {
            self.last_printed = None;
        }
        if !is_captured && text.contains("kind:") {
            self.last_printed = Some(name.clone());
        }
        self.printed.push(name);
    }

    fn store(&mut self, stream: &mut Stream, file: &str, appends: bool) {
        if ["dev/null", "dev/stderr", "dev/stdout"].contains(&file) {
            return;
        }
        stream.is_stored = true;
        for source in &stream.sources {
            self.readers.copy(source, file);
        }
        if let Some((_, ending)) = file.rsplit_once('.') {
            self.readers.copy(file, &format!("*.{ending}"));
        }
        self.targets.push(file.to_owned());
        let spelled = stream.text.as_ref().filter(|_| !stream.is_opaque);
        if appends && spelled.is_none_or(|(text, _)| terms::continues_document(text)) {
            self.readers.uses(file).extender.get_or_insert(stream.writer.clone());
        }
    }

    fn command(&mut self, command: &Command, stream: &mut Stream) {
        let all: Vec<&str> = command.words.iter().map(|word| self.value(*word)).collect();
        match command.role {
            Role::Run => {}
            Role::Data => return self.test(command, &all),
            Role::Array { .. } | Role::Assignments => return,
        }
        let after = self.commands.text[self.span(command.words[0]).end..].trim_start_matches(' ');
        if after.starts_with("()") {
            return self.open_function(all[0]);
        }
        let Prelude { program, splits_again } = Prelude::read(&all);
        // `$SUDO`.
        let is_wrapper = all
            .get(program)
            .is_some_and(|word| word.chars().all(stand_in::is_unknown))
            && programs::use_of(&all[program + 1..]) != Use::Unknown
            && program + 1 < all.len();
        let program = program + usize::from(is_wrapper);
        let (ids, words) = (&command.words[program..], &all[program..]);
        let how = programs::use_of(words);
        let name = words.first().map_or("", |word| base_name(word));
        let reader = match name {
            "" => "An assignment".to_owned(),
            _ if name.contains(stand_in::is_unknown) => "A command".to_owned(),
            _ => format!("`{name}`"),
        };
        if how == Use::Ignores {
            self.assignments(command, &all);
        }
        // A filter that is piped a text of the script's own reads nothing else.
        let has_own_text = stream.text.is_some() && stream.sources.len() == 1 && !stream.is_consumed;
        if !(has_own_text && matches!(how, Use::Replaces | Use::Filters)) {
            self.mentions(&all, how, &reader);
        }
        let is_script = |at: &usize| is_given_to_shell(&all, *at) || splits_again && all[*at].contains(' ');
        if let Some(at) = (0..all.len()).find(is_script) {
            for target in self.inner_script(all[at]) {
                self.store(stream, &target, false);
            }
            return;
        }
        let operands = ids.iter().skip(1).filter(|word| {
            let value = self.value(**word);
            !value.contains(char::is_whitespace) && (!value.starts_with('-') || value.contains('='))
        });
        let files: Vec<String> = operands.take(MAX_FILES).map(|word| self.file(*word)).collect();
        match how {
            Use::Ignores | Use::Tests => {}
            Use::Consumes => stream.is_consumed = true,
            Use::Prints => self.echo(ids, words, stream, &reader),
            Use::Passes => self.pass(files, stream, reader),
            Use::Tees => {
                let appends = words.contains(&"-a") || words.contains(&"--append");
                files.iter().for_each(|file| self.store(stream, file, appends));
            }
            Use::Copies => {
                if let Some((target, sources)) = files.split_last() {
                    sources.iter().for_each(|source| self.readers.copy(source, target));
                }
            }
            Use::Replaces | Use::Filters => self.filter(how, words, files, stream, reader),
            Use::Sums => {
                let listed = stream.text.iter().flat_map(|(text, _)| text.split_whitespace());
                // `a.yaml.sha256` is the checksum of `a.yaml`.
                let stems = files.iter().filter_map(|file| Some(file.rsplit_once('.')?.0));
                let listed: Vec<String> = listed.take(MAX_FILES).chain(stems).map(file_name).collect();
                self.read_by_unknown(files.iter().chain(&listed).chain(&stream.sources), &reader);
                stream.is_consumed = true;
            }
            Use::Unknown => {
                if !self.commands.may_be_prose && !stream.is_consumed && !programs::is_shell(name) {
                    self.read_by_unknown(stream.sources.iter().rev().take(MAX_FILES), &reader);
                }
                if self.functions.contains(name) {
                    stream.sources.push(format!("{name}()"));
                    stream.call = Some(format!("{name}()"));
                }
                stream.is_opaque |= stream.text.is_none();
                if !self.commands.may_be_prose {
                    for file in &files {
                        // It may write what it is piped there.
                        if let Some((_, text)) = stream.text.as_ref().filter(|_| file.contains(['.', '/'])) {
                            self.readers.copy(text, file);
                        }
                        self.readers.uses(file).unknown_reader.get_or_insert(reader.clone());
                    }
                }
                if stream.writer.is_empty() {
                    stream.writer = reader;
                }
            }
        }
    }

    fn read_by_unknown<'n>(&mut self, files: impl Iterator<Item = &'n String>, reader: &str) {
        for file in files {
            let uses = self.readers.uses(file);
            uses.unknown_reader.get_or_insert_with(|| reader.to_owned());
        }
    }

    fn open_function(&mut self, name: &'f str) {
        self.functions.insert(name);
        self.function = Some(name);
        self.last_printed = None;
    }

    fn echo(&mut self, ids: &[usize], words: &[&str], stream: &mut Stream, reader: &str) {
        let is_option = |word: &&&str| ["-n", "-e", "-ne", "-en", "--"].contains(word);
        let first = 1 + words[1..].iter().take_while(is_option).count();
        let text = words[first..].join(" ");
        let ends_line = match base_name(words[0]) {
            "echo" => !words[1..first].iter().any(|option| option.contains('n')),
            _ => words
                .get(first)
                .is_some_and(|format| format.ends_with("\\n") || format.ends_with('\n')),
        };
        let text = text.strip_prefix("%s\\n ").unwrap_or(&text).to_owned();
        let is_unfinished = !ends_line || text.ends_with('\\');
        let span = self.span(ids[0]).start..self.span(ids[ids.len() - 1]).end;
        // A variable may hold a whole manifest.
        let variables = ids[first..]
            .iter()
            .filter(|word| self.value(**word).chars().all(stand_in::is_unknown));
        stream
            .sources
            .extend(variables.take(MAX_FILES).map(|word| self.file(*word)));
        self.spell(stream, span, text, reader);
        if let Some((_, name)) = &stream.text {
            self.readers.uses(name).is_unfinished = is_unfinished;
        }
    }

    fn pass(&mut self, files: Vec<String>, stream: &mut Stream, reader: String) {
        if files.is_empty() || reader != "`cat`" {
            return;
        }
        stream.sources.extend(files);
        stream.is_opaque = true;
        if stream.sources.len() > 1 {
            for source in &stream.sources {
                self.readers.uses(source).extender.get_or_insert(reader.clone());
            }
        }
        stream.writer = reader;
    }

    fn filter(&mut self, how: Use, words: &[&str], files: Vec<String>, stream: &mut Stream, reader: String) {
        if stream.is_consumed {
            return;
        }
        if ["python", "perl", "ruby"]
            .iter()
            .any(|name| base_name(words[0]).starts_with(name))
        {
            let piped = stream.text.as_ref().map(|(text, _)| text.as_str());
            let strings = words
                .iter()
                .copied()
                .chain(piped)
                .flat_map(|code| code.split(['"', '\'']));
            for path in strings.filter(|string| string.contains(['.', '/']) && !string.contains(char::is_whitespace)) {
                self.readers
                    .uses(&file_name(path))
                    .unknown_reader
                    .get_or_insert(reader.clone());
            }
        }
        if stream.sources.is_empty() {
            stream.is_opaque = !words
                .iter()
                .any(|word| word.starts_with("-i") || word.starts_with("-q"));
            stream.writer.clone_from(&reader);
        }
        stream.sources.extend(files);
        let scripts = words[1..].iter().filter(|word| programs::only_replaces(word));
        let replacements: Vec<Replacement> = scripts.flat_map(|script| Replacement::all_in(script)).collect();
        for source in stream.sources.iter().rev().take(MAX_FILES) {
            if how == Use::Replaces {
                for replacement in &replacements {
                    self.readers.replace_in(source, replacement, &reader);
                }
            } else {
                self.readers.uses(source).unknown_reader.get_or_insert(reader.clone());
            }
        }
    }

    fn mentions(&mut self, words: &[&str], how: Use, reader: &str) {
        if how == Use::Prints {
            return;
        }
        let looks_inside = matches!(how, Use::Replaces | Use::Filters | Use::Tests) || programs::looks_inside(words);
        for word in words {
            if looks_inside {
                // The options of the reader itself name nothing.
                let is_own = how == Use::Consumes && word.starts_with("--") && !word.contains('=');
                self.readers.mention(terms::mentioned(word).filter(|_| !is_own), reader);
            }
            if looks_inside || !word.contains(char::is_whitespace) {
                let versions = terms::versions(word);
                self.readers.mention(versions.iter().map(String::as_str), reader);
            }
        }
    }

    fn test(&mut self, command: &Command, words: &[&'f str]) {
        if self.before(command).ends_with("function") {
            self.open_function(words[0]);
        } else if let ["for", variable, "in", ..] = words {
            for word in &command.words[3..] {
                self.readers.copy(&self.file(*word), &format!("${variable}"));
            }
        } else {
            self.mentions(words, Use::Tests, "A test");
        }
    }

    /// A variable may hold a file's path, or part of a document.
    fn assignments(&mut self, command: &Command, words: &[&str]) {
        for (id, word) in command.words.iter().zip(words) {
            let (name, rest) = word.split_at(shell::name_length(word));
            let Some(value) = rest.trim_start_matches('+').strip_prefix('=') else {
                continue;
            };
            let written = self.commands.text[self.span(*id)].split_once('=').unwrap_or_default().1;
            let first = Reference::at_start(written.trim_start_matches('"'));
            let goes_on = first.is_some_and(|first| first.name == name) && !value.contains('/');
            if rest.starts_with('+') || goes_on {
                self.readers
                    .uses(&format!("${name}"))
                    .extender
                    .get_or_insert(format!("An assignment to `{name}`"));
            } else if !value.contains(char::is_whitespace) && !value.is_empty() && !written.contains("<<") {
                let (variable, file) = (format!("${name}"), file_name(written));
                self.readers.copy(&variable, &file);
                self.readers.copy(&file, &variable);
            } else if terms::is_fragment(value) {
                self.readers.fragment_writer.get_or_insert(format!("`{name}`"));
            }
        }
    }

    /// Returns the files that it writes to.
    fn inner_script(&mut self, text: &str) -> Vec<String> {
        if self.depth == MAX_DEPTH {
            return Vec::new();
        }
        let commands = Commands {
            text,
            script: &shell::split(text),
            may_be_prose: self.commands.may_be_prose,
        };
        Follower::run(self.readers, commands, self.depth + 1).targets
    }
}
