//! The contents of the menus.

use clap::ValueEnum;

use super::columns::build_column_menu;
use super::palette::build_palette;
use super::prelude::*;
use crate::ids::LabelId;
use crate::text::Language;
use crate::workbench::action::Action::{OpenMenu, OpenPrompt, SetLabel, SetLanguage, SetMethod, SetSpace};
use crate::workbench::format::format_value_name;

/// The error is a warning that says why the menu is unavailable.
pub fn build_menu(context: ViewContext, kind: MenuKind) -> Result<Menu, &'static str> {
    const REBUILD_NOTE: &str = "A change builds the model again. Keywords and marks stay.";
    let definition = context.get_definition();
    let options = &context.get_session().model_options;
    Ok(match kind {
        MenuKind::Commands => {
            let menus = [MenuKind::Export, MenuKind::Options].map(|kind| build_menu(context, kind));
            build_palette(context, menus.into_iter().flatten())
        }
        MenuKind::Topics => build_topic_menu(context.get_session()),
        MenuKind::Options => build_options_menu(context),
        MenuKind::Label => build_label_menu(context)
            .ok_or("This corpus has no labels. The Check page measures a topic without them.")?,
        MenuKind::Method => {
            let note = "A change puts λ, δ and the threshold back to the method's own.";
            build_enum_menu("Method", note, SetMethod, definition.method)
        }
        MenuKind::Space => build_enum_menu("Space", REBUILD_NOTE, SetSpace, options.space),
        MenuKind::Language => {
            let detect = MenuItem::new(None, "detect", "from the first documents", SetLanguage(None));
            let to_item = |language| MenuItem::new(None, language, "", SetLanguage(Some(language)));
            let items = [detect].into_iter().chain(Language::list_all().map(to_item));
            Menu::new("Language", REBUILD_NOTE, items).with_selection(SetLanguage(options.language))
        }
        MenuKind::GroupColumn | MenuKind::DateColumn | MenuKind::ShownColumns => {
            build_column_menu(context, kind)?
        }
        MenuKind::Export if context.get_topic().is_empty() => {
            return Err("There is nothing to export yet. Press a to add keywords.");
        }
        MenuKind::Export => {
            let items = [
                ('t', "Topic file", "scores new text with tdcs score", ExportKind::Topic),
                ('m', "Matches", "CSV, best first, with scores and texts", ExportKind::Matches),
                ('j', "Judgements", "CSV of your marks and blind checks", ExportKind::Judgements),
                ('c', "Codebook file", "every topic, for tdcs score", ExportKind::Codebook),
                ('b', "Codebook table", "names and keywords, as xlsx or CSV", ExportKind::CodebookTable),
                (
                    'r',
                    "Report",
                    "a page of all topics, with charts",
                    ExportKind::Report { omits_text: false },
                ),
                (
                    'n',
                    "Report without texts",
                    "the same, quoting nothing",
                    ExportKind::Report { omits_text: true },
                ),
                ('x', "Workbook", "every row with its matches, and the counts", ExportKind::Workbook),
            ]
            .map(|(key, name, detail, kind)| {
                MenuItem::new(key, name, detail, OpenPrompt(PromptKind::Export(kind)))
            });
            Menu::new("Export", format!("From the last round of “{}”.", definition.name), items)
        }
    })
}

/// An item for each value of a command-line flag, with the flag's name and help text for it.
fn build_enum_menu<T: ValueEnum + Copy>(title: &str, note: &str, action: fn(T) -> Action, value: T) -> Menu {
    let items = T::value_variants().iter().zip('1'..).map(|(&value, key)| {
        let help = value.to_possible_value().and_then(|value| value.get_help().map(ToString::to_string));
        MenuItem::new(key, format_value_name(value), help.unwrap_or_default(), action(value))
    });
    Menu::new(title, note, items).with_selection(action(value))
}

