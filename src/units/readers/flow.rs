//! Follows the texts that a script prints through its pipelines, functions and files.

use std::cell::OnceCell;

use hashbrown::HashSet;

use super::assignments;
use super::change::Change;
use super::checksums::checksummed;
use super::commands::{Call, Commands, Pipeline, Substitutions};
use super::constants::Constants;
use super::fragments;
use super::functions::{self, Functions};
use super::index::{Readers, file_name};
use super::joins::Joins;
use super::listings::{self, READ_LINES};
use super::named_paths::{listed_in, patched};
use super::paths::SOMEWHERE;
use super::programs::{self, Use};
use super::stream::{Spelled, Stream};
use crate::syntax::language::Syntax;
use crate::syntax::shell::{self, Command, Grammar, MAKE_OPERATORS, Reading, Role};
use crate::syntax::stand_in;
use crate::syntax::text::Span;
use crate::units::draft::Fault;

const MAX_DEPTH: usize = 4;
const HERE_DOCUMENT: &str = "A here-document";
const GROUP: &str = "A group of commands";
const DEEP_SCRIPT: &str = "A script in several strings";

/// A here-document, or what `echo` is given.
pub struct Written {
    pub span: Span,
    /// The name that stands for it among files.
    pub name: String,
}

impl Written {
    pub fn fault(&self, readers: &Readers, change: Change) -> Option<Fault> {
        readers.of_text(&self.name, change)
    }
}

struct Follower<'f> {
    readers: &'f mut Readers,
    commands: Commands<'f>,
    substitutions: Substitutions,
    depth: usize,
    written: Vec<Written>,
    /// The paths that are written to.
    targets: Vec<String>,
    functions: Functions<'f>,
    joins: Joins<'f>,
    constants: OnceCell<Constants<'f>>,
    /// What the script is piped, until a command has used it up.
    input: Vec<String>,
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
        Follower::run(self, commands, Vec::new(), 0).written
    }

    /// Likewise, for a text that has not been parsed.
    pub fn add_script(&mut self, text: &str) -> Vec<Written> {
        self.add_commands(Commands {
            text,
            script: &shell::split(text),
            may_be_prose: false,
        })
    }

    /// Likewise, for a whole file, which may be a unit.
    pub fn add_file(&mut self, text: &str) -> Vec<Written> {
        if Grammar::guess(text) != Grammar::Unit {
            return self.add_script(text);
        }
        self.add_commands(Commands {
            text,
            script: &Reading::new(text).top().script,
            may_be_prose: false,
        })
    }
}

impl<'f> Follower<'f> {
    fn run(readers: &'f mut Readers, commands: Commands<'f>, input: Vec<String>, depth: usize) -> Self {
        readers.add_strays(commands);
        readers.add_parts_of_words(commands);
        readers.add_conditions(commands);
        readers.add_sets(commands);
        let functions = Functions::of(commands);
        let joins = Joins::of(commands, &functions, readers);
        joins.add_words(readers);
        let mut follower = Self {
            readers,
            commands,
            substitutions: Substitutions::of(commands),
            depth,
            written: Vec::new(),
            targets: Vec::new(),
            functions,
            joins,
            constants: OnceCell::new(),
            input,
            printers: HashSet::new(),
            function: None,
            printed: Vec::new(),
            last_printed: None,
        };
        for pipeline in commands.pipelines() {
            follower.pipeline(&pipeline);
        }
        follower.joins.finish(follower.readers);
        follower
    }

