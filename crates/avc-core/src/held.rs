use std::ops::Deref;
use std::sync::Arc;

/// A value that is borrowed or shared, so that one type serves both a scope and a thread.
#[derive(Debug)]
pub enum Held<'a, T> {
    /// It lives in the caller's scope.
    Borrowed(&'a T),
    /// It lives as long as its last holder.
    Shared(Arc<T>),
}

impl<T> Clone for Held<'_, T> {
    fn clone(&self) -> Self {
        match self {
            Self::Borrowed(value) => Self::Borrowed(value),
            Self::Shared(value) => Self::Shared(value.clone()),
        }
    }
}

impl<T> Deref for Held<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        match self {
            Self::Borrowed(value) => value,
            Self::Shared(value) => value,
        }
    }
}
