//! Conformance suites, as a user runs them.

mod adapters;
mod blessing;
mod commands;
mod faulty_suites;
mod folder;
mod functions;
mod generated;
mod harness;
mod layouts;
mod manual;
mod under_a_runner;