    fn pipeline(&mut self, pipeline: &Pipeline<'f>) {
        let before = pipeline.commands.first().map(|first| self.commands.before(first));
        let mut stream = self.input(pipeline, before);
        let takes_input = stream.sources.is_empty() && self.reads_input(pipeline);
        if takes_input {
            stream.sources.clone_from(&self.input);
        }
        for (place, command) in pipeline.commands.iter().enumerate() {
            let last = pipeline.commands[place + 1..].last().copied();
            self.command(command, last, &mut stream);
            stream.shed_sources(self.readers, "A pipeline");
            self.join(pipeline, place, &mut stream);
        }
        for output in pipeline.redirections.iter().filter(|one| one.operator != "<") {
            let path = self.commands.written(output.word);
            self.store(&mut stream, path, output.operator.ends_with(">>"));
        }
        if takes_input && (stream.is_stored || stream.is_consumed) {
            self.input.clear();
        }
        // What is only printed is a message.
        if let Some(text) = stream
            .text()
            .filter(|_| stream.is_stored || pipeline.commands.len() > 1 || stream.is_handed_over)
            && !stream.is_consumed
            && !stream.is_run
        {
            self.readers.add_unread(text);
        }
        if stream.is_consumed {
            self.last_printed = None;
            return;
        }
        if stream.text().is_some_and(fragments::is_fragment) {
            self.readers.fragment_writer.get_or_insert(stream.writer.clone());
        }
        if stream.is_stored {
            return;
        }
        let capture = before.filter(|before| before.ends_with("$(") || before.ends_with('`'));
        let variable = assignments::receiver(self.commands, pipeline, capture);
        if let Some(variable) = &variable {
            let origins = self.readers.captures.entry_ref(variable).or_default();
            origins.extend(stream.foreign_origins());
        }
        // What a substitution prints is known under the word that holds it.
        let word = pipeline
            .commands
            .first()
            .and_then(|first| self.substitutions.around(self.commands, first));
        for name in variable.iter().chain(&word) {
            for source in stream.sources.iter().chain(&stream.listed) {
                self.readers.copy(source, name);
            }
        }
        let read = stream.sources.iter().filter(|source| !stream.echoed.contains(source));
        for source in read.filter(|_| variable.is_some() || word.is_some()) {
            self.readers.uses(source).is_captured = true;
        }
        for listed in stream.listed.iter().filter(|_| capture.is_none()) {
            self.readers.copy(listed, READ_LINES);
        }
        self.print(stream, capture.is_some() || variable.is_some());
    }

    /// Notes what the command at `place` prints, if other commands may print to the same output.
    fn join(&mut self, pipeline: &Pipeline<'f>, place: usize, stream: &mut Stream) {
        let commands = self.commands;
        let words = &pipeline.commands[place].words;
        let at = commands.span(words[0]).start;
        let mut targets = pipeline.redirections.iter().filter(|one| one.operator != "<");
        let next = pipeline.commands.get(place + 1).map(|next| next.words[0]);
        if let Some(next) = next.or_else(|| Some(targets.next()?.word)) {
            let subshell = self
                .joins
                .leave_subshell(self.readers, stream, at, commands.span(next).start);
            return stream.inserted.extend(subshell);
        }
        let after = &commands.text[commands.span(words[words.len() - 1]).end..];
        let is_aside = after.trim_start_matches([' ', '1']).starts_with(">&2");
        let keyword = commands.before(pipeline.commands[0]).rsplit(char::is_whitespace).next();
        let is_test = matches!(keyword, Some("if" | "elif" | "while" | "until" | "!")) && stream.origins.is_empty();
        if !is_aside && !is_test && !stream.is_silent {
            self.joins.print(self.readers, stream, at);
        }
    }

    /// Whether a pipeline may read what the whole script is piped.
    fn reads_input(&self, pipeline: &Pipeline<'f>) -> bool {
        let Some(first) = pipeline.commands.first().filter(|_| !self.input.is_empty()) else {
            return false;
        };
        let call = self.commands.call(&first.words);
        let names_input = call
            .words
            .iter()
            .any(|word| word.ends_with('-') || word.ends_with("/dev/stdin"));
        match call.how {
            Use::Ignores | Use::Prints | Use::Tests | Use::Sources => false,
            Use::Consumes | Use::Copies => names_input,
            Use::Passes => names_input || call.files.is_empty(),
            _ => names_input || !call.words.iter().any(|word| word.starts_with("-i")),
        }
    }

    /// What goes into a pipeline. `before` is the text before its first command.
    fn input(&mut self, pipeline: &Pipeline, before: Option<&str>) -> Stream {
        let mut stream = Stream::default();
        let follows_group = before.is_none_or(|before| before.ends_with('|') && !before.ends_with("||"));
        if follows_group && pipeline.here_documents.is_empty() {
            stream.sources = std::mem::take(&mut self.printed);
            stream.is_opaque = true;
            GROUP.clone_into(&mut stream.writer);
            self.last_printed = None;
        }
        for here in &pipeline.here_documents {
            let text = self.commands.value(here.word);
            self.spell(&mut stream, here.body.clone(), text.to_owned(), HERE_DOCUMENT);
            stream
                .inserted
                .extend(self.joins.texts_in(here.word).map(|(name, _)| name));
            if text.starts_with("#!") && Syntax::guess(text) == Syntax::Script {
                self.inner_script(text, Vec::new());
                stream.is_run = true;
            }
        }
        let files = pipeline.redirections.iter().filter(|one| one.operator == "<");
        let here_strings = pipeline.commands.iter().filter_map(|command| command.here_string);
        for word in here_strings {
            stream.echo(self.commands.file(word));
            stream.origins.push(self.commands.written(word).to_owned());
            stream.is_opaque = true;
        }
        for input in files {
            let file = self.commands.file(input.word);
            if pipeline.commands.is_empty() {
                self.readers.inspect(&file, GROUP);
            }
            stream.sources.push(file);
            stream.origins.push(self.commands.written(input.word).to_owned());
            stream.is_opaque = true;
        }
        stream
    }

