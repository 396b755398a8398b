//! Seeded synthetic corpora whose subjects are known.

use fastrand::Rng;
use serde_json::json;
use tdcs::Document;

/// A label and its space-separated vocabulary.
#[derive(Clone, Copy)]
pub struct Subject {
    pub label: &'static str,
    pub words: &'static str,
}

/// Document `index` belongs to subject `index % subjects.len()`.
pub struct CorpusSpec {
    pub subjects: &'static [Subject],
    /// Words that belong to no subject.
    filler_words: &'static str,
    seed: u64,
    format_id: fn(&str, usize) -> String,
    generate_text: fn(&Self, &mut Rng, usize) -> String,
}

impl CorpusSpec {
    /// Labeled documents. A larger `document_count` gives the same ones first.
    pub fn generate_documents(&self, document_count: usize) -> Vec<Document> {
        let mut rng = Rng::with_seed(self.seed);
        let generate_document = |index| {
            let label = self.get_subject(index).label;
            let text = (self.generate_text)(self, &mut rng, index);
            Document { labels: vec![label.into()], ..Document::new((self.format_id)(label, index), text) }
        };
        (0..document_count).map(generate_document).collect()
    }

    pub fn generate_json_lines(&self, document_count: usize, is_labeled: bool) -> String {
        let format_line = |Document { id, text, labels, .. }| match is_labeled {
            true => format!("{}\n", json!({"id": id, "label": labels[0], "text": text})),
            false => format!("{}\n", json!({"id": id, "text": text})),
        };
        self.generate_documents(document_count).into_iter().map(format_line).collect()
    }

    fn get_subject(&self, index: usize) -> Subject {
        self.subjects[index % self.subjects.len()]
    }

    fn sample_subject(&self, rng: &mut Rng) -> Subject {
        self.subjects[rng.usize(..self.subjects.len())]
    }
}

fn sample_word(rng: &mut Rng, words: &'static str) -> &'static str {
    rng.choice(Vec::from_iter(words.split_whitespace())).unwrap()
}

/// Cars and bikes share words, one word in four is from a random subject, and some documents are very
/// short, so that no topic is perfect.
pub const NOISY_CORPUS: CorpusSpec = CorpusSpec {
    subjects: &[
        Subject {
            label: "cars",
            words: "car sedan bumper windscreen boot dashboard seatbelt wagon engine tyre brake repair garage \
                    fuel",
        },
        Subject {
            label: "bikes",
            words: "motorcycle helmet rider saddle handlebar visor chain leathers engine tyre brake repair \
                    garage fuel",
        },
        Subject {
            label: "food",
            words: "soup bread oven butter onion recipe flour garlic salt kitchen dinner pepper roast cheese",
        },
        Subject {
            label: "space",
            words: "orbit rocket planet comet launch moon telescope galaxy probe crater satellite star mars solar",
        },
        Subject {
            label: "music",
            words: "guitar piano chord melody drum singer concert violin rhythm album choir tempo song band",
        },
    ],
    filler_words: "today people good little often really thing place morning friend week again story point \
                   the and of with from a to in",
    seed: 7,
    format_id: |_, index| format!("d{index}"),
    generate_text: |spec, rng, index| {
        let words = (0..rng.usize(4..30)).map(|_| {
            let noise_words = spec.sample_subject(rng).words;
            let pools = [spec.get_subject(index).words, spec.filler_words, spec.filler_words, noise_words];
            let pool = pools[rng.usize(..pools.len())];
            sample_word(rng, pool)
        });
        Vec::from_iter(words).join(" ")
    },
};

/// Two thirds of a document's words are from its own subject. The labels are those of the paper's topics.
pub const PLANTED_CORPUS: CorpusSpec = CorpusSpec {
    subjects: &[
        Subject { label: "rec.autos", words: "gear bumper mazda sedan clutch dealer engine wheel" },
        Subject { label: "faculty", words: "teacher staff professor director career lecture tenure campus" },
        Subject { label: "positive", words: "talent laugh oscar award touch worth plot actor" },
    ],
    filler_words: "",
    seed: 7,
    format_id: |_, index| index.to_string(),
    generate_text: |spec, rng, index| {
        let words = (0..rng.usize(8..20)).map(|_| {
            let subject = if rng.bool() { spec.get_subject(index) } else { spec.sample_subject(rng) };
            sample_word(rng, subject.words)
        });
        Vec::from_iter(words).join(" ")
    },
};

/// Subjects that do not overlap, with stop words between the words.
pub const CITY_CORPUS: CorpusSpec = CorpusSpec {
    subjects: &[
        Subject { label: "water", words: "leak pipe drain flood sewer tap valve puddle gutter hydrant" },
        Subject {
            label: "roads",
            words: "pothole asphalt kerb lane junction traffic signal crossing tarmac bollard",
        },
        Subject {
            label: "parks",
            words: "swing bench lawn hedge pond playground flowers squirrel gardener picnic",
        },
    ],
    filler_words: "please street week morning council neighbour again corner today house",
    seed: 1,
    format_id: |_, index| format!("d{index}"),
    generate_text: |spec, rng, index| {
        let pools = [spec.get_subject(index).words, spec.filler_words].repeat(4);
        Vec::from_iter(pools.into_iter().map(|pool| sample_word(rng, pool))).join(" and the ")
    },
};

/// Ids start with the label, as in `cars-12`, and each text ends with a unique word, as in `serial12`.
pub const HOBBY_CORPUS: CorpusSpec = CorpusSpec {
    subjects: &[
        Subject {
            label: "cars",
            words: "engine clutch gearbox bumper sedan brake tyre exhaust radiator dealer mileage piston",
        },
        Subject {
            label: "boats",
            words: "harbour anchor sail mast rudder keel tide mooring hull deck buoy skipper",
        },
        Subject {
            label: "baking",
            words: "flour yeast dough oven crust butter sugar loaf pastry whisk icing sponge",
        },
        Subject {
            label: "stars",
            words: "planet comet orbit galaxy telescope nebula eclipse lunar solar meteor crater quasar",
        },
    ],
    filler_words: "today week friend price question morning small large idea town paper answer",
    seed: 7,
    format_id: |label, index| format!("{label}-{index}"),
    generate_text: |spec, rng, index| {
        let noise_words = spec.sample_subject(rng).words;
        let pools =
            [&[spec.get_subject(index).words; 5][..], &[noise_words; 2], &[spec.filler_words; 4]].concat();
        let text = Vec::from_iter(pools.into_iter().map(|pool| sample_word(rng, pool))).join(" ");
        format!("{text} serial{index}")
    },
};
