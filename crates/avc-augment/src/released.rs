//! Earlier names, which programs written against a release still use.

#[doc(hidden)]
pub use crate::AugmenterBuilder as Builder;
#[doc(hidden)]
pub use crate::BlendRecipe as Recipe;
