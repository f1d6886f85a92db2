//! A list of strings, however a test writes it.

/// One string, or an array, slice or vector of them. An empty array needs no type.
pub trait Words {
    /// The strings.
    fn words(&self) -> Vec<&str>;
}

impl Words for str {
    fn words(&self) -> Vec<&str> {
        vec![self]
    }
}

impl Words for String {
    fn words(&self) -> Vec<&str> {
        vec![self]
    }
}

impl<const N: usize> Words for [&str; N] {
    fn words(&self) -> Vec<&str> {
        self.to_vec()
    }
}

impl<S: AsRef<str>> Words for [S] {
    fn words(&self) -> Vec<&str> {
        self.iter().map(S::as_ref).collect()
    }
}

impl<S: AsRef<str>> Words for Vec<S> {
    fn words(&self) -> Vec<&str> {
        self[..].words()
    }
}

impl<W: Words + ?Sized> Words for &W {
    fn words(&self) -> Vec<&str> {
        W::words(self)
    }
}
