//! Writes a session of five topics on the demo, three of them with a blind check that the demo's labels answer.
//! The README's picture of the report uses it: `check_demo SESSION.ron`.

use tdcs::session::{Session, SessionTopic};
use tdcs::{Definition, Distiller, QUIET};

const TOPICS: [(&str, &str); 5] = [
    ("water", "leak,drain,pipe,flood*"),
    ("noise", "loud,music,sleep"),
    ("lighting", "lamp,dark,streetlight"),
    ("transit", "bus,tram,timetable"),
    ("waste", "bin,rubbish,recycling"),
];
const CHECKED_TOPIC_COUNT: usize = 3;
const JUDGEMENT_COUNT: usize = 80;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args_os().nth(1).ok_or("usage: check_demo SESSION.ron")?;
    let mut session = Session::demo();
    let distiller = Distiller::new(session.to_source().open(QUIET)?.model);
    let documents = distiller.get_model().get_documents();
    session.topics.clear();
    for (index, (name, keywords)) in TOPICS.into_iter().enumerate() {
        let mut topic = SessionTopic::from(Definition::new(name, keywords.split(','))?);
        let ranker = distiller.distill(&topic.definition)?.build_final_ranker()?;
        let relevant = documents.get_label_documents(documents.find_label(name)?);
        for _ in 0..if index < CHECKED_TOPIC_COUNT { JUDGEMENT_COUNT } else { 0 } {
            let document =
                topic.check.sample_document(&ranker)?.ok_or("the demo has too few test documents")?;
            topic.check.judge_document(&ranker, document, relevant.contains(&document))?;
        }
        session.topics.push(topic);
    }
    Ok(session.save(path)?)
}
