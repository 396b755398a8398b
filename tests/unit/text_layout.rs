use super::*;

#[test]
fn wraps_text_within_width_without_losing_characters() {
    let fragments = ["word", " ", "\n", "\r\n", "漢字", "e\u{301}", "\u{1b}[2J", "\t", "👩‍👩‍👧", "a"];
    let mut rng = fastrand::Rng::with_seed(2);
    for _ in 0..300 {
        let text: String = (0..rng.usize(..40)).map(|_| fragments[rng.usize(..fragments.len())]).collect();
        let width = rng.usize(4..20);
        let lines: Vec<_> = wrap_text(&text, width).into_iter().map(|line| &text[line]).collect();
        assert_eq!(lines.concat().replace(['\r', '\n'], ""), text.replace(['\r', '\n'], ""));
        assert!(lines.iter().all(|line| measure_width(line.trim_end()) <= width), "{lines:?} in {width}");
        assert_eq!(measure_width(&fit_text(&text, width)), width, "{text:?}");
    }
}
