//! What runs through a pipeline, and what each sort of program does to it.

use super::commands::Call;
use super::index::{Readers, file_name, value_name};
use super::paths::SOMEWHERE;
use super::programs::{self, REWRITERS, Use};
use super::replacement::Replacement;
use super::{fragments, queries, sed, terms};
use crate::syntax::stand_in;

/// Past this many, the files of a pipeline count as looked into, and are followed no further.
const MAX_SOURCES: usize = 32;

/// A text that the script spells out.
pub(super) struct Spelled {
    pub text: String,
    /// The name that stands for it among files.
    pub name: String,
}

/// A program whose output may be a report on the texts that it is given, or other objects.
struct Processor {
    reader: String,
    texts: Vec<String>,
}

#[derive(Default)]
pub(super) struct Stream {
    /// The files and texts that it is made of.
    pub sources: Vec<String>,
    /// Those of them that are words, of which it holds the values: a text, or only the name of a file.
    pub echoed: Vec<String>,
    /// The paths of those files, as they are written.
    pub origins: Vec<String>,
    /// The files whose paths it holds, and not their texts.
    pub listed: Vec<String>,
    /// What a function, a subshell or an expansion has put into it, by the names of those outputs.
    pub inserted: Vec<String>,
    /// The last of those texts.
    pub spelled: Option<Spelled>,
    /// The function whose output it is.
    pub call: Option<String>,
    /// The last that it went through.
    processor: Option<Processor>,
    /// Who put something into it.
    pub writer: String,
    pub is_consumed: bool,
    pub is_stored: bool,
    /// A filter works on its files in place, or only tests them.
    pub is_silent: bool,
    pub is_downloaded: bool,
    pub is_handed_over: bool,
    /// Its text has been followed as a script.
    pub is_run: bool,
    /// It holds something that the script does not spell out.
    pub is_opaque: bool,
}

impl Stream {
    pub fn text(&self) -> Option<&str> {
        self.spelled.as_ref().map(|spelled| spelled.text.as_str())
    }

    /// The paths that it may come from. There are none if the script spells it out or downloads it.
    pub fn foreign_origins(&self) -> Vec<String> {
        let is_own_text = self.spelled.is_some() && self.echoed.is_empty() && !self.is_opaque;
        if self.origins.is_empty() && !is_own_text && !self.is_downloaded || self.origins.len() > MAX_SOURCES {
            return vec![SOMEWHERE.to_owned()];
        }
        self.origins.clone()
    }

    pub fn echo(&mut self, word: String) {
        self.sources.push(word.clone());
        self.echoed.push(word);
    }

    /// The names of what a program reads that is piped it.
    fn texts(&self) -> impl Iterator<Item = String> {
        self.sources.iter().map(|source| {
            if self.echoed.contains(source) {
                value_name(source)
            } else {
                source.clone()
            }
        })
    }

    /// The names of the texts in it that the pipeline does not spell out.
    pub fn printed_files(&self) -> impl Iterator<Item = &String> {
        let is_spelled = |name: &String| self.spelled.as_ref().is_some_and(|own| own.name == *name);
        let is_file =
            move |name: &&String| !is_spelled(name) && Some(*name) != self.call.as_ref() && !self.echoed.contains(name);
        self.sources.iter().filter(is_file).chain(&self.inserted)
    }

    /// Adds the texts of files.
    pub fn open(&mut self, files: &[String]) {
        self.echoed.retain(|word| !files.contains(word));
        self.sources.extend_from_slice(files);
    }

    /// Keeps the work on each further command bounded.
    pub fn shed_sources(&mut self, readers: &mut Readers, reader: &str) {
        let surplus = self.sources.len().saturating_sub(MAX_SOURCES);
        for source in self.sources.drain(..surplus) {
            readers.inspect(&source, reader);
        }
        for output in self.inserted.drain(..self.inserted.len().saturating_sub(MAX_SOURCES)) {
            readers.inspect(&output, reader);
        }
        self.origins.truncate(MAX_SOURCES);
        self.echoed.truncate(MAX_SOURCES);
    }

