//! The selected row of a list, and the scroll window that keeps it visible.

use std::cell::Cell;
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Motion {
    Rows(isize),
    Pages(isize),
    First,
    Last,
}

/// `index + step`, modulo `count`.
pub fn wrap_index(index: usize, step: isize, count: usize) -> usize {
    (index as isize + step).rem_euclid(count.max(1) as isize) as usize
}

/// A scroll window. Only rendering knows its height and the line count, so it records the window in cells.
#[derive(Clone, Debug, Default)]
pub struct Scroll {
    top: Cell<usize>,
    height: Cell<usize>,
}

impl Scroll {
    fn move_index(&self, index: usize, motion: Motion) -> usize {
        let page_size = self.height.get().saturating_sub(1).max(1) as isize;
        match motion {
            Motion::Rows(row_count) => index.saturating_add_signed(row_count),
            Motion::Pages(page_count) => index.saturating_add_signed(page_count * page_size),
            Motion::First => 0,
            Motion::Last => usize::MAX,
        }
    }

    pub fn apply_motion(&self, motion: Motion) {
        self.top.set(self.move_index(self.top.get(), motion));
    }

    pub fn get_top(&self) -> usize {
        self.top.get()
    }

    pub fn set_top(&self, top: usize) {
        self.top.set(top);
    }

    /// Returns the visible lines.
    pub fn update_window(&self, height: usize, line_count: usize) -> Range<usize> {
        let top = self.top.get().min(line_count.saturating_sub(height));
        self.top.set(top);
        self.height.set(height);
        top..line_count.min(top + height)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Cursor {
    index: usize,
    scroll: Scroll,
}

impl Cursor {
    pub fn new(index: usize) -> Self {
        Self { index, scroll: Scroll::default() }
    }

    pub fn get_index(&self, row_count: usize) -> usize {
        self.index.min(row_count.saturating_sub(1))
    }

    pub fn set_index(&mut self, index: usize) {
        self.index = index;
    }

    pub fn center_on(&mut self, index: usize) {
        self.index = index;
        self.scroll.set_top(index.saturating_sub(self.scroll.height.get() / 2));
    }

    pub fn apply_motion(&mut self, motion: Motion, row_count: usize) {
        self.index =
            self.scroll.move_index(self.get_index(row_count), motion).min(row_count.saturating_sub(1));
    }

    /// Returns the visible rows, which include the selected one.
    pub fn update_window(&self, height: usize, row_count: usize) -> Range<usize> {
        let index = self.get_index(row_count);
        self.scroll.top.update(|top| top.max((index + 1).saturating_sub(height)).min(index));
        self.scroll.update_window(height, row_count)
    }
}
