//! The Rust API that docs/library.md shows. These tests fail mainly by not compiling.

use std::collections::BTreeMap;
use std::sync::Mutex;

use tdcs::topic::Distillation;
use tdcs::{Corpus, Definition, Distiller, Document, Model, ModelOptions, QUIET, Scorer, Source, Topic};
#[allow(unused_imports, reason = "the import checks that the paths exist")]
use tdcs::{eval, export, scoring::write_scores, session::Session};

use crate::sandbox::Sandbox;

fn distill_water_topic(source: &Source) -> tdcs::Result<Topic> {
    let distiller = Distiller::new(source.open_with(None, QUIET)?.model);
    let definition = Definition::new("water", ["leak", "pipe", "storm drain", "-bus"])?;
    let distillation: Distillation = distiller.distill(&definition)?;
    distillation.topic()
}

/// Compiled but not run, because `Source::open` writes to the user's cache.
#[expect(dead_code)]
fn open_with_user_cache(source: &Source) -> tdcs::Result<Distiller> {
    source.open(&|stage, done| println!("{} {}", stage.to_uppercase(), done.min(1.0)))?;
    Ok(Distiller::new(source.open(QUIET)?.model))
}

#[test]
fn scores_corpus_with_distilled_topic() -> tdcs::Result<()> {
    let source = Source::demo();
    let topic = distill_water_topic(&source)?;
    assert!(topic.score("Sewage floods the cellar") > topic.score("The tram was late again"));
    let mut lines = Vec::new();
    tdcs::for_each_score(source.corpus()?, &[topic], |document, scores| {
        lines.push(format!("{} {:.2}", document.id, scores[0]));
        Ok(())
    })?;
    assert!(lines.len() == 840 && lines[0].starts_with("r001 "));
    Ok(())
}

#[test]
fn scores_texts_with_saved_topic() -> tdcs::Result<()> {
    let sandbox = Sandbox::new();
    let mut source = Source::at(sandbox.get_path("demo.jsonl"))?;
    source.read.encoding = Some("utf-8".into());
    source.options.space = tdcs::model::Space::Lsi;
    distill_water_topic(&source)?.save(sandbox.get_path("water.ron"))?;

    let topics = [Topic::load(sandbox.get_path("water.ron"))?];
    let scorer = Scorer::new(&topics);
    let mut scoring = scorer.start();
    for (text, is_expected_match) in [("A burst pipe and a leak", true), ("The bus was late", false)] {
        for (topic, &score) in topics.iter().zip(scoring.score(text)) {
            assert_eq!(topic.definition.name, "water");
            assert_eq!(score >= topic.threshold, is_expected_match, "{text}");
        }
    }
    Ok(())
}

#[test]
fn reports_progress_to_closure_that_returns_unit() -> tdcs::Result<()> {
    let reports = Mutex::new(Vec::new());
    Source::demo().open_with(None, &|stage, done| {
        reports.lock().unwrap().push(format!("{} {}", stage.to_uppercase(), done.clamp(0.0, 1.0)));
    })?;
    assert!(!reports.lock().unwrap().is_empty());
    Ok(())
}

#[test]
fn builds_model_from_documents_in_memory() -> tdcs::Result<()> {
    let texts = ["leak pipe water", "bus tram late", "pipe water drain", "tram stop bus"];
    let create_corpus = || {
        let documents = (0..40).map(|index| Document::new(format!("d{index}"), texts[index % texts.len()]));
        Corpus::from_documents("memory", documents.collect::<Vec<_>>())
    };
    let options = ModelOptions::default();
    Model::build(create_corpus(), &options, &|stage, done| assert!(!stage.is_empty() && done.is_finite()))?;
    let distiller = Distiller::new(Model::build(create_corpus(), &options, QUIET)?);

    let mut definition = Definition::new("water", ["leak"])?;
    definition.lambda = Some(0.1);
    definition.delta = Some(2);
    definition.threshold = Some(1.0);
    definition.banned = vec!["stop".to_owned()];
    definition.required = vec!["water".to_owned()];
    definition.excluded = vec!["tram".to_owned()];
    definition.marks = BTreeMap::new();
    definition.binary = false;
    definition.method = tdcs::topic::Method::Tdcs;
    assert_eq!(definition.keywords.len(), 1);
    assert_eq!(distiller.distill(&definition)?.topic()?.threshold, 1.0);
    Ok(())
}

#[test]
fn returns_standard_error_that_names_path() {
    let error: tdcs::Error = Topic::load("missing.ron").err().unwrap();
    let error: Box<dyn std::error::Error + Send + Sync> = error.into();
    assert!(error.to_string().contains("missing.ron"));
}
