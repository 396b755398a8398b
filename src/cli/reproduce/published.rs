//! What the TDCS paper reports: its keyword lists, with Porter stems restored to words, and its figures.

use tdcs::model::Space;
use tdcs::topic::Method;

/// A method in a space.
pub struct MethodConfig {
    pub name: &'static str,
    pub method: Method,
    pub space: Space,
}

pub const ALGORITHM_ONE: MethodConfig =
    MethodConfig { name: "Algorithm 1", method: Method::Paper, space: Space::Smooth };
pub const DEFAULT: MethodConfig =
    MethodConfig { name: "Default", method: Method::Tdcs, space: Space::Smooth };

/// The first four are the paper's. They have their own matrices, whatever the model's space.
pub const METHOD_CONFIGS: [MethodConfig; 7] = [
    MethodConfig { name: "VSM", method: Method::Vsm, ..DEFAULT },
    MethodConfig { name: "LSI", method: Method::Lsi, ..DEFAULT },
    MethodConfig { name: "GE", method: Method::Ge, ..DEFAULT },
    ALGORITHM_ONE,
    DEFAULT,
    MethodConfig { name: "Default, LSI space", space: Space::Lsi, ..DEFAULT },
    MethodConfig { name: "Default, topic-length space", space: Space::TopicLength, ..DEFAULT },
];

/// The AUC of VSM, LSI, GE/SWIRL and TDCS, as far as the paper gives it.
pub type PublishedAucs = [Option<f64>; 4];

const fn from_aucs([vsm, lsi, ge, tdcs]: [f64; 4]) -> PublishedAucs {
    [Some(vsm), Some(lsi), Some(ge), Some(tdcs)]
}

const fn from_tdcs_auc(auc: f64) -> PublishedAucs {
    [None, None, None, Some(auc)]
}

/// One column of a table: a corpus, its trials, and the paper's figure for each method.
pub struct Benchmark<T> {
    pub corpus: &'static str,
    pub trials: &'static str,
    pub published: T,
}

/// Mean AUCs.
pub const TABLE_4: [Benchmark<PublishedAucs>; 4] = [
    Benchmark { corpus: "movies", trials: "movies-5", published: from_aucs([0.528, 0.545, 0.540, 0.596]) },
    Benchmark { corpus: "movies", trials: "movies-10", published: from_aucs([0.561, 0.572, 0.584, 0.619]) },
    Benchmark { corpus: "20news", trials: "20news", published: from_aucs([0.578, 0.918, 0.891, 0.944]) },
    Benchmark { corpus: "webkb", trials: "webkb", published: from_aucs([0.705, 0.784, 0.802, 0.825]) },
];

pub struct KeywordList(pub &'static str, pub PublishedAucs);

/// Keyword lists for one label.
pub struct Examples {
    pub title: &'static str,
    pub corpus: &'static str,
    pub label: &'static str,
    pub lists: &'static [KeywordList],
}

pub const TABLE_5: Examples = Examples {
    title: "Tables 5 and 6: film reviews",
    corpus: "movies",
    label: "positive",
    lists: &[
        KeywordList("talent, cool, always, laugh, great", from_aucs([0.508, 0.502, 0.510, 0.627])),
        KeywordList("heartfelt, high, esteem, worth, provocative", from_aucs([0.514, 0.506, 0.510, 0.518])),
        KeywordList("oscar, unique, easily, touch, esteem", from_aucs([0.580, 0.671, 0.647, 0.803])),
        KeywordList(
            "worth, inspire, entertain, great, amazing, unique, emotion, success, astound, imagine",
            from_aucs([0.611, 0.626, 0.642, 0.743]),
        ),
        KeywordList(
            "love, modern, interest, nice, award, acclaim, top, success, excruciatingly, captivate",
            from_aucs([0.551, 0.564, 0.610, 0.664]),
        ),
        KeywordList(
            "heartwarming, must, incredible, adventure, touch, special, representation, excellent, provocative, funny",
            from_aucs([0.550, 0.568, 0.594, 0.647]),
        ),
    ],
};

pub const TABLE_7: Examples = Examples {
    title: "Table 7: WebKB",
    corpus: "webkb",
    label: "faculty",
    lists: &[
        KeywordList("teacher, staff, professor, ta, teach", from_tdcs_auc(0.843)),
        KeywordList("advisory, editorial, professional, director, coauthor", from_tdcs_auc(0.851)),
        KeywordList("teach, experience, education, department, email, graduate", from_tdcs_auc(0.712)),
        KeywordList("teacher, professor, career, job, faculty, department, staff", from_tdcs_auc(0.860)),
    ],
};

pub const TABLE_8: Examples = Examples {
    title: "Table 8: 20 Newsgroups",
    corpus: "20news",
    label: "rec.autos",
    lists: &[
        KeywordList("gear, bumper, chrysler, mazda, overpass", [None; 4]),
        KeywordList("sedan, clutch, jetta, ferrari, dealer", [None; 4]),
    ],
};

/// The expanded keywords of Table 8's lists.
pub const TABLE_9: [&str; 2] = [
    "car, opel, detector, owner, version, price, clutch, engine, color, nissan, auto, dealer, manual, ford, \
     widget, model, drive, oil, toyota, speed",
    "car, version, detector, engine, clutch, nissan, drive, auto, opel, ford, dealer, oil, honda, model, mile, \
     bmw, toyota, speed, insurance, audi",
];

/// The microseconds that VSM, LSI and TDCS take.
pub const TABLE_10: [Benchmark<[f64; 3]>; 3] = [
    Benchmark { corpus: "20news", trials: "20news", published: [74_500.0, 896.0, 129.0] },
    Benchmark { corpus: "webkb", trials: "webkb", published: [9_600.0, 230.0, 56.9] },
    Benchmark { corpus: "movies", trials: "movies-5", published: [9_000.0, 178.0, 46.1] },
];
