//! Checks the imports of src/: none from a higher layer, and no cycle between files.
//!
//! A path counts wherever it is written, in a `use` declaration or in code, and resolves through re-exports to
//! the file that defines the item. A method call needs no path, so it is not seen.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// From the lowest. Modules of one layer do not import each other.
const LAYERS: [&[&str]; 14] = [
    &["ids", "error"],
    &["progress", "platform"],
    &["text", "linalg", "storage", "http", "metadata"],
    &["corpus", "stats", "fetch", "embeddings"],
    &["model"],
    &["topic", "source"],
    &["eval"],
    &["codebook", "screening"],
    &["session", "export", "analysis"],
    &["scoring", "report"],
    &["operations"],
    &["workbench"],
    &["cli"],
    &["main"],
];

/// Segments from the crate root or, before resolution, as written.
type ItemPath = Vec<String>;
/// For each module, the modules whose items it names.
type ImportGraph = BTreeMap<ItemPath, BTreeSet<ItemPath>>;

#[derive(Default)]
struct Module {
    tokens: Vec<String>,
    /// The paths of `use` declarations, by the name that they bind.
    imports: BTreeMap<String, ItemPath>,
    glob_imports: Vec<ItemPath>,
    /// Every path, in a `use` declaration or not.
    paths: Vec<ItemPath>,
}

/// Identifiers, `::` and single punctuation characters, without comments and literals.
fn tokenize_source(mut source: &str) -> Vec<String> {
    let mut tokens = Vec::new();
    while let Some(first) = source.chars().next() {
        let find_end = |start: usize, terminator: &str| {
            source[start..].find(terminator).map_or(source.len(), |index| start + index + terminator.len())
        };
        let length = match source.as_bytes() {
            [b'/', b'/', ..] => find_end(2, "\n"),
            [b'/', b'*', ..] => find_end(2, "*/"),
            [b'r', b'"', ..] => find_end(2, "\""),
            [b'r', b'#', b'"', ..] => find_end(3, "\"#"),
            [b'\'', b'\\', ..] => find_end(3, "'"),
            [b'\'', _, b'\'', ..] => 3,
            bytes @ [b'"', ..] => {
                let mut index = 1;
                while bytes[index] != b'"' {
                    index += if bytes[index] == b'\\' { 2 } else { 1 };
                }
                index + 1
            }
            _ if first.is_whitespace() => first.len_utf8(),
            bytes => {
                let word_length =
                    source.find(|character: char| !character.is_alphanumeric() && character != '_');
                let min_length = if bytes.starts_with(b"::") { 2 } else { first.len_utf8() };
                let length = word_length.unwrap_or(source.len()).max(min_length);
                tokens.push(source[..length].to_owned());
                length
            }
        };
        source = &source[length..];
    }
    tokens
}

impl Module {
    fn parse(source: &str) -> Self {
        let tokens = tokenize_source(source);
        let mut module = Self { tokens: tokens.clone(), ..Self::default() };
        let mut remaining = &tokens[..];
        loop {
            remaining = match remaining {
                [] => return module,
                [keyword, rest @ ..] if keyword == "use" => module.parse_path_tree(rest, Vec::new(), true),
                [first, separator, ..] if separator == "::" && first.starts_with(char::is_alphabetic) => {
                    module.parse_path_tree(remaining, Vec::new(), false)
                }
                [_, rest @ ..] => rest,
            };
        }
    }

    /// Records the paths of `a::{b, c::*, d as e}` under `path`, and returns the tokens that follow.
    fn parse_path_tree<'a>(
        &mut self,
        tokens: &'a [String],
        mut path: ItemPath,
        is_use: bool,
    ) -> &'a [String] {
        let mut rest = &tokens[1..];
        match tokens[0].as_str() {
            "*" => self.glob_imports.push(path.clone()),
            "{" => {
                while rest[0] != "}" {
                    rest = if rest[0] == "," {
                        &rest[1..]
                    } else {
                        self.parse_path_tree(rest, path.clone(), is_use)
                    };
                }
                return &rest[1..];
            }
            segment => {
                if segment != "self" || path.is_empty() {
                    path.push(segment.to_owned());
                }
                if rest[0] == "::" {
                    return self.parse_path_tree(&rest[1..], path, is_use);
                }
                if is_use {
                    let name = if rest[0] == "as" { &rest[1] } else { &path[path.len() - 1] };
                    self.imports.insert(name.clone(), path.clone());
                    rest = &rest[if rest[0] == "as" { 2 } else { 0 }..];
                }
            }
        }
        self.paths.push(path);
        rest
    }
}

/// Every file, by its module path.
struct SourceTree(BTreeMap<ItemPath, Module>);

