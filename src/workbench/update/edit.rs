//! Undoable edits. Each has a `name` that reads well after "Undone:".

use crate::Result;
use crate::session::{Session, Workspace};
use crate::topic::Definition;

pub fn edit_session(
    workspace: &mut Workspace,
    name: impl Into<String>,
    change: impl FnOnce(&mut Session),
) -> Result<()> {
    workspace.edit_session(name, |session| {
        change(session);
        Ok(())
    })
}

pub fn edit_definition(
    workspace: &mut Workspace,
    name: impl Into<String>,
    change: impl FnOnce(&mut Definition),
) -> Result<()> {
    edit_session(workspace, name, |session| change(&mut session.get_topic_mut().definition))
}

pub fn get_definition(workspace: &Workspace) -> &Definition {
    &workspace.get_session().get_topic().definition
}
