mod columns;
mod dates;
mod filters;
mod groups;
mod support;
