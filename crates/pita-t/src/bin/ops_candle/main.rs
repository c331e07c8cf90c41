//! Prints one group of the operation table in candle: `ops_candle pointwise`.
#![allow(clippy::redundant_closure, reason = "the table shows each call in full")]

#[path = "../../../../shared/inputs.rs"]
mod inputs;
#[path = "../../keyed.rs"]
mod keyed;
mod restart;
mod row;

mod activations;
mod comparison;
mod conv;
mod creation;
mod indexing;
mod linalg;
mod losses;
mod normalization;
mod optimizers;
mod parts;
mod pointwise;
mod reduction;
mod sequence;
mod shape;

fn main() -> std::io::Result<()> {
    if std::env::var("ASRUN_DEVICE").is_ok_and(|name| name != "cpu") {
        restart::delegate()?;
    }
    row::device(); // Without it, stop here: in a row, the panic would be a result.
    match pita_t::case().as_str() {
        "serve" => inputs::serve(rows),
        group => rows(group),
    }
    Ok(())
}

fn rows(group: &str) {
    match group {
        "creation" => creation::rows(),
        "shape" => shape::rows(),
        "indexing" => indexing::rows(),
        "pointwise" => pointwise::rows(),
        "comparison" => comparison::rows(),
        "reduction" => reduction::rows(),
        "linalg" => linalg::rows(),
        "activations" => activations::rows(),
        "losses" => losses::rows(),
        "conv" => conv::rows(),
        "normalization" => normalization::rows(),
        "sequence" => sequence::rows(),
        "optimizers" => optimizers::rows(),
        other => panic!("the table has no group named {other:?}"),
    }
}
