//! The table of views and their pages. It determines the tabs and the digit keys.

use crate::workbench::cursor::wrap_index;
use crate::workbench::widgets::prelude::*;

/// One stage of the analyst's work.
pub struct View {
    pub name: &'static str,
    pub pages: &'static [PageEntry],
}

pub struct PageEntry {
    pub page: &'static Page,
    pub render: fn(ViewContext, &mut Canvas, Rect),
}

#[rustfmt::skip]
pub const VIEWS: &[View] = &[
    View { name: "Topic", pages: &[
        PageEntry { page: &super::topic::PAGE, render: super::topic::render_page },
    ] },
    View { name: "Review", pages: &[
        PageEntry { page: &super::mark::PAGE, render: super::mark::render_page },
        PageEntry { page: &super::find::PAGE, render: super::find::render_page },
        PageEntry { page: &super::check::PAGE, render: super::check::render_page },
    ] },
    View { name: "Tune", pages: &[
        PageEntry { page: &super::sparsity::PAGE, render: super::sparsity::render_page },
        PageEntry { page: &super::threshold::PAGE, render: super::threshold::render_page },
    ] },
    View { name: "Results", pages: &[
        PageEntry { page: &super::counts::PAGE, render: super::counts::render_page },
        PageEntry { page: &super::confusion::PAGE, render: super::confusion::render_page },
        PageEntry { page: &super::compare::PAGE, render: super::compare::render_page },
    ] },
    View { name: "Explore", pages: &[
        PageEntry { page: &super::concepts::PAGE, render: super::concepts::render_page },
        PageEntry { page: &super::proposals::PAGE, render: super::proposals::render_page },
    ] },
];

impl View {
    fn find_page_index(&self, page: &Page) -> Option<usize> {
        self.pages.iter().position(|entry| entry.page == page)
    }

    /// The page after `current_page` if this view has it, and otherwise the first.
    pub fn get_next_page(&self, current_page: &Page) -> &'static Page {
        let index =
            self.find_page_index(current_page).map_or(0, |index| wrap_index(index, 1, self.pages.len()));
        self.pages[index].page
    }
}

/// The index in `VIEWS` of the view that has `page`.
pub fn find_view(page: &Page) -> usize {
    VIEWS.iter().position(|view| view.find_page_index(page).is_some()).expect("VIEWS lists every page")
}

pub fn iter_pages() -> impl Iterator<Item = &'static PageEntry> {
    VIEWS.iter().flat_map(|view| view.pages)
}