fn build_topic_menu(session: &Session) -> Menu {
    let items = session.topics.iter().enumerate().map(|(index, topic)| {
        let keywords = Vec::from_iter(topic.definition.keywords.iter().map(Keyword::to_string)).join(", ");
        MenuItem::new(None, &topic.definition.name, keywords, Action::SelectTopic(index))
    });
    let new_item = MenuItem::new(None, "+ New topic", "", Action::NewTopic);
    Menu::new("Topics", "", items.chain([new_item]))
        .with_selection(Action::SelectTopic(session.current_index))
}

fn build_options_menu(context: ViewContext) -> Menu {
    let definition = context.get_definition();
    let options = &context.get_session().model_options;
    let threshold = definition.threshold.map_or("automatic".into(), |threshold| threshold.to_string());
    let language = context.get_model().map_or("", |model| model.get_analyzer().get_language().get_name());
    let language = format!("{language}{}", if options.language.is_none() { ", detected" } else { "" });
    let concept_count = context.get_model().map_or(0, |model| model.get_concepts().len());
    let is_pretrained = context.get_model().is_some_and(|model| model.get_pretrained().is_some());
    let embeddings = match options.embeddings.get_name() {
        Some(name) if is_pretrained => format!("embeddings of {name}"),
        _ => format!("{}: no embeddings are in use", options.embeddings),
    };
    let stop_words = options.stop_words.join(", ");
    let corpus = context.get_session().corpus.as_deref().map_or("the demo".into(), format_path);
    let items = [
        MenuItem::new('l', "λ, sparsity", definition.get_lambda(), OpenPrompt(PromptKind::Lambda)),
        MenuItem::new('d', "δ, words a round", definition.get_delta(), OpenPrompt(PromptKind::Delta)),
        MenuItem::new('t', "Threshold", threshold, OpenPrompt(PromptKind::Threshold)),
        MenuItem::new('m', "Method", format_value_name(definition.method), OpenMenu(MenuKind::Method)),
        MenuItem::new('a', "Language", language, OpenMenu(MenuKind::Language)),
        MenuItem::new('w', "Your stop words", stop_words, OpenPrompt(PromptKind::StopWords)),
        MenuItem::new('s', "Space", format_value_name(options.space), OpenMenu(MenuKind::Space)),
        MenuItem::new('n', "Number of concepts", concept_count, OpenPrompt(PromptKind::ConceptCount)),
        MenuItem::new('e', "Word vectors", embeddings, OpenPrompt(PromptKind::Embeddings)),
        MenuItem::new('o', "Columns", "which hold the text, the labels and the ids", Action::ShowPreview),
        MenuItem::new('p', "Words in a passage", options.passages, OpenPrompt(PromptKind::PassageLength)),
        MenuItem::new('c', "Corpus", corpus, OpenPrompt(PromptKind::Corpus)),
    ];
    Menu::new("Options", "The first four are this topic's. The rest shape the model.", items)
}

fn build_label_menu(context: ViewContext) -> Option<Menu> {
    let documents =
        Some(context.get_model()?.get_documents()).filter(|documents| !documents.get_labels().is_empty())?;
    let best_fit_detail = "whichever fits on the dev split";
    let mut items = vec![
        MenuItem::new(None, "(best fit)", best_fit_detail, SetLabel(LabelSelection::BestFit)),
        MenuItem::new(None, "(none)", "measure by blind checks", SetLabel(LabelSelection::None)),
    ];
    for (name, label) in documents.get_labels().iter().zip((0..).map(LabelId::new)) {
        let detail = format_count(documents.get_label_documents(label).len(), "document");
        items.push(MenuItem::new(None, name, detail, SetLabel(LabelSelection::Label(label))));
    }
    let metrics = context.queries.label_metrics.get_latest_result().and_then(Option::as_ref);
    let selection = metrics.map_or(LabelSelection::None, |metrics| LabelSelection::Label(metrics.label));
    let note = "Labels only measure. They never train the topic.";
    Some(Menu::new("Measure against", note, items).with_selection(SetLabel(selection)))
}
