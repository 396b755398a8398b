//! Saving, exporting, recovery and quitting.

use super::codebook::{save_codebook, save_table};
use super::columns::export_report;
use super::prelude::*;
use super::prompts::open_prompt;
use crate::error::WorkbenchError;
use crate::export;
use crate::report::{ReportFormat, ReportOptions};
use crate::topic::Distiller;
use crate::workbench::format::format_elapsed;
use crate::workbench::jobs::{AsyncQuery, JobQueue, JobRunner};
use crate::workbench::queries::{CodingCache, Rivals};

const MAX_LISTED_TOPIC_COUNT: usize = 5;

pub fn save_session(state: &mut AppState, then_quit: bool) -> Result<()> {
    let kind = ExportKind::Session { then_quit };
    match state.workspace.get_path() {
        Some(path) => write_file(state, ExportTarget { kind, path: path.into() }, false)?,
        None => open_prompt(&state.workspace, &state.queries, &mut state.ui, PromptKind::Export(kind)),
    }
    Ok(())
}

/// Asks before it replaces a file, unless `overwrite` is set.
pub fn write_file(state: &mut AppState, mut target: ExportTarget, overwrite: bool) -> Result<()> {
    let AppState { workspace, queries, ui, files, terminal } = state;
    let is_session = matches!(target.kind, ExportKind::Session { .. });
    // Only the extension distinguishes a session from a corpus.
    if is_session && !Session::is_ron_file(&target.path) && !target.path.is_dir() {
        target.path.as_mut_os_string().push(".ron");
    }
    if matches!(target.kind, ExportKind::Report { .. } | ExportKind::Workbook) {
        ReportFormat::from_path(&target.path)?;
    }
    let path = &target.path;
    let session = workspace.get_session();
    let corpus = session.corpus.as_ref().and_then(|corpus| corpus.canonicalize().ok());
    if corpus.is_some() && corpus == path.canonicalize().ok() || !is_session && workspace.is_saved_at(path) {
        return Err(Error::located(path.display(), WorkbenchError::FileInUse));
    }
    if !overwrite && if is_session { workspace.would_overwrite(path) } else { path.is_file() } {
        ui.show_menu(build_overwrite_menu(workspace, &target));
        files.overwrite_target = Some(target);
    } else if let ExportKind::Session { then_quit } = target.kind {
        let loader = &queries.loader;
        let fingerprint = if loader.is_loading(session) { &session.fingerprint } else { &loader.fingerprint };
        workspace.save(path, &fingerprint.clone(), overwrite)?;
        files.record_recent_path(path);
        ui.show_status(format!("Saved {}.", format_path(path)));
        terminal.exit_reason = then_quit.then_some(ExitReason::Quit);
    } else {
        ui.show_status(format!("Writing {}…", format_path(path)));
        files.export_target = Some(target);
        files.export_job = AsyncQuery::default();
    }
    Ok(())
}

fn build_overwrite_menu(workspace: &Workspace, target: &ExportTarget) -> Menu {
    let path = format_path(&target.path);
    let items = [
        MenuItem::new('n', "Choose another name…", "", Action::OpenPrompt(PromptKind::Export(target.kind))),
        MenuItem::new('y', "Overwrite it", "what it holds now is lost", Action::ConfirmOverwrite),
    ];
    if workspace.is_saved_at(&target.path) {
        let note = format!("{path} was changed by another workbench or an editor since this one read it.");
        return Menu::new("The file has changed", note, items);
    }
    Menu::new("The file exists", format!("{path} is already there."), items)
}

/// Runs the autosave and export jobs.
pub fn sync_files(AppState { workspace, queries, ui, files, terminal }: &mut AppState, jobs: &mut JobRunner) {
    let has_quit = matches!(terminal.exit_reason, Some(ExitReason::Quit));
    match files.recovery.clone() {
        Some(recovery) if has_quit => _ = recovery.stage_snapshot(None),
        Some(recovery) => {
            files.snapshot_count += u64::from(recovery.stage_snapshot(Some(workspace)));
            let flush = move |_, _: &_| recovery.flush().map_err(|error| Error::located("autosave", error));
            files.autosave_job.request_result(jobs, JobQueue::Disk, Some(files.snapshot_count), flush);
        }
        None => {}
    }
    if let Some(target) = files.export_target.take()
        && let Some(distiller) = queries.loader.get_distiller().cloned()
    {
        let session = workspace.get_session().clone();
        let options = ui.columns.report.clone();
        let codings = queries.codings.clone();
        files.export_job.request_result(jobs, JobQueue::Disk, Some(target.clone()), move |target, _| {
            export_topic(&distiller, &codings, &session, options, target)
        });
        files.export_job.get_current_result().into_iter().for_each(|message| ui.show_status(message));
        files.export_target = files.export_job.is_pending().then_some(target);
    }
}

