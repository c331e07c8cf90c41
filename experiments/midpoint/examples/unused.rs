fn main() {
    let (low, high) = (2, 4);
    println!("{}", midpoint::midpoint(low, low));
}
