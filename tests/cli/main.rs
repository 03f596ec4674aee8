//! Tests of the `flipjudge` binary, with real compilers and real processes.
//!
//! Those that need more than Rust and a C compiler are ignored unless `--include-ignored` is given.
//! Every solver that misbehaves ends by itself within seconds.

mod adding;
mod bench;
mod browser;
mod building;
mod caching;
mod checking;
mod cleanup;
mod explaining;
mod finding;
mod flip_game;
mod fork_server;
mod fuzzing;
mod grading;
mod installing;
mod instructions;
mod interactive;
mod kattis;
mod languages;
mod layers;
mod machine;
mod packages;
mod pages;
mod problems;
mod python;
mod readme;
mod regression;
mod released;
mod reports;
mod sandbox;
mod scoring;
mod searching;
mod shards;
mod showing;
mod specs;
mod suspects;
mod unchecked;
mod verdicts;
mod verifying;
mod workspace;
mod zips;