    /// Adds a text that the script spells out.
    fn spell(&mut self, stream: &mut Stream, span: Span, text: String, writer: &str) {
        let name = self.readers.name_text();
        self.written.push(Written {
            span,
            name: name.clone(),
        });
        for file in checksummed(&text) {
            self.readers.inspect(&file_name(file), "A checksum");
        }
        for file in text.lines().filter_map(patched) {
            self.readers.inspect(&file_name(file), "A patch");
        }
        stream.listed.extend(listed_in(&text).map(file_name));
        stream.is_opaque |= text.trim_start().starts_with(stand_in::is_unknown) && !text.contains("apiVersion");
        stream.sources.push(name.clone());
        stream.spelled = Some(Spelled { text, name });
        writer.clone_into(&mut stream.writer);
    }

    fn print(&mut self, stream: Stream, is_captured: bool) {
        if stream.is_opaque
            && !is_captured
            && let Some(last) = &self.last_printed
        {
            self.readers.extend(last, &stream.writer);
        }
        if let Some(call) = stream.call.filter(|call| self.printers.contains(call)) {
            self.printed.push(call.clone());
            self.last_printed = Some(call);
        }
        let Some(Spelled { text, name }) = stream.spelled else {
            // The group around it may be piped on.
            self.printed.extend(
                stream
                    .sources
                    .into_iter()
                    .filter(|_| !is_captured && !stream.origins.is_empty()),
            );
            return;
        };
        self.readers.uses(&name).is_loose = true;
        if let Some(function) = self.function {
            for printed in stream.listed.iter().chain([&name]) {
                self.readers.copy(printed, &format!("{function}()"));
            }
            if text.contains("kind:") {
                self.printers.insert(format!("{function}()"));
            }
        }
        if !is_captured && !fragments::continues_document(&text) {
            self.last_printed = None;
        }
        if !is_captured && text.contains("kind:") {
            self.last_printed = Some(name.clone());
        }
        self.printed.push(name);
    }

    fn store(&mut self, stream: &mut Stream, path: &str, appends: bool) {
        if stream.is_downloaded && stream.origins.is_empty() {
            self.readers.downloads.insert(file_name(path));
        }
        stream.store(self.readers, path, appends);
        self.targets.push(path.to_owned());
    }

    /// `last` ends the pipeline, if this command does not.
    fn command(&mut self, command: &'f Command, last: Option<&'f Command>, stream: &mut Stream) {
        if let Some(name) = functions::defined_by(self.commands, command) {
            return self.open_function(name);
        }
        let words = self.commands.values(command);
        match (&command.role, &words[..]) {
            (Role::Assignments, _) => {}
            (Role::Array { name, .. }, _) => self.readers.add_list(self.commands, name, &command.words),
            (Role::Data, ["for", name, "in", ..]) => self.readers.add_list(self.commands, name, &command.words[3..]),
            (Role::Data, _) => self.readers.add_mentions(&words, Use::Tests, "A test"),
            (Role::Run, [name, operator, ..]) if MAKE_OPERATORS.contains(operator) => {
                self.readers.add_list(self.commands, name, &command.words[2..]);
                self.readers.add_unread(&words[2..].join(" "));
            }
            (Role::Run, _) => {
                let mut call = self.commands.call(&command.words);
                if call.how == Use::Consumes && self.is_no_client(&call, last) {
                    call.how = Use::Unknown;
                }
                self.readers.add_unread_words(self.commands, command, &call);
                self.readers.add_users_of_objects(&words);
                if call.how == Use::Ignores {
                    self.readers.add_assignments(self.commands, command);
                }
                // A filter that is piped a text of the script's own reads nothing else.
                let has_own_text = stream.spelled.is_some() && stream.sources.len() == 1 && !stream.is_consumed;
                if !(has_own_text && call.how.is_filter()) {
                    self.readers.add_mentions(&words, call.how, &call.reader);
                }
                if call.words.iter().any(|word| word.contains("/apis/")) {
                    let filled = self.filled_words(&call);
                    self.readers.add_mentions(
                        &Vec::from_iter(filled.iter().map(String::as_str)),
                        call.how,
                        &call.reader,
                    );
                }
                self.call(call, stream);
            }
        }
    }

