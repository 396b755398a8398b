//! A topic's length and direction: Equations 1 and 2 of Rennie's "Topics".

use rayon::prelude::*;

use super::function::get_sample_range;
use super::ranker::Ranker;
use crate::Result;
use crate::ids::TermId;
use crate::linalg::vector::{dot, normalize_vector};
use crate::topic::params::GEOMETRY_PSEUDOCOUNT;

const MIN_TERMS_PER_TASK: usize = 256;

/// The term distribution of the documents that match a topic, as a point in Euclidean space.
#[derive(Clone, Debug, PartialEq)]
pub struct TopicGeometry {
    /// Relative to the uniform distribution, as in Rennie's paper. Mostly reflects frequent terms.
    pub from_uniform: LogRatioVector,
    /// Relative to the corpus's distribution. Its length measures how distinctive the topic is.
    pub from_corpus: LogRatioVector,
}

/// A distribution's natural parameters: its log rates, minus their mean.
#[derive(Clone, Debug, PartialEq)]
pub struct LogRatioVector {
    /// Their Euclidean norm. It grows with the vocabulary, so compare it within one model only.
    pub length: f32,
    /// The unit vector, with an entry for each feature. All zeros if the length is 0.
    pub direction: Vec<f32>,
}

struct DocumentFrequency {
    in_matches: usize,
    in_sample: usize,
}

impl TopicGeometry {
    /// The geometry of the matching documents in a sample of the fit documents.
    ///
    /// A term's rate is the corpus's, times (c + 3) / (e + 3) for a document frequency c where the corpus
    /// predicts e. So a topic that matches nothing, or everything, has the corpus's distribution.
    pub fn from_ranker(ranker: &Ranker) -> Result<Self> {
        let model = ranker.get_model();
        let sample = get_sample_range(model);
        let match_flags = ranker.score_documents(sample)?.to_match_flags();
        let count_documents = |index| {
            let postings = model.get_postings(TermId::new(index))?;
            let postings = postings.iter_range(sample);
            let in_matches = postings.clone().filter(|posting| match_flags[posting.document]).count();
            Ok(DocumentFrequency { in_matches, in_sample: postings.len() })
        };
        let terms = (0..model.get_vocabulary().get_feature_count()).into_par_iter();
        let counts =
            terms.with_min_len(MIN_TERMS_PER_TASK).map(count_documents).collect::<Result<Vec<_>>>()?;
        let match_total: usize = counts.iter().map(|count| count.in_matches).sum();
        let sample_total: usize = counts.iter().map(|count| count.in_sample).sum();
        let fraction = match_total as f32 / sample_total.max(1) as f32;
        let lifts = counts.iter().map(|count| {
            (count.in_matches as f32 + GEOMETRY_PSEUDOCOUNT)
                / (fraction * count.in_sample as f32 + GEOMETRY_PSEUDOCOUNT)
        });
        let rates =
            counts.iter().zip(lifts.clone()).map(|(count, lift)| count.in_sample.max(1) as f32 * lift);
        Ok(Self {
            from_uniform: LogRatioVector::from_rates(rates),
            from_corpus: LogRatioVector::from_rates(lifts),
        })
    }

    /// The angle between two topics of one model, relative to the corpus's distribution, in degrees:
    /// 0 for the same terms, about 90 for unrelated ones. `None` if either has length 0.
    pub fn compute_angle(&self, other: &Self) -> Option<f32> {
        self.from_corpus.compute_angle(&other.from_corpus)
    }
}

impl LogRatioVector {
    /// Transforms a distribution, given as positive rates on any scale.
    pub fn from_rates(rates: impl IntoIterator<Item = f32>) -> Self {
        let mut direction: Vec<f32> = rates.into_iter().map(f32::ln).collect();
        let mean = direction.iter().map(|&log| f64::from(log)).sum::<f64>() / direction.len() as f64;
        direction.iter_mut().for_each(|log| *log -= mean as f32);
        let length = dot(&direction, &direction).sqrt();
        normalize_vector(&mut direction);
        Self { length, direction }
    }

    /// The angle in degrees. `None` if either vector has length 0, or their dimensions differ.
    pub fn compute_angle(&self, other: &Self) -> Option<f32> {
        (self.length > 0.0 && other.length > 0.0 && self.direction.len() == other.direction.len())
            .then(|| dot(&self.direction, &other.direction).clamp(-1.0, 1.0).acos().to_degrees())
    }
}
