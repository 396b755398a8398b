//! `tdcs fetch`, against a server on the loopback address only.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::PathBuf;
use std::process::{Command, Output};
use std::{fs, thread};

use tdcs::corpus::Split;
use tdcs::fetch::Manifest;

use super::support::read_path;
use super::writers::{to_gzip, to_tar};
use crate::common::{TestDirectory, assert_error_contains};

fn build_archive() -> Vec<u8> {
    to_gzip(to_tar(&[("news-train/autos/1", &b"coup\xe9"[..]), ("news-test/space/2", b"orbit")]))
}

/// Starts a server that responds according to the request path, and returns its URL.
fn start_server() -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    thread::spawn(move || {
        for mut connection in listener.incoming().flatten() {
            let lines = BufReader::new(&connection).lines().map_while(Result::ok);
            let request: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
            let archive = build_archive();
            let (status, length, body) = match request[0].split(' ').nth(1).unwrap() {
                "/valid" => ("200 OK", archive.len(), &archive[..]),
                "/moved" => ("302 Found\r\nLocation: /valid", 0, &b""[..]),
                "/truncated" => ("200 OK", archive.len(), &archive[..20]),
                "/other" => ("200 OK", 5, &b"other"[..]),
                _ => ("404 Not Found", 0, &b""[..]),
            };
            let head = format!("HTTP/1.1 {status}\r\nContent-Length: {length}\r\nConnection: close\r\n\r\n");
            connection.write_all(&[head.as_bytes(), body].concat()).unwrap();
        }
    });
    url
}

/// An empty working directory, and a manifest beside it that describes [`build_archive`].
struct FetchFixture(TestDirectory);

impl FetchFixture {
    fn new() -> Self {
        let directory = TestDirectory::new();
        let sha256: String = ring::digest::digest(&ring::digest::SHA256, &build_archive())
            .as_ref()
            .iter()
            .map(|byte| format!("{byte:02x}"))
            .collect();
        let manifest = format!(
            r#"(version: 1, name: "news", about: "Two posts", credit: "Nobody", url: "{}/valid",
                sha256: "{sha256}", file: "../news.tar.gz")"#,
            start_server()
        );
        directory.write_file("news.ron", manifest);
        fs::create_dir(directory.get_path("work")).unwrap();
        Self(directory)
    }

    fn run_fetch(&self, path_on_server: &str) -> Output {
        Command::new(env!("CARGO_BIN_EXE_tdcs"))
            .args(["fetch", "../news.ron", "--url", &(start_server() + path_on_server)])
            .current_dir(self.0.get_path("work"))
            // Removes proxy variables, so that the request goes to the test server.
            .env_clear()
            .output()
            .unwrap()
    }

    fn get_output_path(&self) -> PathBuf {
        self.0.get_path("work/news.tar.gz")
    }
}

#[test]
fn follows_redirect_and_saves_readable_corpus() {
    let fixture = FetchFixture::new();
    let output = fixture.run_fetch("/moved");
    assert_eq!((output.status.code(), &output.stdout[..]), (Some(0), &b"news.tar.gz\n"[..]));
    assert!(String::from_utf8_lossy(&output.stderr).contains("Credit: Nobody"));
    let first = read_path(&fixture.get_output_path()).unwrap().remove(0);
    assert_eq!((&*first.text, &*first.labels[0], first.split), ("coupé", "autos", Split::Train));
}

#[test]
fn reports_failed_download_and_saves_nothing() {
    for (path, fragment) in [("/truncated", "download"), ("/other", "SHA-256"), ("/missing", "404")] {
        let fixture = FetchFixture::new();
        let output = fixture.run_fetch(path);
        assert_eq!(output.status.code(), Some(2));
        assert!(String::from_utf8_lossy(&output.stderr).contains(fragment), "{output:?}");
        assert_eq!(fs::read_dir(fixture.0.get_path("work")).unwrap().count(), 0);
    }
}

#[test]
fn verifies_existing_file_without_replacing_it() {
    let fixture = FetchFixture::new();
    fs::write(fixture.get_output_path(), build_archive()).unwrap();
    assert!(fixture.run_fetch("/missing").status.success());
    fs::write(fixture.get_output_path(), "existing").unwrap();
    assert_eq!(fixture.run_fetch("/valid").status.code(), Some(2));
    assert_eq!(fs::read(fixture.get_output_path()).unwrap(), b"existing");
}

#[test]
fn bundles_every_manifest_in_repository() {
    let files = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/corpora")).unwrap();
    for path in files.map(|file| file.unwrap().path()).filter(|path| path.extension() == Some("ron".as_ref()))
    {
        let manifest = Manifest::find_by_name(path.file_stem().unwrap().to_str().unwrap()).unwrap();
        assert!(manifest.url.starts_with("https://") && manifest.sha256.len() == 64, "{path:?}");
    }
    assert_error_contains(Manifest::find_by_name("21news"), &["21news", "20news"]);
}
