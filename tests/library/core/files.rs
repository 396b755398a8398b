//! Models and topics on disk: reproducibility, corruption and atomic writes.

use std::{assert_matches, fs};

use clap::ValueEnum;
use fastrand::Rng;
use tdcs::error::{ModelError, StorageError};
use tdcs::model::Space;
use tdcs::{Corpus, Distiller, Document, Error, Model, ModelOptions, QUIET, Topic};

use super::support::round_trip_topic;
use crate::common::{
    NOISY_CORPUS, SAMPLE_DISTILLER, TestDirectory, assert_error_contains, build_distiller, build_model,
    define_topic,
};

#[test]
fn builds_same_model_and_topic_on_any_thread_count() {
    for &space in Space::value_variants() {
        let build_on_threads = |thread_count| {
            rayon::ThreadPoolBuilder::new().num_threads(thread_count).build().unwrap().install(|| {
                let model = build_model(
                    NOISY_CORPUS.generate_documents(2600),
                    &ModelOptions { space, ..Default::default() },
                )
                .unwrap();
                (
                    model.get_fingerprint(),
                    round_trip_topic(&Distiller::new(model), &define_topic("soup,-car,ro*")),
                )
            })
        };
        let first = build_on_threads(1);
        assert!(first == build_on_threads(2) && first == build_on_threads(5), "{space:?}");
    }
}

#[test]
fn builds_same_topic_for_any_row_order() {
    let mut shuffled = NOISY_CORPUS.generate_documents(1500);
    Rng::with_seed(1).shuffle(&mut shuffled);
    assert!(
        round_trip_topic(&build_distiller(shuffled), &define_topic("soup,oven"))
            == round_trip_topic(&SAMPLE_DISTILLER, &define_topic("soup,oven"))
    );
}

#[test]
fn rejects_truncated_or_corrupt_model_by_name() {
    let directory = TestDirectory::new();
    let mut rng = Rng::with_seed(2);
    let path = directory.get_path("sample.tdcs");
    build_distiller(NOISY_CORPUS.generate_documents(100)).get_model().save(&path).unwrap();
    let original = fs::read(&path).unwrap();
    let header_and_footer = (0..16).chain(original.len() - 24..original.len());
    for index in header_and_footer.chain((0..150).map(|_| rng.usize(..original.len()))) {
        let mut flipped = original.clone();
        flipped[index] ^= 1 << (index % 8);
        for bytes in [&original[..index], &flipped] {
            fs::write(&path, bytes).unwrap();
            let error = assert_error_contains(Model::open(&path), &["sample.tdcs"]);
            assert_matches!(
                error.get_cause(),
                Error::Model(
                    ModelError::NotAModel | ModelError::Corrupt | ModelError::UnsupportedVersion { .. }
                )
            );
        }
    }
}

#[test]
fn rejects_corrupt_topic_with_line_and_keeps_file() {
    let directory = TestDirectory::new();
    let path = directory.get_path("topic.ron");
    let topic = round_trip_topic(&SAMPLE_DISTILLER, &define_topic("soup"));
    topic.save(&path).unwrap();
    let original = fs::read_to_string(&path).unwrap();
    let threshold = format!("threshold: {:?}", topic.threshold);
    let corrupt_texts = [
        original[..original.len() / 2].to_owned(),
        original.replace("version: 2", "version: 99"),
        original.replace("offset:", "ofset:"),
        original.replace("\nsoup ", "\nsoup bowl "),
        original.replace("\nsoup ", "\nsoup inf\nbowl "),
        original.replace(&threshold, "threshold: NaN"),
        original.replace(&format!("total: {:?}", topic.average_length.total_count), "total: inf"),
    ];
    for text in corrupt_texts {
        fs::write(&path, &text).unwrap();
        assert_error_contains(Topic::load(&path), &["topic.ron, line "]);
        assert!(topic.save(&path).is_err());
        assert_eq!(fs::read_to_string(&path).unwrap(), text);
    }
}

#[test]
fn loads_or_diagnoses_edited_topic_file() {
    let directory = TestDirectory::new();
    let path = directory.get_path("topic.ron");
    let topic = round_trip_topic(&SAMPLE_DISTILLER, &define_topic("soup"));
    topic.save(&path).unwrap();
    let original = fs::read_to_string(&path).unwrap();
    let load_text = |text: String| fs::write(&path, text).map(|()| Topic::load(&path)).unwrap();
    assert!(load_text(format!("\u{feff}{}", original.replace('\n', "\r\n"))).unwrap() == topic);
    assert!(load_text(original.replace('\n', "\r")).unwrap() == topic);
    assert_error_contains(load_text(original.replace("name: ", "name:\u{a0}")), &["u{a0}"]);
    assert_error_contains(load_text(original.replace("\"soup\"", "“soup”")), &["“"]);
    assert_matches!(load_text("\n".into()).unwrap_err().get_cause(), Error::Storage(StorageError::EmptyFile));
}

#[test]
fn keeps_existing_file_after_failed_build() {
    let directory = TestDirectory::new();
    let path = directory.get_path("sample.tdcs");
    SAMPLE_DISTILLER.get_model().save(&path).unwrap();

    let mut invalid_documents = NOISY_CORPUS.generate_documents(5000);
    invalid_documents.push(Document::new("d0", "a second document with the first one's id"));
    let corpus = Corpus::from_documents("broken", invalid_documents);
    assert!(Model::build_file(corpus, &ModelOptions::default(), &path, QUIET).is_err());

    assert_eq!(Model::open(&path).unwrap().get_fingerprint(), SAMPLE_DISTILLER.get_model().get_fingerprint());
    assert_eq!(fs::read_dir(directory.get_root()).unwrap().count(), 1);
}

/// A file size limit simulates a full disk or, if SIGXFSZ is not ignored, a kill.
#[cfg(unix)]
#[test]
fn keeps_existing_file_after_full_disk_or_kill() {
    let directory = TestDirectory::new();
    let texts =
        Vec::from_iter(NOISY_CORPUS.generate_documents(600).into_iter().map(|document| document.text));
    fs::write(directory.get_path("corpus.txt"), texts.join("\n")).unwrap();
    SAMPLE_DISTILLER.get_model().save(directory.get_path("model.tdcs")).unwrap();
    round_trip_topic(&SAMPLE_DISTILLER, &define_topic("soup")).save(directory.get_path("topic.ron")).unwrap();
    for (command, file) in [("build corpus.txt", "model.tdcs"), ("distill model.tdcs -k car", "topic.ron")] {
        let before = fs::read(directory.get_path(file)).unwrap();
        for (trap, exit_code) in [("trap '' XFSZ;", Some(2)), ("", None)] {
            let script = format!("{trap} ulimit -c 0; ulimit -f 1; exec \"$0\" {command} -o {file}");
            let mut shell = std::process::Command::new("sh");
            let output = shell
                .args(["-c", &script, env!("CARGO_BIN_EXE_tdcs")])
                .current_dir(directory.get_root())
                .output()
                .unwrap();
            assert_eq!(output.status.code(), exit_code, "{output:?}");
            assert!(exit_code.is_none() || String::from_utf8_lossy(&output.stderr).contains(file));
            assert!(fs::read(directory.get_path(file)).unwrap() == before);
        }
    }
}
