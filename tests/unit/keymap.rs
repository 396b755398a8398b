use super::*;

#[test]
fn binds_each_key_once_per_scope() {
    for group in KEYMAP {
        let mut seen_names = std::collections::BTreeSet::new();
        let keys = group.bindings.iter().flat_map(|binding| binding.keys);
        for name in keys.flat_map(|(names, _)| names.split(' ')) {
            assert!(seen_names.insert(name), "{name} in {:?}", group.scope);
        }
    }
}
