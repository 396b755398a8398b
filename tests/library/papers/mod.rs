//! Both papers' methods against dense references, and the command that reruns the experiments.

mod baselines;
mod geometry;
mod reproduce;
mod space;
mod support;
