//! Version ranges of RON files.

use super::*;

#[test]
fn accepts_version_range_and_writes_current_version() {
    let parse_version = |version: u32| from_text::<Version<3, 2>>(&version.to_string(), Path::new("file"));
    assert_eq!([1, 2, 3, 4].map(|version| parse_version(version).is_ok()), [false, true, true, false]);
    assert_eq!(to_text(&parse_version(2).unwrap()), "3\n");
}
