//! Comments survive the rewriting of a RON file.

use super::copy_comments;

#[test]
fn keeps_each_comment_above_its_line() {
    let old_text =
        "// head\n(\n  a: 1, // first\n  /* second /* nested */ */\n  a: 1,\n  b: 2, // gone\n)\n// tail";
    let new_text = "(\n    a: 1,\n    c: 3,\n    a: 1,\n)\n";
    let expected = "// head\n// gone\n(\n    // first\n    a: 1,\n    c: 3,\n    /* second /* nested */ */\n    a: 1,\n)\n// tail\n";
    assert_eq!(copy_comments(old_text, new_text.into()), expected);
    assert_eq!(copy_comments(expected, new_text.into()), expected);
}

#[test]
fn ignores_comment_markers_inside_literals() {
    let old_text = r###"(a: "http://x\"//", b: r##"/* "# // é"##, c: '"', d: "//")"###;
    assert_eq!(copy_comments(old_text, "()\n".into()), "()\n");
}
