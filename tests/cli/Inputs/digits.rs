// The source of the IR in translate/rust.test.
#![no_std]

const NAMES: [&[u8]; 4] = [b"zero", b"one", b"two", b"three"];

#[inline(never)]
fn checksum(name: &[u8]) -> u64 {
    name.iter().fold(0u8, |sum, byte| sum.rotate_left(3).saturating_add(*byte & 15)) as u64
}

#[no_mangle]
pub extern "C" fn mix(input: &[u64; 3], output: &mut [u64; 5]) {
    let [a, b, modulus] = *input;
    output[0] = (a as u128 * b as u128 % (modulus | 1) as u128) as u64;
    output[1] = a.checked_mul(b).unwrap_or(a.swap_bytes());
    output[2] = a.cmp(&b) as i8 as u64;
    output[3] = (a as f32 * 0.5) as i16 as u64;
    output[4] = checksum(NAMES[(b & 3) as usize]);
}
