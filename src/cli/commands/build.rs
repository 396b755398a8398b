//! `tdcs build`

use std::path::PathBuf;

use serde_json::json;
use tdcs::model::Model;
use tdcs::operations::{Warning, open_corpus};

use crate::cli::error::Result;
use crate::cli::flags::SourceFlags;
use crate::cli::output::{print_json, print_text, run_operation};

/// Build a corpus's model and save it
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tdcs build reports.csv -o reports.tdcs
  tdcs build archive.jsonl.gz --sample 100000 --stop-words regards,sincerely -o archive.tdcs")]
pub struct Build {
    /// The corpus, or - for standard input
    corpus: PathBuf,
    /// Where to write the model
    #[arg(short, long, value_name = "MODEL")]
    output: PathBuf,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    flags: SourceFlags,
}

impl Build {
    pub fn run(self) -> Result<()> {
        // SAFETY: no other thread is running yet.
        unsafe { tdcs::platform::release_freed_memory_early() };
        let source = self.flags.resolve_source(&self.corpus)?.source;
        let corpus = run_operation(|context| open_corpus(&source, context))?;
        let path = &self.output;
        let model = run_operation(|context| {
            let model = Model::build_file(corpus, &source.options, path, context.progress)?;
            context.warnings.extend(Warning::from_model(&model, &source.input));
            Ok(model)
        })?;
        let language = model.get_analyzer().get_language();
        let report = json!({
            "documents": model.get_sources().len(),
            "passages": model.get_sources().has_passages().then(|| model.get_documents().len()),
            "terms": model.get_vocabulary().get_feature_count(),
            "concepts": model.get_concepts().len(),
            "labels": model.get_documents().get_labels().len(),
            "language": language,
            "text_columns": model.get_corpus_description().text_columns,
            "embeddings": model.get_pretrained().map(|vectors| &vectors.get_record().name),
        });
        if self.json {
            return print_json(&report);
        }
        let counts =
            ["passages", "labels", "terms", "concepts"].into_iter().filter(|&key| !report[key].is_null());
        let counts = Vec::from_iter(counts.map(|key| format!("{} {key}", report[key]))).join(", ");
        print_text(format!("{}: {} documents ({language}), {counts}", path.display(), report["documents"]))
    }
}
