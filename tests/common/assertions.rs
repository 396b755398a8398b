//! Assertions on numbers, text and errors.

#[track_caller]
pub fn assert_close(actual: impl Into<f64>, expected: impl Into<f64>, tolerance: f64) {
    let actual = actual.into();
    let expected = expected.into();
    assert!((actual - expected).abs() <= tolerance, "{actual} is not within {tolerance} of {expected}");
}

#[track_caller]
pub fn assert_contains_all(text: &str, fragments: &[&str]) {
    for fragment in fragments {
        assert!(text.contains(fragment), "{fragment:?} is not in: {text}");
    }
}

/// Asserts that `result` is an error whose message contains all `fragments`, and returns the error.
#[track_caller]
pub fn assert_error_contains<T>(result: tdcs::Result<T>, fragments: &[&str]) -> tdcs::Error {
    let Err(error) = result else { panic!("expected an error with {fragments:?}") };
    assert_contains_all(&error.to_string(), fragments);
    error
}
