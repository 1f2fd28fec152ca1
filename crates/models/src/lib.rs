//! What does a model make of this text?

mod encoder;
mod error;
pub mod llm;

pub use encoder::{DIMENSIONS, Encoder, EncoderSettings, StaticVectors, TokenId, Vector, dot};
pub use error::{Error, Result};
