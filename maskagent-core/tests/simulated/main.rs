//! The loop and the guard, run against a fake browser, a scripted model and a recording user.
//!
//! What only a real browser shows, such as frames, DOM events and screenshots, is tested from Python.

mod support;

mod approvals;
mod chat;
mod interrupted;
mod late_values;
mod outcomes;
mod outside;
mod own_detector;
mod profile;
mod release;
mod replay;
mod report;
mod runs;
mod saved;
mod small_models;