    /// `path` is as it is written.
    pub fn store(&mut self, readers: &mut Readers, path: &str, appends: bool) {
        let file = &*file_name(path);
        if ["dev/null", "dev/stderr", "dev/stdout"].contains(&file) {
            return;
        }
        self.is_stored = true;
        if [".yaml", ".yml", ".json"].iter().any(|ending| file.ends_with(ending)) || file.contains('$') {
            self.take_for_objects(readers);
        }
        readers.paths.stored.insert((file.to_owned(), path.to_owned()));
        for origin in &self.origins {
            readers.paths.transfer(origin, path);
        }
        for source in self.sources.iter().chain(&self.inserted) {
            readers.copy(source, file);
        }
        let known = self.text().filter(|_| !self.is_opaque);
        if appends && known.is_some_and(fragments::is_inner_fragment) {
            readers.appended.entry_ref(file).or_insert_with(|| self.writer.clone());
        }
        if appends && known.is_none_or(fragments::continues_document) {
            readers.extend(
                file,
                if self.writer.is_empty() {
                    "A redirection"
                } else {
                    &self.writer
                },
            );
        } else if let Some(text) = self.text() {
            readers.spell_file(file, text);
            if !appends {
                readers.paths.spell(path);
            }
        }
    }

    /// For a client, which gives it to a cluster.
    pub fn consume(&mut self, readers: &mut Readers) {
        self.take_for_objects(readers);
        self.is_consumed = true;
    }

    /// What has come out of a program is objects, so that program has made them.
    fn take_for_objects(&mut self, readers: &mut Readers) {
        if let Some(Processor { reader, texts }) = self.processor.take() {
            for text in texts {
                readers.rewrite(&text, &reader);
            }
        }
    }

    fn process(&mut self, call: &Call) {
        let earlier = self.processor.take().into_iter().flat_map(|processor| processor.texts);
        let texts = self.texts().chain(call.files.iter().cloned()).chain(earlier);
        self.processor = Some(Processor {
            reader: call.reader.clone(),
            texts: texts.take(2 * MAX_SOURCES).collect(),
        });
    }

    /// The URL of a file on a branch may be that of this repository's own.
    pub fn download(&mut self, readers: &mut Readers, call: &Call) {
        let is_of_branch = |url: &&&str| {
            url.contains("raw")
                && ["/main/", "/master/", "/HEAD/", "/$"]
                    .iter()
                    .any(|branch| url.contains(branch))
        };
        for name in call.paths.iter().filter(is_of_branch).map(|url| file_name(url)) {
            for target in call
                .files
                .iter()
                .filter(|file| **file != name && file.contains(['.', '$']))
            {
                readers.copy(&name, target);
            }
            self.sources.push(name);
        }
    }

    /// For `cat`, and for a client's dry run.
    pub fn pass(&mut self, readers: &mut Readers, call: Call) {
        if call.name() != "cat" {
            let files = call.files.into_iter().filter(|file| file.contains(['.', '$']));
            return self.open(&Vec::from_iter(files));
        }
        if call.files.is_empty() {
            return;
        }
        self.open(&call.files);
        self.is_opaque = true;
        readers.joins_glob |= call.files.iter().any(|file| file.contains('*'));
        if self.sources.len() > 1 {
            for source in self.sources.iter().chain(&self.inserted) {
                readers.extend(source, &call.reader);
            }
        }
        self.writer = call.reader;
    }

