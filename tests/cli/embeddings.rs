//! Pretrained vectors, from a directory and from a mock hub on the loopback interface.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::process::Command;
use std::sync::{Arc, Mutex};
use std::thread;

use ring::digest::{SHA1_FOR_LEGACY_USE_ONLY, SHA256, digest};
use serde_json::{Map, Value, json};

use crate::common::{TestDirectory, assert_close, assert_contains_all};
use crate::support::{assert_error_output, assert_success, to_number};

/// The corpus lacks each subject's last three words.
const SUBJECTS: [[&str; 9]; 3] = [
    ["salary", "bonus", "pension", "overtime", "payslip", "raise", "wage", "income", "earnings"],
    ["canteen", "lunch", "soup", "coffee", "salad", "menu", "dinner", "meal", "snack"],
    ["laptop", "printer", "screen", "keyboard", "server", "cable", "computer", "monitor", "router"],
];
const DIMENSION_COUNT: usize = 16;
const COMMIT: &str = "0123456789abcdef0123456789abcdef01234567";
const DEFAULT_MODEL: &str = "minishlab/potion-base-8M";

fn build_tokenizer() -> Vec<u8> {
    let vocab = Map::from_iter(
        SUBJECTS.as_flattened().iter().zip(0..).map(|(word, id)| (word.to_string(), json!(id))),
    );
    json!({"model": {"type": "WordPiece", "vocab": vocab}}).to_string().into()
}

/// The words of one subject lie near one axis.
fn build_tensors(seed: u64) -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(seed);
    let token_count = SUBJECTS.as_flattened().len();
    let mut data = Vec::new();
    for index in 0..token_count * DIMENSION_COUNT {
        let is_subject_axis = index % DIMENSION_COUNT == index / DIMENSION_COUNT / SUBJECTS[0].len();
        data.extend((f32::from(is_subject_axis) + 0.3 * (random.f32() - 0.5)).to_le_bytes());
    }
    let tensor =
        json!({"dtype": "F32", "shape": [token_count, DIMENSION_COUNT], "data_offsets": [0, data.len()]});
    let header = json!({"embeddings": tensor}).to_string();
    [&(header.len() as u64).to_le_bytes(), header.as_bytes(), &data].concat()
}

/// Each document has one word of its subject, so only the vectors can relate two of those words.
fn create_directory() -> TestDirectory {
    let directory = TestDirectory::new();
    let rows = (0..180).map(|index| {
        let text = format!("I think that the {} is what it is about", SUBJECTS[index % 3][index / 3 % 6]);
        let split = if index < 126 { "train" } else { "test" };
        format!("{}\n", json!({"id": index, "text": text, "label": index % 3, "split": split}))
    });
    directory.write_file("corpus.jsonl", String::from_iter(rows));
    directory.write_file("vectors/tokenizer.json", build_tokenizer());
    directory.write_file("vectors/model.safetensors", build_tensors(1));
    directory
}

struct MockHub {
    url: String,
    requests: Arc<Mutex<Vec<String>>>,
}

fn format_hex(bytes: impl AsRef<[u8]>) -> String {
    bytes.as_ref().iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Like the real hub, it redirects a request for the large file. The model `test/corrupt` has a wrong byte.
fn build_response(method: &str, path: &str) -> Vec<u8> {
    let mut headers = format!("200 OK\r\nX-Repo-Commit: {COMMIT}");
    let mut body = Vec::new();
    if path.starts_with("/test/missing") {
        headers = "404 Not Found".into();
    } else if path.ends_with("tokenizer.json") {
        body = build_tokenizer();
        let object = [format!("blob {}\0", body.len()).as_bytes(), &body].concat();
        headers += &format!("\r\nETag: \"{}\"", format_hex(digest(&SHA1_FOR_LEGACY_USE_ONLY, &object)));
    } else if path.starts_with("/cdn") {
        body = build_tensors(if path.contains("corrupt") { 2 } else { 1 });
    } else {
        let etag = format_hex(digest(&SHA256, &build_tensors(1)));
        headers = format!(
            "302 Found\r\nX-Repo-Commit: {COMMIT}\r\nX-Linked-ETag: \"{etag}\"\r\nLocation: /cdn{path}"
        );
    }
    let head = format!("HTTP/1.1 {headers}\r\nContent-Length: {}\r\nConnection: close\r\n\r\n", body.len());
    [head.as_bytes(), if method == "HEAD" { &[] } else { &body }].concat()
}

impl MockHub {
    fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let hub =
            Self { url: format!("http://{}", listener.local_addr().unwrap()), requests: Arc::default() };
        let requests = hub.requests.clone();
        thread::spawn(move || {
            for mut connection in listener.incoming().flatten() {
                let lines = BufReader::new(&connection).lines().map_while(Result::ok);
                let head = Vec::from_iter(lines.take_while(|line| !line.is_empty()));
                let words = Vec::from_iter(head[0].split(' '));
                requests.lock().unwrap().push(head[0].clone());
                connection.write_all(&build_response(words[0], words[1])).unwrap();
            }
        });
        hub
    }

    fn build_command(&self, directory: &TestDirectory, arguments: &str) -> Command {
        let mut command = directory.build_command(arguments);
        for name in ["TDCS_EMBEDDINGS", "HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE", "HF_HUB_OFFLINE", "HF_TOKEN"]
        {
            command.env_remove(name);
        }
        command
            .env("HF_ENDPOINT", &self.url)
            .env("HF_HOME", directory.get_path("hf"))
            .env("NO_PROXY", "127.0.0.1");
        command
    }

    fn count_requests(&self) -> usize {
        self.requests.lock().unwrap().len()
    }
}

