//! Sets of things that belong together, merged pair by pair.

/// Things are numbers. One that was never joined to another is a set of its own.
#[derive(Default)]
pub struct Partition {
    parents: Vec<usize>,
}

impl Partition {
    /// The least member of this one's set.
    pub fn leader(&mut self, mut member: usize) -> usize {
        self.parents.extend(self.parents.len()..=member);
        while self.parents[member] != member {
            self.parents[member] = self.parents[self.parents[member]];
            member = self.parents[member];
        }
        member
    }

    pub fn join(&mut self, one: usize, other: usize) {
        let leaders = [self.leader(one), self.leader(other)];
        self.parents[leaders[0].max(leaders[1])] = leaders[0].min(leaders[1]);
    }
}