    /// `words` are the command's, with the values that are known.
    pub fn filter(&mut self, readers: &mut Readers, call: Call, words: &[&str]) {
        if self.is_consumed {
            return;
        }
        // A fix changes a file and its copy alike.
        if let ("diff" | "cmp", [a, b]) = (call.name(), &call.paths[..])
            && readers.paths.are_copies(a, b)
        {
            return;
        }
        let is_query = ["yq", "jq"].contains(&call.name());
        let is_editor = REWRITERS.contains(&call.name())
            || is_query
            || call.name().ends_with("grep") && programs::has_letter(&call.words, &['v']);
        if is_editor {
            let variables = self.echoed.iter().map(|word| value_name(word));
            let paths = match self.origins.is_empty() && !self.echoed.is_empty() {
                true => variables.collect(),
                false => self.foreign_origins(),
            };
            readers.add_sought(&paths, words);
        }
        if programs::is_interpreter(call.name()) {
            let code = call.words.iter().copied().chain(self.text());
            readers.seek_anywhere(code.clone().flat_map(terms::replaced_in_code));
            let strings = code.flat_map(|code| code.split(['"', '\'']));
            for path in strings.filter(|string| string.contains(['.', '/']) && !string.contains(char::is_whitespace)) {
                readers.inspect(&file_name(path), &call.reader);
            }
        }
        if self.sources.is_empty() {
            let prints_nothing = |word: &&str| word.starts_with("-i") || word.starts_with("-q");
            self.is_opaque = !call.words.iter().any(prints_nothing);
            self.is_silent = !self.is_opaque;
            self.writer.clone_from(&call.reader);
        }
        self.open(&call.files);
        self.shed_sources(readers, &call.reader);
        let patterns = patterns_of(words);
        // Code that is given a file may write it anew.
        let rewrites = REWRITERS.contains(&call.name())
            || is_query && queries::may_write_moved_field(&words[1..])
            || programs::is_interpreter(call.name()) && call.files.len() > 1;
        for source in Vec::from_iter(self.texts()).iter().chain(&self.inserted) {
            if let Some(patterns) = &patterns {
                readers.replace_in(source, patterns, &call.reader);
                continue;
            }
            readers.inspect(source, &call.reader);
            if rewrites {
                readers.rewrite(source, &call.reader);
            }
        }
        let is_computed = |word: &&str| word.chars().all(stand_in::is_unknown);
        if patterns.is_none() && (!is_query || words.iter().any(is_computed)) {
            self.process(&call);
        }
        // What comes out are only lines that no safe fix changes.
        if call.how == Use::Searches {
            self.sources.retain(|source| self.echoed.contains(source));
            self.inserted.clear();
        }
    }

    pub fn sum(&mut self, readers: &mut Readers, call: &Call) {
        let listed = self.text().into_iter().flat_map(str::split_whitespace);
        // `a.yaml.sha256` is the checksum of `a.yaml`.
        let stems = call.files.iter().filter_map(|file| Some(file.rsplit_once('.')?.0));
        let listed: Vec<String> = listed.chain(stems).map(file_name).collect();
        for file in call.files.iter().chain(&listed).chain(&self.sources) {
            readers.inspect(file, &call.reader);
        }
        self.is_consumed = true;
    }

    /// A patch is no whole object, so a default or a selector that a fix adds to it would overwrite the live one.
    pub fn patch(&mut self, readers: &mut Readers, call: &Call) {
        for file in call.files.iter().chain(&self.sources) {
            readers.inspect(file, &call.reader);
            // Its operands are what it builds, and where it puts that.
            if call.name() != "kustomize" {
                readers.rewrite(file, &call.reader);
            }
        }
        self.is_consumed = true;
    }

    pub fn hand_over_input(&mut self, readers: &mut Readers, call: &Call) {
        self.is_handed_over = true;
        if !self.is_consumed && !call.runs_input {
            self.process(call);
            for source in &self.sources {
                readers.hand_over(source, &call.reader);
                readers.uses(source).is_piped = true;
            }
        }
    }

    /// Likewise, with the files that a command names.
    pub fn hand_over(&mut self, readers: &mut Readers, call: &Call) {
        self.hand_over_input(readers, call);
        // A shell runs its first operand, and that has been read as a script.
        for (file, path) in call
            .files
            .iter()
            .zip(&call.paths)
            .skip(usize::from(programs::is_shell(call.name())))
        {
            // It may write what it is piped there.
            if let Some(spelled) = self.spelled.as_ref().filter(|_| file.contains(['.', '/'])) {
                readers.copy(&spelled.name, file);
                readers.spell_file(file, &spelled.text);
                // Anything else is more likely the answer to a question.
                if spelled.text.contains([':', '=']) {
                    readers.paths.spell(path);
                }
            }
            readers.hand_over(file, &call.reader);
        }
    }
}

/// All that a filter looks for; `None` if that is not known.
fn patterns_of(words: &[&str]) -> Option<Vec<Replacement>> {
    let arguments = words.get(1..)?;
    match programs::use_of(words) {
        Use::Replaces => sed::replacements(arguments),
        Use::Searches => Some(vec![Replacement::search(queries::searched(arguments)?)]),
        Use::Queries => Some(vec![Replacement::search(queries::queried(arguments)?)]),
        _ => None,
    }
}