    /// With the values of the variables that have only one.
    fn filled_words(&self, call: &Call) -> Vec<String> {
        let constants = self.constants.get_or_init(|| Constants::of(self.commands));
        constants.fill(self.commands, call)
    }

    /// Whether a command only has the looks of a client: it is a function that filters, or a client gets its output.
    fn is_no_client(&mut self, call: &Call, last: Option<&'f Command>) -> bool {
        let is_wrapper = programs::runs_client(&call.words[1..]);
        let feeds_client = || last.is_some_and(|last| self.commands.call(&last.words).how == Use::Consumes);
        !programs::runs_client(&call.words) && feeds_client() || !is_wrapper && self.functions.may_filter(call.name())
    }

    fn call(&mut self, mut call: Call<'f>, stream: &mut Stream) {
        if let Some(listed) = self.readers.add_listing(self.commands, &call) {
            if call.how == Use::Searches {
                call.files.extend(listed.iter().cloned());
            }
            stream.listed = listed;
        } else if call.how.is_filter() && call.name().ends_with("grep") && programs::has_letter(&call.words, &['l']) {
            stream.listed.extend(call.files.iter().cloned());
        }
        let run = listings::commands_run_by(&call);
        if run.is_empty() {
            return self.program(call, stream);
        }
        let mut listed = std::mem::take(&mut stream.listed);
        listed.extend_from_slice(&stream.echoed);
        for ids in run.into_iter().filter(|ids| !ids.is_empty()) {
            self.fed(self.commands.call(ids), &listed, stream);
        }
    }

    /// A command of `find` or `xargs`, which is given more files than it names.
    fn fed(&mut self, mut call: Call<'f>, listed: &[String], stream: &mut Stream) {
        if call
            .script
            .is_some_and(|script| script.split(' ').any(|word| programs::EDITORS.contains(&word)))
        {
            for file in listed {
                self.readers.inspect(file, &call.reader);
            }
        }
        if call.how == Use::Copies {
            for (source, target) in listed.iter().flat_map(|source| Some((source, call.paths.last()?))) {
                self.readers.paths.transfer(source, target);
            }
        }
        call.files.splice(0..0, listed.iter().cloned());
        if listed.is_empty() && call.how.is_filter() {
            stream.origins.push(SOMEWHERE.to_owned());
        }
        self.program(call, stream);
    }

    fn program(&mut self, call: Call<'f>, stream: &mut Stream) {
        if let Some(script) = call.script {
            let input = if stream.is_consumed {
                Vec::new()
            } else {
                stream.sources.clone()
            };
            for target in self.inner_script(&self.commands.with_variables(&call, script), input) {
                self.store(stream, &target, false);
            }
            return;
        }
        // Those of the file that is fixed are opened as layers.
        if call.runs_input
            && self.readers.is_of_other_file()
            && !stream.is_run
            && let Some(text) = stream.text()
        {
            self.inner_script(text, Vec::new());
            stream.is_run = true;
        }
        self.readers.add_places(&call);
        if call.how == Use::Passes || call.how.is_filter() {
            stream.origins.extend(call.paths.iter().map(|path| (*path).to_owned()));
        }
        if ["curl", "wget"].contains(&call.name()) {
            stream.is_downloaded = true;
            let names = call.ids.iter().map(|word| self.commands.file(*word));
            self.readers.downloads.extend(names);
            stream.download(self.readers, &call);
        }
        if programs::builds(&call.words) {
            self.readers.builder.get_or_insert(call.reader.clone());
        }
        let rendered = self.readers.add_deployment(self.commands, &call);
        self.use_text(call, stream);
        if let Some((rendered, origin)) = rendered {
            if stream.is_consumed {
                *stream = Stream::default();
            }
            stream.sources.push(rendered);
            stream.origins.push(origin);
        }
    }

    fn use_text(&mut self, call: Call<'f>, stream: &mut Stream) {
        match call.how {
            Use::Ignores | Use::Tests | Use::Feeds => {}
            Use::Sources => {
                for file in &call.files {
                    self.readers.uses(file).is_sourced = true;
                }
            }
            Use::Consumes => stream.consume(self.readers),
            Use::Patches => stream.patch(self.readers, &call),
            Use::Prints => self.echo(&call, stream),
            Use::Passes => stream.pass(self.readers, call),
            Use::Tees => {
                let appends = call.has_option(&["-a", "--append"]);
                for path in call.paths {
                    self.store(stream, path, appends);
                }
            }
            Use::Copies => {
                if let Some((target, sources)) = call.files.split_last() {
                    for source in sources {
                        self.readers.copy(source, target);
                    }
                }
            }
            Use::Replaces | Use::Searches | Use::Queries | Use::Filters => {
                let words = self.filled_words(&call);
                stream.filter(self.readers, call, &Vec::from_iter(words.iter().map(String::as_str)));
            }
            Use::Sums => stream.sum(self.readers, &call),
            Use::Unknown => self.unknown_program(call, stream),
        }
    }

