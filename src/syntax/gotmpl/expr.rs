//! The expression inside an action.

#[derive(Clone, Debug, PartialEq)]
pub enum Expr<'s> {
    /// A string, and the offset of its text if it stands in the source as it is.
    String(std::borrow::Cow<'s, str>, Option<usize>),
    /// A number, `true`, `false` or `nil`.
    Constant(&'s str),
    Dot,
    Variable(&'s str),
    /// Fields of something, as written after it: `.Values.image`.
    Fields(Box<Expr<'s>>, &'s str),
    /// A function, with a piped value as its last argument.
    Call(&'s str, Vec<Expr<'s>>),
    /// A method, such as `.Capabilities.APIVersions.Has`.
    Method(Box<Expr<'s>>, Vec<Expr<'s>>),
}

const MAX_NESTING: usize = 64;

/// The end of the string that starts at `start`, past its closing quote.
pub(super) fn string_end(source: &str, start: usize) -> Option<usize> {
    let bytes = source.as_bytes();
    let (quote, mut at) = (bytes[start], start + 1);
    loop {
        match *bytes.get(at)? {
            byte if byte == quote => return Some(at + 1),
            b'\n' if quote != b'`' => return None,
            b'\\' if quote != b'`' => at += 2,
            _ => at += 1,
        }
    }
}

pub(super) struct Reader<'s> {
    /// The source up to the end of the action.
    pub source: &'s str,
    pub at: usize,
}

impl<'s> Reader<'s> {
    fn rest(&mut self) -> &'s str {
        let rest = self.source[self.at..].trim_start();
        self.at = self.source.len() - rest.len();
        rest
    }

    fn word(&mut self) -> &'s str {
        let rest = &self.source[self.at..];
        let end = rest
            .find(|c: char| !(c.is_alphanumeric() || matches!(c, '_' | '.' | '$' | '-' | '+')))
            .unwrap_or(rest.len());
        self.at += end;
        &rest[..end]
    }

    /// Reads `word` if it comes next.
    pub fn keyword(&mut self, word: &str) -> bool {
        let found = self
            .rest()
            .strip_prefix(word)
            .is_some_and(|tail| !tail.starts_with(|c: char| c.is_alphanumeric() || c == '_'));
        self.at += if found { word.len() } else { 0 };
        found
    }

    /// Reads `$a, $b :=` or `$a =`. Returns the names, and whether they are new.
    pub fn declaration(&mut self) -> (Vec<&'s str>, bool) {
        let (start, mut names) = (self.at, Vec::new());
        while self.rest().starts_with('$') {
            names.push(self.word());
            let rest = self.rest();
            let Some(sign) = [":=", "=", ","].into_iter().find(|sign| rest.starts_with(sign)) else {
                break;
            };
            self.at += sign.len();
            if sign != "," {
                return (names, sign == ":=");
            }
        }
        self.at = start;
        (Vec::new(), false)
    }

    /// Reads a pipeline that takes up the rest of the action.
    pub fn whole(&mut self) -> Option<Expr<'s>> {
        self.pipeline(0).filter(|_| self.rest().is_empty())
    }

    fn pipeline(&mut self, mut depth: usize) -> Option<Expr<'s>> {
        let mut piped = None;
        loop {
            depth += 1;
            let head = self.operand(depth).filter(|_| depth <= MAX_NESTING)?;
            let mut arguments = Vec::new();
            while !matches!(self.rest().bytes().next(), None | Some(b'|' | b')')) {
                arguments.push(self.operand(depth)?);
            }
            arguments.extend(piped);
            let command = match head {
                _ if arguments.is_empty() => head,
                Expr::Call(name, own) if own.is_empty() => Expr::Call(name, arguments),
                _ => Expr::Method(Box::new(head), arguments),
            };
            if !self.rest().starts_with('|') {
                return Some(command);
            }
            self.at += 1;
            piped = Some(command);
        }
    }

    pub fn operand(&mut self, depth: usize) -> Option<Expr<'s>> {
        let with_fields = |base: Expr<'s>, fields: &'s str| {
            if fields.len() > 1 {
                Expr::Fields(Box::new(base), fields)
            } else {
                base
            }
        };
        match self.rest().bytes().next().filter(|_| depth <= MAX_NESTING)? {
            quote @ (b'"' | b'`' | b'\'') => {
                let (start, end) = (self.at, string_end(self.source, self.at)?);
                self.at = end;
                let inner = &self.source[start + 1..end - 1];
                Some(match quote != b'`' && inner.contains('\\') {
                    true => Expr::String(
                        serde_json::from_str::<String>(&self.source[start..end]).map_or(inner.into(), Into::into),
                        None,
                    ),
                    false => Expr::String(inner.into(), Some(start + 1)),
                })
            }
            b'(' => {
                self.at += 1;
                self.declaration();
                let inner = self.pipeline(depth).filter(|_| self.rest().starts_with(')'))?;
                self.at += 1;
                let fields = if self.source[self.at..].starts_with('.') {
                    self.word()
                } else {
                    ""
                };
                Some(with_fields(inner, fields))
            }
            first => {
                let word = Some(self.word()).filter(|word| !word.is_empty())?;
                let (name, fields) = word.split_at(word.find('.').unwrap_or(word.len()));
                Some(match first {
                    b'.' => with_fields(Expr::Dot, word),
                    b'$' => with_fields(Expr::Variable(name), fields),
                    b'0'..=b'9' | b'-' | b'+' => Expr::Constant(word),
                    _ if matches!(word, "true" | "false" | "nil") => Expr::Constant(word),
                    _ => with_fields(Expr::Call(name, Vec::new()), fields),
                })
            }
        }
    }
}
