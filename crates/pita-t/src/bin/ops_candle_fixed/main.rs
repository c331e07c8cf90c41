//! Prints the fixes of the operation table in candle: for a row that differs, a call that does not.
#![allow(clippy::redundant_closure, reason = "the table shows each call in full")]

#[allow(dead_code)]
#[path = "../../../../shared/inputs.rs"]
mod inputs;
#[path = "../../keyed.rs"]
mod keyed;
#[allow(dead_code)]
#[path = "../ops_candle/parts.rs"]
mod parts;
#[allow(dead_code)]
#[path = "../ops_candle/restart.rs"]
mod restart;
#[allow(dead_code)]
#[path = "../ops_candle/row.rs"]
mod row;

mod arithmetic;
mod conv;
mod indexing;
mod layers;
mod reduction;

fn main() {
    row::device(); // Without it, stop here: in a row, the panic would be a result.
    indexing::rows();
    arithmetic::rows();
    reduction::rows();
    layers::rows();
    conv::rows();
}
