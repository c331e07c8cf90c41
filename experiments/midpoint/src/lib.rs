// ANCHOR: tested
pub fn midpoint(a: u8, b: u8) -> u8 {
    (a + b) / 2
}

#[test]
fn small() {
    assert_eq!(midpoint(2, 4), 3);
}

#[test]
fn large() {
    assert_eq!(midpoint(200, 100), 150);
}
// ANCHOR_END: tested

// ANCHOR: signed
#[cfg(feature = "signed")]
pub fn below(a: u8) -> u8 {
    -a
}
// ANCHOR_END: signed