impl SourceTree {
    fn read_directory(&mut self, directory: &Path, parent: &[String]) {
        for path in fs::read_dir(directory).unwrap().map(|entry| entry.unwrap().path()) {
            let name = path.file_stem().unwrap().to_str().unwrap().to_owned();
            let is_parent = name == "mod" || name == "lib";
            let module_path = if is_parent { parent.to_vec() } else { [parent, &[name]].concat() };
            if path.is_dir() {
                self.read_directory(&path, &module_path);
            } else if path.extension().is_some_and(|extension| extension == "rs") {
                self.0.insert(module_path, Module::parse(&fs::read_to_string(path).unwrap()));
            }
        }
    }

    /// The module that defines what `path` names in `scope`. That is `scope` for a local or external item.
    fn resolve_path(&self, scope: &[String], path: &[String]) -> ItemPath {
        let Some((first, rest)) = path.split_first() else { return scope.to_vec() };
        let child = [scope, &path[..1]].concat();
        let module = &self.0[scope];
        match first.as_str() {
            "crate" | "tdcs" => self.resolve_path(&[], rest),
            "self" => self.resolve_path(scope, rest),
            "super" => self.resolve_path(&scope[..scope.len() - 1], rest),
            _ if self.0.contains_key(&child) => self.resolve_path(&child, rest),
            _ if let Some(import) = module.imports.get(first).filter(|import| import[0] != *first) => {
                self.resolve_path(scope, &[import, rest].concat())
            }
            _ => (module.glob_imports.iter().filter(|glob| glob[0] == "self"))
                .map(|glob| [scope, &glob[1..]].concat())
                .find(|child| self.0.get(child).is_some_and(|module| module.tokens.contains(first)))
                .unwrap_or_else(|| scope.to_vec()),
        }
    }

    fn build_import_graph(&self) -> ImportGraph {
        let resolve_imports = |(scope, module): (&ItemPath, &Module)| {
            let targets = module.paths.iter().map(|path| self.resolve_path(scope, path));
            // An ancestor only declares and re-exports, as in `use super::sibling_module` or `pub(in super)`.
            (scope.clone(), targets.filter(|target| !scope.starts_with(target)).collect())
        };
        self.0.iter().map(resolve_imports).collect()
    }
}

fn read_import_graph() -> ImportGraph {
    let mut tree = SourceTree(BTreeMap::new());
    tree.read_directory(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), &[]);
    tree.build_import_graph()
}

/// The shortest cycle through each module that is on one.
fn find_cycles(graph: &ImportGraph) -> Vec<String> {
    let find_cycle = |start: &ItemPath| {
        let mut visited = BTreeSet::new();
        let mut queue = std::collections::VecDeque::from([vec![start]]);
        while let Some(chain) = queue.pop_front() {
            for target in &graph[chain[chain.len() - 1]] {
                if target == start {
                    return Some(chain.iter().map(|path| path.join("::")).collect::<Vec<_>>().join(" -> "));
                }
                if visited.insert(target) {
                    queue.push_back([&chain[..], &[target]].concat());
                }
            }
        }
        None
    };
    graph.keys().filter_map(find_cycle).collect()
}

fn find_layer_violations(graph: &ImportGraph) -> Vec<String> {
    let get_layer = |path: &ItemPath| {
        let layer = LAYERS.iter().position(|layer| layer.contains(&path[0].as_str()));
        layer.unwrap_or_else(|| panic!("the module {} is not in LAYERS", path[0]))
    };
    let mut violations = Vec::new();
    for (module, targets) in graph.iter().filter(|(module, _)| !module.is_empty()) {
        for target in targets.iter().filter(|target| target[0] != module[0]) {
            if get_layer(target) >= get_layer(module) {
                violations.push(format!("{} -> {}", module.join("::"), target.join("::")));
            }
        }
    }
    violations
}

#[test]
fn imports_only_lower_layers() {
    let violations = find_layer_violations(&read_import_graph());
    assert!(violations.is_empty(), "{violations:#?}");
}

#[test]
fn has_no_import_cycle_between_files() {
    let cycles = find_cycles(&read_import_graph());
    assert!(cycles.is_empty(), "{cycles:#?}");
}

#[test]
fn detects_violations_through_reexports_and_inline_paths() {
    let files = [
        ("", "pub mod text; pub mod model; pub use model::Model;"),
        ("text", "fn f() { let _ = ('\"', \"crate::eval::X\"); crate::Model::open(); } // crate::eval::Y"),
        ("eval", "struct X;"),
        ("model", "mod handle; pub use self::handle::*;"),
        ("model handle", "use crate::{text::{self as words}}; pub struct Model;"),
    ];
    let parse_file = |(path, source): (&str, &str)| {
        (path.split_whitespace().map(String::from).collect(), Module::parse(source))
    };
    let graph = SourceTree(files.map(parse_file).into()).build_import_graph();
    assert_eq!(find_layer_violations(&graph), ["text -> model::handle"]);
    assert_eq!(find_cycles(&graph), ["model::handle -> text", "text -> model::handle"]);
}
