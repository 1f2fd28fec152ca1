//! Runs the network and pools its output.

use rayon::prelude::*;
use rten::{Model, ModelOptions};
use rten_tensor::NdTensor;
use rten_tensor::prelude::*;

use super::vector::add_scaled;
use super::vocabulary::{END, START, Vocabulary};
use super::{DIMENSIONS, TokenId, Vector};
use crate::{Error, Result};

/// The model's published limit, with the start and end markers.
const TOKENS_MAX: usize = 256;

pub(super) struct Transformer {
    model: Model,
}

impl Transformer {
    pub fn load(onnx: Vec<u8>) -> Result<Self> {
        Ok(Self { model: ModelOptions::with_all_ops().load(onnx).map_err(Error::inference)? })
    }

    /// Each text runs alone: the quantised model scales its activations over a whole batch, so in a batch a text's
    /// vector would depend on its neighbours.
    pub fn embed_each(&self, texts: &[&str], vocabulary: &Vocabulary) -> Result<Vec<Vector>> {
        let embed = |text: &&str| {
            let mut tokens = vec![START];
            vocabulary.tokenise(text, TOKENS_MAX, &mut tokens);
            tokens.truncate(TOKENS_MAX - 1);
            tokens.push(END);
            self.mean_pooled(&tokens, tokens.len()).map(Vector::unit)
        };
        rten::thread_pool().run(|| texts.par_iter().map(embed).collect())
    }

    /// For each sequence of `length` tokens, the mean of its tokens' outputs; all laid end to end.
    pub fn mean_pooled(&self, tokens: &[TokenId], length: usize) -> Result<Vec<f32>> {
        let shape = [tokens.len() / length, length];
        let node = |name| self.model.node_id(name).map_err(Error::inference);
        let ids: Vec<i32> = tokens.iter().map(|&token| token as i32).collect();
        let inputs = vec![
            (node("input_ids")?, NdTensor::from_data(shape, ids).into()),
            (node("attention_mask")?, NdTensor::full(shape, 1_i32).into()),
            (node("token_type_ids")?, NdTensor::full(shape, 0_i32).into()),
        ];
        let [output] = self.model.run_n(inputs, [node("last_hidden_state")?], None).map_err(Error::inference)?;
        let output: NdTensor<f32, 3> = output.try_into().map_err(Error::inference)?;

        let mut means = vec![0.0; shape[0] * DIMENSIONS];
        for (at, token) in output.to_slice().chunks(DIMENSIONS).enumerate() {
            add_scaled(&mut means[at / length * DIMENSIONS..][..DIMENSIONS], token, 1.0 / length as f32);
        }
        Ok(means)
    }
}
