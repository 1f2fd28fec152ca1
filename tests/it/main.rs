//! The built program, driven as people and their scripts drive it.

mod approval;
mod calculators;
mod changes;
mod check;
mod harness;
mod intake;
mod races;
mod reference;
mod search;
mod stored_format;
