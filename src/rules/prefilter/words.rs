//! Finds any of a few hundred words in a text.
//!
//! A multi-pattern automaton does the same job, but building one takes longer than checking a small file, and it
//! scans more slowly.

const BUCKETS: usize = 1 << 14;

/// Where a text must begin to count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Start {
    Anywhere,
    OfWord,
}

impl Start {
    fn can_follow(self, before: &[u8]) -> bool {
        match (self, before) {
            // The letter of an escape, such as `\n`, begins no word.
            (Self::Anywhere, _) | (Self::OfWord, [] | [.., b'\\', _]) => true,
            (Self::OfWord, [.., last]) => !last.is_ascii_alphabetic(),
        }
    }
}

#[derive(Debug)]
struct Word {
    text: Box<str>,
    start: Start,
    bucket: usize,
    number: usize,
}

#[derive(Debug, Default)]
pub(super) struct Words {
    /// In order of their buckets, once they are indexed.
    words: Vec<Word>,
    /// For each bucket, one more than the index of its first word.
    firsts: Vec<u16>,
}

#[inline]
fn bucket(start: &[u8; 4]) -> usize {
    (u32::from_le_bytes(*start).wrapping_mul(0x9E37_79B1) >> (32 - BUCKETS.ilog2())) as usize
}

impl Words {
    /// The word's number, which is `next` if it is new.
    pub fn add(&mut self, text: &str, start: Start, next: usize) -> usize {
        if let Some(known) = self
            .words
            .iter()
            .find(|word| *word.text == *text && word.start == start)
        {
            return known.number;
        }
        self.words.push(Word {
            text: text.into(),
            start,
            bucket: text.as_bytes().first_chunk().map_or(0, bucket),
            number: next,
        });
        next
    }

    /// Ends the adding.
    pub fn index(&mut self) {
        self.words.sort_by_key(|word| word.bucket);
        self.firsts = vec![0; BUCKETS];
        for (index, word) in self.words.iter().enumerate().rev() {
            self.firsts[word.bucket] = index as u16 + 1;
        }
    }

    /// Calls `found` with the number of each word in the text.
    pub fn find(&self, bytes: &[u8], mut found: impl FnMut(usize)) {
        let Some(firsts) = self.firsts.first_chunk::<BUCKETS>() else {
            return;
        };
        let mut at = 0;
        while let Some(skipped) = bytes[at..].array_windows().position(|start| firsts[bucket(start)] != 0) {
            let (before, rest) = bytes.split_at(at + skipped);
            at += skipped + 1;
            let own_bucket = rest.first_chunk().map_or(0, bucket);
            for word in &self.words[usize::from(firsts[own_bucket]) - 1..] {
                if word.bucket != own_bucket {
                    break;
                }
                let text = word.text.as_bytes();
                let is_here = rest.get(text.len() - 1) == text.last() && rest.starts_with(text);
                if is_here && word.start.can_follow(before) {
                    found(word.number);
                }
            }
        }
    }
}
