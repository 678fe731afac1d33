extern "C" {
    fn a();
    fn raise(signal: i32) -> i32;
}

#[no_mangle]
pub fn in_rust() {
    unsafe { a() }
}

fn main() {
    for _ in 0..7 {
        in_rust();
    }
    unsafe { raise(9) };
}
