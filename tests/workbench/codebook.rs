//! The session as a codebook.

use tdcs::Scorer;
use tdcs::codebook::{Codebook, read_codebook_table};

use crate::common::{HOBBY_CORPUS, TestDirectory};
use crate::support::Driver;

/// Cars and boats share `dealer` and `deck`, and no topic is about stars.
const TABLE: &str = "name,keywords\ncars,engine|dealer|deck\nboats,sail|dealer|deck\nbaking,flour|oven\n";

fn open_with_codebook(directory: &TestDirectory) -> Driver {
    let mut driver = directory.open_workbench("corpus.jsonl");
    driver.send_keys("I").submit_path(&directory.write_file("codes.csv", TABLE));
    driver
}

fn list_names(driver: &Driver) -> Vec<String> {
    driver.get_session().list_definitions().into_iter().map(|definition| definition.name).collect()
}

fn read_match_count(driver: &mut Driver) -> usize {
    driver.get_word_after("Documents ·").parse().unwrap()
}

#[test]
fn import_adds_topics_and_updates_known_ones() {
    let directory = TestDirectory::with_corpus(true);
    let mut driver = open_with_codebook(&directory);
    assert_eq!(list_names(&driver), ["cars", "boats", "baking"]);
    driver
        .send_keys("]I")
        .submit_path(&directory.write_file("more.csv", "name,keywords\ncars,clutch\nstars,comet\n"));
    driver.assert_screen_contains("1 already here");
    assert_eq!(list_names(&driver), ["cars", "boats", "baking", "stars"]);
    assert_eq!(driver.list_keywords(), ["clutch"]);
    assert!(driver.get_definition().lambda.is_some());
    assert_eq!(list_names(driver.send_keys("u")), ["cars", "boats", "baking"]);
    driver
        .send_keys("I")
        .submit_path(&directory.get_path("corpus.jsonl"))
        .assert_screen_contains("no single table");
}

#[test]
fn counts_and_exports_follow_exclusivity() {
    let directory = TestDirectory::with_corpus(true);
    let mut driver = open_with_codebook(&directory);
    let independent_count = read_match_count(&mut driver);
    let exclusive_count = read_match_count(driver.send_keys("E").assert_screen_contains("exclusive"));
    assert_ne!(exclusive_count, independent_count);

    driver.send_keys("wm").submit_path(&directory.get_path("matches.csv"));
    assert_eq!(directory.read_text("matches.csv").lines().count(), 1 + exclusive_count);
    driver.send_keys("wc").submit_path(&directory.get_path("codes.ron"));
    let codebook = Codebook::load(directory.get_path("codes.ron")).unwrap();
    let scorer = Scorer::new(codebook.get_topics());
    let mut context = scorer.start();
    let matches = HOBBY_CORPUS.generate_documents(600).into_iter().filter(|document| {
        context.score(&document.text);
        context.is_match(0)
    });
    assert_eq!(matches.count(), exclusive_count);
    driver.send_keys("wb").submit_path(&directory.get_path("copy.xlsx"));
    assert_eq!(
        read_codebook_table(&directory.get_path("copy.xlsx")).unwrap(),
        driver.get_session().list_definitions()
    );

    assert_eq!(read_match_count(driver.send_keys("u")), independent_count);
}

#[test]
fn unfinished_topic_does_not_block_the_others() {
    let directory = TestDirectory::with_corpus(true);
    let mut driver = open_with_codebook(&directory);
    let expected = read_match_count(driver.send_keys("E"));
    assert_eq!(read_match_count(driver.send_keys("N-comet<Enter>.")), expected);
}

#[test]
fn confused_pair_takes_a_word_and_a_mark() {
    let directory = TestDirectory::with_corpus(true);
    let mut driver = open_with_codebook(&directory);
    driver.show_page("Confusion").assert_screen_contains("Confused pairs").send_keys("<Enter>1");
    assert_eq!(driver.get_definition().name, "cars");
    assert!(HOBBY_CORPUS.subjects[0].words.contains(&driver.list_keywords()[3]));
    driver.send_keys("<Tab><Right>");
    let list_marks =
        |index: usize| Vec::from_iter(driver.get_session().topics[index].definition.marks.values().copied());
    assert_eq!([list_marks(0), list_marks(1)], [[false], [true]]);
}

#[test]
fn one_key_adopts_a_proposal() {
    let directory = TestDirectory::with_corpus(false);
    let mut driver = open_with_codebook(&directory);
    driver.show_page("Proposals").send_keys("<Enter>").assert_screen_contains("Adopted");
    assert_eq!(list_names(&driver).len(), 4);
    assert!(driver.list_keywords().iter().all(|word| HOBBY_CORPUS.subjects[3].words.contains(word)));

    let mut driver = directory.open_workbench("corpus.jsonl");
    driver
        .show_page("Proposals")
        .assert_screen_contains("600 of 600 match no topic")
        .send_keys("<Enter><Enter>");
    assert_eq!(list_names(&driver).len(), 2);
}