    fn unknown_program(&mut self, call: Call, stream: &mut Stream) {
        if ["read", "mapfile", "readarray"].contains(&call.name()) {
            for variable in &call.files {
                self.readers.copy(READ_LINES, &format!("${variable}"));
            }
        }
        if self.readers.is_of_other_file() && self.functions.has(call.name()) {
            // Its body has been followed, with these names for its arguments.
            for (place, word) in call.ids.iter().enumerate().skip(1) {
                self.readers.add_list(self.commands, &place.to_string(), &[*word]);
                self.readers.copy(&self.commands.file(*word), &file_name("$@"));
            }
            if self.functions.may_filter(call.name()) {
                match self.functions.short_body(call.name()) {
                    Some(_) if stream.is_consumed || stream.sources.is_empty() => {}
                    Some(body) if stream.spelled.is_none() => drop(self.inner_script(body, stream.sources.clone())),
                    _ => stream.hand_over_input(self.readers, &call),
                }
            }
        } else if !self.commands.may_be_prose {
            stream.hand_over(self.readers, &call);
            // A script that is found to do no harm may still print the files.
            if self.readers.is_of_other_file() && call.name().ends_with(".sh") {
                stream.open(&call.files);
            }
        }
        if self.functions.has(call.name()) {
            let output = format!("{}()", call.name());
            stream.sources.push(output.clone());
            stream.call = Some(output);
            stream.inserted.push(Joins::name_of_function(call.name()));
        }
        stream.is_opaque |= stream.spelled.is_none();
        if stream.writer.is_empty() {
            stream.writer = call.reader;
        }
    }

    fn open_function(&mut self, name: &'f str) {
        self.function = Some(name);
        self.last_printed = None;
    }

    fn echo(&mut self, call: &Call, stream: &mut Stream) {
        let Call { ids, words, .. } = call;
        let is_option = |word: &&&str| ["-n", "-e", "-ne", "-en", "--"].contains(word);
        let first = 1 + words[1..].iter().take_while(is_option).count();
        self.joins.add_operands(self.readers, call, first);
        let inserted = ids[first..].iter().flat_map(|word| self.joins.texts_in(*word));
        stream.inserted.extend(inserted.map(|(name, _)| name));
        let text = words[first..].join(" ");
        let ends_line = match call.name() {
            "echo" => !words[1..first].iter().any(|option| option.contains('n')),
            _ => words
                .get(first)
                .is_some_and(|format| format.ends_with("\\n") || format.ends_with('\n')),
        };
        let text = text.strip_prefix("%s\\n ").unwrap_or(&text).to_owned();
        let is_unfinished = !ends_line || text.ends_with('\\');
        let commands = self.commands;
        let span = commands.span(ids[0]).start..commands.span(ids[ids.len() - 1]).end;
        // A variable may hold a whole manifest.
        let is_variable = |word: &&usize| commands.value(**word).chars().all(stand_in::is_unknown);
        let variables = ids[first..].iter().filter(is_variable);
        for variable in variables.map(|word| commands.file(*word)) {
            stream.echo(variable);
        }
        stream
            .listed
            .extend(call.files.iter().filter(|file| file.contains('*')).cloned());
        self.spell(stream, span, text, &call.reader);
        if let Some(spelled) = &stream.spelled {
            self.readers.uses(&spelled.name).is_unfinished = is_unfinished;
        }
    }

    /// Returns the paths that it writes to.
    fn inner_script(&mut self, text: &str, input: Vec<String>) -> Vec<String> {
        if self.depth == MAX_DEPTH {
            self.readers.add_code(text, DEEP_SCRIPT);
            self.readers.add_unread(text);
            for source in &input {
                self.readers.hand_over(source, DEEP_SCRIPT);
            }
            return Vec::new();
        }
        let commands = Commands {
            text,
            script: &shell::split(text),
            may_be_prose: self.commands.may_be_prose,
        };
        Follower::run(self.readers, commands, input, self.depth + 1).targets
    }
}