fn export_topic(
    distiller: &Distiller,
    codings: &CodingCache,
    session: &Session,
    options: ReportOptions,
    target: ExportTarget,
) -> Result<String> {
    let SessionTopic { definition, check, .. } = session.get_topic();
    let distill = || codings.distill_topic(distiller, definition, Rivals::from_session(session).as_ref());
    let model = distiller.get_model();
    let path = &target.path;
    let contents = match target.kind {
        ExportKind::Matches => describe_table(export::write_matches(&distill()?, path)?, "matching document"),
        ExportKind::Report { omits_text } => {
            export_report(distiller, codings, session, &ReportOptions { omits_text, ..options }, path)?
        }
        ExportKind::Workbook => export_report(distiller, codings, session, &options, path)?,
        ExportKind::Judgements => {
            describe_table(export::write_judgements(definition, check, model, path)?, "judgement")
        }
        ExportKind::Codebook => save_codebook(distiller, codings, session, path)?,
        ExportKind::CodebookTable => save_table(session, path)?,
        _ => distill()?.topic()?.save(path).map(|()| "the topic".to_owned())?,
    };
    Ok(format!("Wrote {contents} to {}.", format_path(path)))
}

fn describe_table(summary: export::TableSummary, row_noun: &str) -> String {
    let rows = format_count(summary.row_count, row_noun);
    match summary.changed_id_count {
        0 => rows,
        count => format!("{rows} ({} gained an apostrophe, for spreadsheets)", format_count(count, "id")),
    }
}

pub fn request_quit(workspace: &Workspace, ui: &mut UiState, terminal: &mut TerminalState) {
    if !workspace.is_unsaved() {
        terminal.exit_reason = Some(ExitReason::Quit);
        return;
    }
    let items = [
        MenuItem::new('y', "Save and quit", "", Action::Save { then_quit: true }),
        MenuItem::new('n', "Quit without saving", "", Action::DiscardAndQuit),
        MenuItem::new('c', "Keep working", "", Action::Back),
    ];
    ui.show_menu(Menu::new("Save before quitting?", "The session has unsaved changes.", items));
}

pub fn flush_recovery(workspace: &Workspace, files: &FileState) -> ExitReason {
    match files.recovery.as_ref().filter(|_| workspace.is_unsaved()).map(|recovery| recovery.flush()) {
        Some(Ok(())) => ExitReason::Unsaved,
        Some(Err(error)) => ExitReason::Failed(Error::located("unsaved work could not be kept", error)),
        None => ExitReason::Quit,
    }
}

pub fn offer_orphan(files: &FileState, ui: &mut UiState) {
    let Some(orphan) = &files.orphan else { return };
    let topics = orphan.get_session().topics.iter().take(MAX_LISTED_TOPIC_COUNT).map(|topic| {
        let keywords = format_count(topic.definition.keywords.len(), "keyword");
        let marks = format_count(topic.definition.marks.len(), "mark");
        format!("{} ({keywords}, {marks})", topic.definition.name)
    });
    let topics = Vec::from_iter(topics).join(", ");
    let elapsed = format_elapsed(orphan.modified_time);
    let note = format!("A workbench closed without saving. Last changed {elapsed}: {topics}.");
    let items = [
        MenuItem::new('y', "Restore it", "", Action::RestoreOrphan),
        MenuItem::new('n', "Not now", "it is offered again next time", Action::Back),
        MenuItem::new('D', "Discard it", "for good", Action::DiscardOrphan),
    ];
    ui.show_menu(Menu::new("Restore unsaved work?", note, items));
}

pub fn restore_orphan(workspace: &mut Workspace, files: &mut FileState) -> Result<()> {
    let Some((orphan, recovery)) = files.orphan.take().zip(files.recovery.as_ref()) else { return Ok(()) };
    orphan.restore_into(workspace);
    // The old recovery file is deleted only after the new one is written.
    recovery.stage_snapshot(Some(workspace));
    recovery.flush()?;
    orphan.discard()
}
