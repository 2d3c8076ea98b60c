//! Disjoint sets.

/// The numbers below some bound, each in one set.
pub(super) struct DisjointSets(Vec<usize>);

impl DisjointSets {
    /// Every number alone.
    pub fn new(len: usize) -> DisjointSets {
        DisjointSets((0..len).collect())
    }

    /// The smallest number in the same set.
    pub fn find(&mut self, mut n: usize) -> usize {
        while self.0[n] != n {
            self.0[n] = self.0[self.0[n]];
            n = self.0[n];
        }
        n
    }

    /// Returns whether they were apart.
    pub fn join(&mut self, a: usize, b: usize) -> bool {
        let (a, b) = (self.find(a), self.find(b));
        self.0[a.max(b)] = a.min(b);
        a != b
    }

    /// Numbers the sets from 0, in order of their smallest members. Returns each member's number, and how many there are.
    pub fn labels(&mut self) -> (Vec<usize>, usize) {
        let mut labels = Vec::with_capacity(self.0.len());
        let mut count = 0;
        for n in 0..self.0.len() {
            let root = self.find(n);
            labels.push(if root == n { count } else { labels[root] });
            count += usize::from(root == n);
        }
        (labels, count)
    }
}
