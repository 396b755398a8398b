//! A Model2Vec model's token vectors. A word's vector is the sum of its tokens'.

use std::fs::{self, File};
use std::path::Path;

use half::f16;
use memmap2::Mmap;
use safetensors::tensor::TensorInfo;
use safetensors::{Dtype, SafeTensors};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::segmenter::{Segmenter, TokenVocabulary};
use crate::error::{EmbeddingError, Error, Result};

pub const TOKENIZER_FILE: &str = "tokenizer.json";
pub const TENSOR_FILE: &str = "model.safetensors";
/// Static models have 64 to 1,024 dimensions.
const MAX_DIMENSION_COUNT: usize = 4096;
/// The length of a safetensors header precedes it.
const LENGTH_PREFIX_BYTES: usize = 8;

pub struct EmbeddingTable {
    pub segmenter: Segmenter,
    pub dimension_count: usize,
    /// A hash of both files.
    pub fingerprint: String,
    tensors: TensorFile,
    embeddings: TensorInfo,
    /// A model with a quantized vocabulary has a weight and a row index for each token.
    token_weights: Option<TensorInfo>,
    token_rows: Option<TensorInfo>,
}

struct TensorFile {
    bytes: Mmap,
    data_offset: usize,
}

impl TensorFile {
    fn read_value(&self, tensor: &TensorInfo, index: usize) -> f32 {
        let bytes =
            &self.bytes[self.data_offset + tensor.data_offsets.0 + index * tensor.dtype.bitsize() / 8..];
        let value = match tensor.dtype {
            Dtype::F16 => bytes.first_chunk().map(|chunk| f16::from_le_bytes(*chunk).to_f32()),
            Dtype::F32 => bytes.first_chunk().map(|chunk| f32::from_le_bytes(*chunk)),
            Dtype::F64 => bytes.first_chunk().map(|chunk| f64::from_le_bytes(*chunk) as f32),
            Dtype::I8 => bytes.first().map(|byte| f32::from(byte.cast_signed())),
            Dtype::I32 => bytes.first_chunk().map(|chunk| i32::from_le_bytes(*chunk) as f32),
            _ => bytes.first_chunk().map(|chunk| i64::from_le_bytes(*chunk) as f32),
        };
        value.filter(|value| value.is_finite()).unwrap_or(0.0)
    }
}

impl EmbeddingTable {
    pub fn open(directory: &Path) -> Result<Self> {
        let to_error = |file, reason| {
            Error::located(directory.join(file).display(), EmbeddingError::InvalidModel { reason })
        };
        let (json, bytes) = read_files(directory)?;
        let fingerprint = hash_files(&json, &bytes);
        let vocabulary =
            TokenVocabulary::parse(&json).map_err(|error| to_error(TOKENIZER_FILE, error.to_string()))?;
        let (header_size, metadata) =
            SafeTensors::read_metadata(&bytes).map_err(|error| to_error(TENSOR_FILE, error.to_string()))?;
        let find_tensor = |name| metadata.info(name).cloned();
        // Sentence Transformers saves a static model under the second name.
        let embeddings = find_tensor("embeddings").or_else(|| find_tensor("embedding.weight"));
        let embeddings = embeddings.filter(|tensor| matches!(tensor.shape[..], [_, 1..=MAX_DIMENSION_COUNT]));
        let embeddings =
            embeddings.ok_or_else(|| to_error(TENSOR_FILE, "it has no matrix `embeddings`".into()))?;
        let table = Self {
            segmenter: Segmenter::new(vocabulary),
            dimension_count: embeddings.shape[1],
            fingerprint,
            tensors: TensorFile { bytes, data_offset: LENGTH_PREFIX_BYTES + header_size },
            embeddings,
            token_weights: find_tensor("weights"),
            token_rows: find_tensor("mapping"),
        };
        table.validate_tensors().map_err(|reason| to_error(TENSOR_FILE, reason))?;
        Ok(table)
    }

    fn validate_tensors(&self) -> Result<(), String> {
        use Dtype::{F16, F32, F64, I8, I32, I64};
        let token_count = self.segmenter.vocabulary.len();
        let mut per_token = self.token_weights.iter().chain(&self.token_rows);
        let mut dtypes = per_token.clone().chain([&self.embeddings]).map(|tensor| tensor.dtype);
        if let Some(dtype) = dtypes.find(|dtype| ![F16, F32, F64, I8, I32, I64].contains(dtype)) {
            return Err(format!("a tensor has the type {dtype}"));
        }
        if per_token.any(|tensor| tensor.shape != [token_count])
            || (0..token_count).any(|token_id| self.get_row(token_id) >= self.embeddings.shape[0])
        {
            return Err(format!("it does not have a vector for each of {token_count} tokens"));
        }
        Ok(())
    }

    fn get_row(&self, token_id: usize) -> usize {
        self.token_rows.as_ref().map_or(token_id, |rows| self.tensors.read_value(rows, token_id) as usize)
    }

    pub fn add_token_vector(&self, token_id: usize, sum: &mut [f32]) {
        let start = self.get_row(token_id) * self.dimension_count;
        let weight =
            self.token_weights.as_ref().map_or(1.0, |weights| self.tensors.read_value(weights, token_id));
        for (index, value) in (start..).zip(sum) {
            *value += weight * self.tensors.read_value(&self.embeddings, index);
        }
    }

    pub fn add_word_vector(&self, word: &str, sum: &mut [f32]) {
        self.segmenter
            .segment_word(word)
            .into_iter()
            .for_each(|token_id| self.add_token_vector(token_id, sum));
    }
}

/// The fingerprint of the table in `directory`, without parsing it.
pub fn compute_fingerprint(directory: &Path) -> Result<String> {
    read_files(directory).map(|(json, bytes)| hash_files(&json, &bytes))
}

fn read_files(directory: &Path) -> Result<(Vec<u8>, Mmap)> {
    let path = directory.join(TOKENIZER_FILE);
    let json = fs::read(&path).map_err(Error::from_io(path))?;
    let path = directory.join(TENSOR_FILE);
    // SAFETY: the mapping lasts for one build, and the hub's clients never write a file in place.
    let bytes = File::open(&path).and_then(|file| unsafe { Mmap::map(&file) });
    Ok((json, bytes.map_err(Error::from_io(path))?))
}

fn hash_files(json: &[u8], tensors: &[u8]) -> String {
    format!("{:016x}", xxh3_64_with_seed(tensors, xxh3_64(json)))
}
