//! The progress of loading or building a model.

use super::common::*;
use crate::workbench::jobs::JobProgress;

pub fn render_progress(progress: JobProgress, corpus_name: &str, canvas: &mut Canvas, area: Rect) {
    let inner = canvas.draw_box(center_box(area, 64, 8), "Opening", corpus_name, true);
    let status = match progress.stage {
        "" => "Looking for its model…".into(),
        stage => format!("{stage}  {:.0}%", 100.0 * progress.fraction),
    };
    let bar = build_progress_bar((progress.fraction * f32::from(inner.width)) as usize, inner.width.into());
    let note = Line::styled("The model is built once. The next time, it opens at once.", MUTED);
    canvas.draw_lines(skip_rows(inner, 1), [status.into(), bar, Line::default(), note]);
}
