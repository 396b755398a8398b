//! Keeping marks and judgements on their texts when the corpus changes.

use super::prelude::*;
use crate::model::{IdTrust, LinkSummary};
use crate::operations::Warning;

/// Links the session to the loaded model, and returns whether that opened a menu.
pub fn link_annotations(
    workspace: &mut Workspace,
    queries: &QueryCache,
    ui: &mut UiState,
    is_first_model: bool,
) -> bool {
    let Some(model) = queries.get_model() else { return false };
    let fingerprint = &queries.loader.fingerprint;
    let is_changed = workspace.get_session().assess_ids(fingerprint) != IdTrust::SameCorpus;
    // A later model has the vectors that the user has just chosen.
    let vector_warning =
        Warning::from_session_vectors(workspace.get_session(), model).filter(|_| is_first_model);
    match workspace.link_annotations(model, fingerprint) {
        Ok(summary) if is_changed && (is_first_model || summary.count_unlinked() > 0) => {
            vector_warning.into_iter().for_each(|warning| ui.show_warning(warning));
            ui.show_menu(build_changed_corpus_menu(workspace.get_session(), summary));
            return true;
        }
        Ok(summary) => {
            let warnings = Warning::from_link_summary(summary).chain(vector_warning);
            let messages = Vec::from_iter(warnings.map(|warning| warning.to_string()));
            if !messages.is_empty() {
                ui.show_warning(messages.join("; "));
            }
        }
        Err(error) => ui.show_warning(error),
    }
    false
}

fn build_changed_corpus_menu(session: &Session, summary: LinkSummary) -> Menu {
    let LinkSummary { unchanged_count, moved_count, unverified_count, .. } = summary;
    let mut note = format!("{} is not as it was when this session was saved.", session.to_source().input);
    if let hashed_count @ 1.. = summary.count_all() - unverified_count {
        let found_count = unchanged_count + moved_count;
        note += &format!(" It has {found_count} of the {hashed_count} texts that you marked or judged");
        note.extend((moved_count > 0).then(|| format!(", {moved_count} of them under new ids")));
        note += "; the session keeps all.";
    }
    if unverified_count > 0 {
        note += &format!(
            " {unverified_count} marks and judgements have only ids, which may now name other texts. They are \
             kept but not used."
        );
    }
    let mut items = vec![
        MenuItem::new('y', "Use it as it is", "the topics are distilled afresh", Action::Back),
        MenuItem::new('f', "Find the earlier corpus…", "", Action::OpenPrompt(PromptKind::Corpus)),
    ];
    if summary.count_unlinked() > 0 {
        items.push(MenuItem::new(
            'i',
            "Trust the ids",
            "only if they are not row numbers",
            Action::ConfirmIds,
        ));
    }
    Menu::new("The corpus has changed", note, items)
}

pub fn confirm_ids(workspace: &mut Workspace, queries: &QueryCache, ui: &mut UiState) -> Result<()> {
    let Some(model) = queries.get_model() else { return Ok(()) };
    workspace.edit_session("trust the ids", |session| {
        let summary = session.link_annotations(model, &queries.loader.fingerprint, IdTrust::Confirmed)?;
        let total = summary.count_all();
        ui.show_status(format!(
            "{} of {total} marks and judgements are in use.",
            total - summary.count_unlinked()
        ));
        Ok(())
    })
}