fn run_json(mut command: Command) -> Value {
    serde_json::from_str(&assert_success(command.arg("--json").output().unwrap()).stdout).unwrap()
}

#[test]
fn finds_related_words_that_never_cooccur() {
    let directory = create_directory();
    let compute_auc = |choice| {
        to_number(
            &directory.run_json(&format!("distill corpus.jsonl -k salary --label 0 --embeddings {choice}"))["auc"],
        )
    };
    assert!(compute_auc("vectors") > 0.99 && compute_auc("none") < 0.9);
}

#[test]
fn uses_absent_keyword_and_scores_absent_words_without_vectors() {
    let directory = create_directory();
    assert!(
        directory.run_json("build corpus.jsonl --embeddings vectors -o model.tdcs")["embeddings"].is_string()
    );
    std::fs::remove_dir_all(directory.get_path("vectors")).unwrap();

    let output = directory
        .run_capturing_stderr("distill model.tdcs -k wage --ban earnings --label 0 -o pay.ron --json");
    assert_contains_all(&output.stderr, &["\"wage\"", "similar words"]);
    let report: Value = serde_json::from_str(&output.stdout).unwrap();
    assert_close(to_number(&report["auc"]), 1.0, 0.01);
    assert_eq!(report["matches"], directory.run_json_lines("score -m -t pay.ron corpus.jsonl").len());

    directory.write_file("new.csv", "id,text\n1,my income\n2,my dinner\n3,my earnings\n");
    let rows = directory.run_json_lines("score -m -t pay.ron new.csv");
    assert_eq!(Vec::from_iter(rows.iter().map(|row| row["id"].as_str().unwrap())), ["1"]);
}

#[test]
fn rebuilds_cached_model_when_vectors_change() {
    let directory = create_directory();
    let command = "distill corpus.jsonl -k salary --embeddings vectors";
    let first = directory.run_json(command);
    assert_eq!(directory.run_json(command), first);
    directory.write_file("vectors/model.safetensors", build_tensors(2));
    assert_ne!(directory.run_json(command)["terms"], first["terms"]);
}

#[test]
fn downloads_default_model_once_into_standard_cache() {
    let directory = create_directory();
    let hub = MockHub::start();
    let build = || run_json(hub.build_command(&directory, "build corpus.jsonl -o model.tdcs"));
    assert_eq!(build()["embeddings"], DEFAULT_MODEL);
    let repository = "hf/hub/models--minishlab--potion-base-8M";
    assert_eq!(directory.read_text(&format!("{repository}/refs/main")), COMMIT);
    let tensor_file = format!("{repository}/snapshots/{COMMIT}/model.safetensors");
    assert_eq!(directory.read_file(&tensor_file), build_tensors(1));
    let request_count = hub.count_requests();
    build();
    assert_eq!(hub.count_requests(), request_count);

    if cfg!(unix) {
        std::fs::write(directory.get_path(&tensor_file), build_tensors(2)).unwrap();
        build();
        assert_eq!(directory.read_file(&tensor_file), build_tensors(1));
    }
}

#[test]
fn downloads_nothing_for_other_language_or_space() {
    let directory = create_directory();
    let hub = MockHub::start();
    for flags in ["--language german", "--space lsi", "--embeddings NONE"] {
        let command = hub.build_command(&directory, &format!("build corpus.jsonl -o model.tdcs {flags}"));
        assert!(run_json(command)["embeddings"].is_null());
    }
    assert_eq!(hub.count_requests(), 0);
}

#[test]
fn continues_offline_with_warning_and_recovers_online() {
    let directory = create_directory();
    let hub = MockHub::start();
    let arguments = "distill corpus.jsonl -k salary --label 0";
    for _ in 0..2 {
        let output = hub.build_command(&directory, arguments).env("HF_HUB_OFFLINE", "1").output().unwrap();
        assert_contains_all(&assert_success(output).stderr, &["corpus alone", DEFAULT_MODEL]);
    }
    assert_eq!(hub.count_requests(), 0);
    assert!(to_number(&run_json(hub.build_command(&directory, arguments))["auc"]) > 0.99);
}

#[test]
fn rejects_named_model_that_is_missing_or_invalid() {
    let directory = create_directory();
    directory.write_file("invalid/tokenizer.json", build_tokenizer());
    directory.write_file("invalid/model.safetensors", &build_tensors(1)[..200]);
    let hub = MockHub::start();
    for (name, cause) in [
        ("test/missing", "404"),
        ("test/corrupt", "checksum"),
        ("../x", "neither"),
        ("invalid", "safetensors"),
    ] {
        let mut command =
            hub.build_command(&directory, &format!("build corpus.jsonl -o model.tdcs --embeddings {name}"));
        assert_error_output(&command.output().unwrap(), &[name, cause]);
        assert!(!directory.get_path("model.tdcs").exists());
    }
}

#[test]
#[ignore = "downloads the default model, 30 MB"]
fn ranks_demo_by_absent_keyword_with_real_model() {
    let directory = TestDirectory::new();
    directory.write_file("demo.jsonl", include_str!("../../corpora/city-reports.jsonl"));
    let built = directory.run_json(&format!("build demo.jsonl --embeddings {DEFAULT_MODEL} -o model.tdcs"));
    assert_eq!(built["embeddings"], DEFAULT_MODEL);
    let report = directory.run_json("distill model.tdcs -k garbage --label waste");
    assert_eq!(report["unknown"], json!(["garbage"]));
    assert!(to_number(&report["auc"]) > 0.9, "{report}");
}
