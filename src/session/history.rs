//! Undo and redo by snapshots of the state, so that an edit needs no inverse.

use std::collections::VecDeque;
use std::mem;

const MAX_UNDO_COUNT: usize = 5000;

pub struct History<T> {
    pub current: T,
    undo_stack: VecDeque<Snapshot<T>>,
    redo_stack: Vec<Snapshot<T>>,
}

struct Snapshot<T> {
    edit_name: String,
    state: T,
}

impl<T: PartialEq> History<T> {
    pub fn new(current: T) -> Self {
        Self { current, undo_stack: VecDeque::new(), redo_stack: Vec::new() }
    }

    pub fn push_state(&mut self, edit_name: String, next: T) {
        if next != self.current {
            self.undo_stack.push_back(Snapshot { edit_name, state: mem::replace(&mut self.current, next) });
            self.undo_stack.drain(..self.undo_stack.len().saturating_sub(MAX_UNDO_COUNT));
            self.redo_stack.clear();
        }
    }

    pub fn undo(&mut self) -> Option<String> {
        let snapshot = self.redo_stack.push_mut(self.undo_stack.pop_back()?);
        mem::swap(&mut snapshot.state, &mut self.current);
        Some(snapshot.edit_name.clone())
    }

    pub fn redo(&mut self) -> Option<String> {
        let snapshot = self.undo_stack.push_back_mut(self.redo_stack.pop()?);
        mem::swap(&mut snapshot.state, &mut self.current);
        Some(snapshot.edit_name.clone())
    }
}
