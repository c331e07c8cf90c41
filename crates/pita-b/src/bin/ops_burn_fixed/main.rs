//! Prints the fixes of the operation table in burn: for a row that differs, a call that does not.
#![allow(clippy::redundant_closure, reason = "the table shows each call in full")]

#[allow(dead_code)]
#[path = "../../../../shared/inputs.rs"]
mod inputs;
#[path = "../../keyed.rs"]
mod keyed;
#[allow(dead_code)]
#[path = "../ops_burn/parts.rs"]
mod parts;
#[allow(dead_code, unused_macros)]
#[macro_use]
#[path = "../ops_burn/row.rs"]
mod row;

mod arithmetic;
mod conv;
mod indexing;
mod layers;
mod reduction;

fn main() {
    indexing::rows();
    arithmetic::rows();
    reduction::rows();
    layers::rows();
    conv::rows();
}
